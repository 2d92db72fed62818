"""The LCDM (equation 2): the log-odds of a right answer at each pattern of a question's skills.

The model holds these log-odds directly. The paper's λ are their differences, one for one, so this
is the full LCDM with every interaction, restricted only to be monotone.
"""

import jax.numpy as jnp
import numpyro
from jax import Array
from jax.nn import sigmoid, softplus
from jaxtyping import Float
from numpy import ndarray
from numpyro.distributions import Normal

from mldcm_core.model.design import Design, Tiles
from mldcm_core.model.sites import pooled, spread

FORM_SHIFT_SD = 0.35
_FLOOR_SHARPNESS = 4.0


def question_logits(design: Design) -> Float[Array, " entry"]:
    """Draw every question from a common pool, anchored so that "master" keeps its meaning.

    The tight priors on the two means say that masters usually answer rightly and others usually do
    not. Without them a class where nobody has mastered would be split in two all the same.
    """
    base_mean = numpyro.sample("base_mean", Normal(-1.1, 0.3))
    master_mean = numpyro.sample("master_mean", Normal(1.6, 0.25))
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
        tables.append((base + gain * _shares_of_gain(questions.centring)).ravel())
    return jnp.concatenate(tables)


def _shares_of_gain(
    centring: Float[ndarray, "pattern question"],
) -> Float[Array, "pattern question"]:
    """0 with no skill, 1 with all, and never less for one skill more.

    Each pattern keeps a fraction of the least share among those with one more skill.
    """
    patterns, count = centring.shape
    skills = patterns.bit_length() - 1
    shares = {0: jnp.zeros(count), patterns - 1: jnp.ones(count)}
    if patterns > 2:
        mean = numpyro.sample(f"partial_mean[{skills} skills]", Normal(0, 1))
        sd = spread(f"partial_sd[{skills} skills]", 0.9)
        kept = sigmoid(pooled(f"_partial{patterns}", mean, sd, centring[1:-1]))
        bits = [1 << skill for skill in range(skills)]
        for pattern in range(patterns - 2, 0, -1):
            above = jnp.stack([shares[pattern | bit] for bit in bits if not pattern & bit])
            shares[pattern] = kept[pattern - 1] * above.min(axis=0)
    return jnp.stack([shares[pattern] for pattern in range(patterns)])


def baseline_log_likelihood(logits: Float[Array, " entry"], design: Design) -> Float[Array, ""]:
    """log P(all answers | nobody has any skill), for which each question's totals suffice."""
    total, start = jnp.zeros(()), 0
    for questions in design.questions:
        base = logits[start : start + len(questions.form)]
        total += jnp.sum(questions.right * base - questions.answers * softplus(base))
        start += questions.centring.size
    return total


def profile_evidence(
    logits: Float[Array, " entry"], tiles: Tiles
) -> Float[Array, "tile profile-1 lane"]:
    """log P(a sitting's answers | profile) − log P(them | no skill), for each other profile."""
    table = jnp.stack([logits, softplus(logits)])[:, tiles.entry]
    for_right, for_any = table[:, :, 1:] - table[:, :, :1]
    return for_right @ tiles.right - (for_any @ tiles.asked) @ tiles.sat
