"""The jumps in students' levels, and the averaging over them, on answers drawn from the model."""

from functools import cache, partial
from itertools import product

import jax
import numpy as np
import pandas as pd
import pytest
from numpyro import handlers
from scipy.special import expit

from mldcm_core.data.build import build_classroom
from mldcm_core.inference.coding import encode
from mldcm_core.inference.layout import lay_out
from mldcm_core.inference.levels import refresh, sharpen
from mldcm_core.inference.posterior import summary_of
from mldcm_core.model.design import Variant, profiles
from mldcm_core.model.lines import mastery_logits
from mldcm_core.model.longitudinal import prior

STUDENTS = 4096


@cache
def drawn_class(skills, linked):
    """Students drawn from the prior, with answers drawn from them, are a draw of the posterior."""
    grid = product(range(STUDENTS), range(2), range(skills))
    answers = pd.DataFrame(grid, columns=["student", "time", "item"]).assign(score=0)
    answers["assessment"] = answers["time"]
    tags = [(k, f"k{k}") for k in range(skills)] + [(0, "k1")] * linked
    design = lay_out(
        encode(build_classroom(answers, pd.DataFrame(tags, columns=["item", "skill"])))
    )
    design, rng, groups = design.design, np.random.default_rng(0), []
    z = rng.standard_normal((2 * skills + 2 * (skills > 6), STUDENTS), np.float32)
    fixed = {"_z": z, "_typical_sd": np.array([6.0, 1.0])}
    draw = jax.jit(partial(handlers.substitute(handlers.seed(prior, 0), fixed), Variant()))(design)
    for tiles in design.tiles:
        curve = expit(np.asarray(mastery_logits(draw.effects, tiles)))
        held = (rng.random(curve.shape) < curve)[:, None]
        profile = (held == profiles(curve.shape[1])[..., None]).all(axis=2)
        chance = expit(np.asarray(draw.answering.logits)[tiles.entry]).swapaxes(1, 2) @ profile
        right = (rng.random(chance.shape) < chance) * (tiles.asked @ tiles.sat)
        groups.append(tiles._replace(right=right.astype("f4")))
    return design._replace(tiles=tuple(groups)), draw


CLASSES = pytest.mark.parametrize(("skills", "linked"), [(3, True), (8, False)])


@CLASSES
def test_the_move_between_transitions_keeps_the_posterior(skills, linked):
    design, draw = drawn_class(skills, linked)
    moved = jax.jit(refresh)(design, draw, jax.random.key(1))
    directions = np.asarray(draw.population.root.level_directions())
    before, own = directions.T @ np.array([draw.z, moved])
    assert (abs(own - before) > 0.01).mean() > 0.25
    assert (abs(own.mean(axis=1)) < 4 / np.sqrt(STUDENTS)).all()
    assert (abs(own.var(axis=1) - 1) < 4 * np.sqrt(2 / STUDENTS)).all()


@CLASSES
def test_averaging_over_levels_removes_noise_and_nothing_else(skills, linked):
    design, draw = drawn_class(skills, linked)

    @jax.jit
    def both(design, draw):
        given = Variant(), design, draw.answering, draw.effects, jax.random.key(0)
        return [summary_of(*given, how).p_mastery for how in (None, partial(sharpen, design, draw))]

    plain, averaged = map(np.asarray, both(design, draw))
    assert averaged.var() < plain.var()
    # A conditional expectation leaves residuals that average zero, whatever it predicts.
    for _, residuals in pd.Series(plain - averaged).groupby((averaged * 4).clip(max=3.5) // 1):
        assert abs(residuals.mean()) < 4 * residuals.std() / np.sqrt(len(residuals) / 2)
