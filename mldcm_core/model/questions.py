"""The LCDM (equation 2): the log-odds of a right answer at each pattern of a question's skills.

The model holds these log-odds directly. The paper's λ are their differences, one for one, so this
is the full LCDM with every interaction, restricted only to be monotone and by the question rule.
"""

import jax.numpy as jnp
import numpy as np
import numpyro
from jax import Array
from jax.nn import softplus
from jaxtyping import Float
from numpyro.distributions import Gamma, Normal

from mldcm_core.model.design import Answering, Design, Variant
from mldcm_core.model.rules import shares_of_gain
from mldcm_core.model.sites import pooled, spread

FORM_SHIFT_SD = 0.35
_BASE_ANCHOR, _MASTER_ANCHOR = -1.1, 1.6
_FLOOR_SHARPNESS = 4.0
_UNUSED_WIDTH = 0.01
"""For a mark that nobody earned. A student scored later still may."""


def answering(variant: Variant, design: Design) -> Answering:
    tables = _pooled_logits(variant, design)
    marks = jnp.concatenate([questions.marks for questions in design.questions], axis=1)
    widths = marks
    if len(marks):
        widths, tables = _with_part_marks(marks, tables)
    memory = jnp.zeros(0)
    if variant.repeats:
        memory = numpyro.sample("_memory", Normal(0, 1).expand([2]))
    return Answering(jnp.concatenate([table.ravel() for table in tables]), widths, memory)


def _pooled_logits(variant: Variant, design: Design) -> list[Float[Array, "pattern question"]]:
    """Draw every question from a common pool, anchored so that "master" keeps its meaning.

    The tight priors on the two means say that masters usually answer rightly and others usually do
    not. Without them a class where nobody has mastered would be split in two all the same.
    """
    base_mean = numpyro.sample("base_mean", Normal(_BASE_ANCHOR, 0.3))
    master_mean = numpyro.sample("master_mean", Normal(_MASTER_ANCHOR, 0.25))
    base_sd = spread("base_sd", 0.5)
    master_sd = spread("master_sd", 0.5)
    # A question that is hard without the skill tends to be hard with it.
    carry_over = numpyro.sample("carry_over", Normal(0.4, 0.4))
    # An easier quiz must not pass for growth.
    form_shift = numpyro.sample("_form_shift", Normal(0, FORM_SHIFT_SD).expand(design.forms.shape))

    tables = []
    for questions in design.questions:
        patterns = len(questions.centring)
        shift = form_shift[questions.form]
        base = pooled(f"_base{patterns}", base_mean + shift, base_sd, questions.centring[0])
        expected = master_mean + shift + carry_over * (base - base_mean - shift)
        master = pooled(f"_master{patterns}", expected, master_sd, questions.centring[-1])
        gain = softplus(_FLOOR_SHARPNESS * (master - base)) / _FLOOR_SHARPNESS
        tables.append(base + gain * shares_of_gain(variant.rule, questions.centring))
    return tables


def _with_part_marks(
    earned: Float[Array, "mark question"], tables: list[Float[Array, "pattern question"]]
) -> tuple[Float[Array, "mark question"], list[Float[Array, "pattern question"]]]:
    """The widths of ordered marks, and the log-odds of full marks.

    The pool's log-odds are taken as those of the middle of the marks. A question of several parts
    tells masters from others better than one part does, so they are also stretched. A question
    with no part marks has no width, and is left as it was.
    """
    mean = numpyro.sample("mark_width_mean", Normal(0.3, 0.7))
    log_widths = pooled("_mark_width", mean, spread("mark_width_sd", 0.6), earned / (earned + 8))
    widths = jnp.where(earned > 0, jnp.exp(log_widths), _UNUSED_WIDTH)
    stretch = numpyro.sample("mark_stretch", Gamma(2, 3))
    shift = numpyro.sample("mark_shift", Normal(0, 0.8))
    middle = (_BASE_ANCHOR + _MASTER_ANCHOR) / 2
    spans = jnp.split(widths.sum(axis=0), np.cumsum([table.shape[1] for table in tables])[:-1])
    return widths, [
        table - span / 2 + span / (span + 2) * (shift + stretch * (table - middle))
        for table, span in zip(tables, spans, strict=True)
    ]
