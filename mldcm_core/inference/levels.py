"""Weighing each student's level on each skill across its whole range at once.

Where students differ widely, answers such as 3, 3 and 1 out of 4 fit "mastered all along" and
"never mastered" but nothing in between. NUTS crosses that gap rarely, each draw lies wholly on one
side of it, and the slowest student sets the length of the run.

So each level is set among a few rivals, evenly spaced round a circle that spans its prior. Every
rival would give the same set, so their posterior shares are exact given the set. Drawing from the
shares is a Gibbs step, and averaging over them (Rao-Blackwellisation) removes noise and no more.
"""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jaxtyping import Bool, Float, Int

from mldcm_core.model.covariance import Root
from mldcm_core.model.design import Design, profiles
from mldcm_core.model.lines import Logits, mastery_logits
from mldcm_core.model.longitudinal import Draw
from mldcm_core.model.measurement import Evidence, outcomes, profile_evidence
from mldcm_core.model.structure import Chances

_RIVALS, _CIRCLE = 6, 7.0
"""The circle is in prior SDs. A level beyond it has no rivals."""
_WIDE_SPREAD = 2.0
"""Below this SD of levels there is no gap to cross."""
_SUREST = 40.0
"""Log-odds are cut off here, so that two can be added and exponentiated."""


class _Cells(NamedTuple):
    row: Int[Array, " cell"]
    before: Float[Array, "cell rival lane"]
    after: Float[Array, "cell rival lane"]
    """The odds of mastery, without the sitting's answers and with them."""


class _Rivals(NamedTuple):
    jumps: Float[Array, "skill*page rival lane"]
    """From the present level, which is the first rival, in prior SDs."""
    shares: Float[Array, "skill*page rival lane"]
    cells: list[_Cells]


def refresh(design: Design, draw: Draw, key: Array) -> Float[Array, "width student"]:
    """A new z, between NUTS transitions."""
    skills, root = len(design.grows), draw.population.root
    table = outcomes(draw.answering, design)
    evidence = [profile_evidence(table, tiles) for tiles in design.tiles]
    directions = root.level_directions()
    # With a full G the directions are not at right angles, so skills must take turns.
    full, linked = root.own is None, max(tiles.skill.shape[1] for tiles in design.tiles)
    turns = skills if full else min(linked, 3)
    uniform = jax.random.uniform(key, (turns, skills, 1 + design.seated.size))

    def turn(number: Array, draw: Draw) -> Draw:
        rank, chance = uniform[number, :, 0], uniform[number, :, 1:]
        moving = jnp.arange(skills) == number if full else _unrelated(design, rank)
        jumps, shares, _ = _rivals(design, draw, directions, evidence)
        below = np.tri(_RIVALS, k=-1, dtype=np.float32) @ shares
        passed = (below <= chance.reshape(len(below), 1, -1)).sum(axis=1, keepdims=True)
        jump = jnp.where(np.arange(1, _RIVALS + 1)[:, None] == passed, jumps, 0).sum(axis=1)
        step = directions @ (moving[:, None] * jump.reshape(skills, -1))
        return draw._replace(z=draw.z + step, effects=draw.effects + root.times(step))

    return jax.lax.fori_loop(0, turns * _widely_spread(root), turn, draw).z


def sharpen(
    design: Design, draw: Draw, evidence: list[Evidence], chances: list[Chances]
) -> list[Chances]:
    """The same chances, averaged over each level's rivals."""
    root = draw.population.root

    def averaged() -> list[Chances]:
        _, shares, cells = _rivals(design, draw, root.level_directions(), evidence)
        found = []
        for (row, before, after), plain in zip(cells, chances, strict=True):
            ratio, curve = (1 + after) / (1 + before), before / (1 + before)
            own = plain.weight.reshape(len(row), 1, -1) * jnp.minimum(ratio[:, :1] / ratio, 1e9)
            parts = after / (1 + after), curve, own, own * curve
            sums = [(shares[row] * part).sum(axis=1).reshape(plain.curve.shape) for part in parts]
            found.append(Chances(*sums))
        return found

    return jax.lax.cond(_widely_spread(root), averaged, lambda: chances)


def _widely_spread(root: Root) -> Bool[Array, ""]:
    return root.sd[: len(root.sd) // 2].mean() > _WIDE_SPREAD


def _rivals(
    design: Design, draw: Draw, directions: Float[Array, "width skill"], evidence: list[Evidence]
) -> _Rivals:
    """Along each direction z is standard normal, and moves one skill's line alone."""
    pages, lanes = design.seated.shape
    level, slope = draw.population.root.times(directions).sum(axis=1).reshape(2, -1, 1)
    now = (directions.T @ draw.z).reshape(-1, 1, lanes)
    onwards = now + _CIRCLE * np.arange(_RIVALS)[:, None] / _RIVALS
    rivals = jnp.where(onwards < _CIRCLE / 2, onwards, onwards - _CIRCLE)
    jumps = jnp.where(jnp.abs(now) < _CIRCLE / 2, rivals - now, 0)

    fit, cells = -((now + jumps) ** 2) / 2, []
    for tiles, seen in zip(design.tiles, evidence, strict=True):
        row, logits = (
            (tiles.skill * pages + tiles.page[:, None]).ravel(),
            mastery_logits(draw.effects, tiles),
        )
        parts = logits, level[tiles.skill] + slope[tiles.skill] * tiles.time, _alone(seen, logits)
        logits, pull, alone = (part.reshape(-1, 1, lanes) for part in parts)
        before = jnp.exp(jnp.clip(logits + pull * jumps[row], -_SUREST, _SUREST))
        after = before * jnp.exp(jnp.clip(alone, -_SUREST, _SUREST))
        fit = fit.at[row].add(jnp.log((1 + after) / (1 + before)))
        cells.append(_Cells(row, before, after))
    return _Rivals(jumps, jax.nn.softmax(fit, axis=1), cells)


def _alone(evidence: Evidence, logits: Logits) -> Logits:
    """The log-likelihood ratio of a sitting for each skill, with its other skills summed out."""
    if logits.shape[1] == 1:
        return evidence
    held = profiles(logits.shape[1]).astype(np.float32)
    joint = jnp.pad(evidence, ((0, 0), (1, 0), (0, 0))) + held @ logits
    weight = jnp.exp(joint - joint.max(axis=1, keepdims=True))
    return jnp.log(held.T @ weight + 1e-37) - jnp.log((1 - held.T) @ weight + 1e-37) - logits


def _unrelated(design: Design, rank: Float[Array, " skill"]) -> Bool[Array, " skill"]:
    """Skills that share a sitting cannot be judged apart, so only the first in rank moves."""
    rival = rank
    for tiles in design.tiles:
        rival = rival.at[tiles.skill].min(rank[tiles.skill].min(axis=1, keepdims=True))
    return rank == rival
