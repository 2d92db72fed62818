"""The multivariate longitudinal DCM: the LCDM on top of growth lines, with mastery summed out.

Sites whose names begin with "_" are working parts of λ, γ, G and u, and are not reported as such.
"""

import numpyro
from jax import Array
from jaxtyping import Float

from mldcm_core.model.design import Design
from mldcm_core.model.growth import Growth, growth_lines, mastery_logits
from mldcm_core.model.mastery import sum_out
from mldcm_core.model.measurement import baseline_log_likelihood, profile_evidence, question_logits


def model(design: Design) -> tuple[Float[Array, " entry"], Growth]:
    logits = question_logits(design)
    growth = growth_lines(design)
    numpyro.factor("answers", log_likelihood(logits, growth.lines, design))
    return logits, growth


def log_likelihood(
    logits: Float[Array, " entry"], lines: Float[Array, "effect student"], design: Design
) -> Float[Array, ""]:
    """Over all sittings, log Σ_α P(answers | α) · P(α | the student's lines)."""
    total = baseline_log_likelihood(logits, design)
    for tiles in design.tiles:
        total += sum_out(profile_evidence(logits, tiles), mastery_logits(lines, tiles)).sum()
    return total
