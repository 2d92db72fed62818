"""Put each student's sittings in order of time, for a Markov model."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.inference.buckets import bucket
from mldcm_core.inference.course import Course, connected
from mldcm_core.inference.tiling import skills_in
from mldcm_core.model.design import Design, Histories, Tiles, lengthened

_STANDSTILL = 0.1
"""The time that passes between two days' sittings when a skill's clock stands still, as for a
retake of its only assessment, or with no hours taught. With none, nothing could change."""


def with_histories(tiles: Tiles, cells: pd.DataFrame, pages: int, course: Course) -> Tiles:
    count, linked, lanes = tiles.time.shape
    masks = np.unique(connected(course.masks))
    skill = skills_in(masks[np.bitwise_count(masks) == linked], course).astype(np.int32)
    chain_of = np.zeros(len(course.skills), np.intp)
    chain_of[skill] = np.arange(len(skill))[:, None]
    tile, place, lane = np.unravel_index(cells["cell"], tiles.time.shape)
    cells = cells.reset_index(drop=True).assign(
        tile=tile,
        place=place,
        lane=lane,
        chain=chain_of[cells["skill"]],
        seat=tiles.page[tile] * lanes + lane,
    )
    sittings = cells.drop_duplicates(["tile", "lane"]).sort_values(["time", "assessment"])
    at = 1 + sittings.groupby(["chain", "seat"]).cumcount().to_numpy()
    tile, lane, chain, seat = sittings[["tile", "lane", "chain", "seat"]].to_numpy().T

    shape = 1 + bucket(int(at.max()), fine=True), len(skill), pages * lanes
    sitting = np.full(shape, count * lanes, np.int32)
    sitting[at, chain, seat] = tile * lanes + lane
    step = np.full((count, lanes), sitting.size, np.int32)
    step[tile, lane] = np.ravel_multi_index((at, chain, seat), shape)

    # A skill starts at its first assessment, or when the student answers on it if that is sooner.
    time = np.full((*shape[:2], linked, shape[2]), -np.inf, np.float32)
    time[0] = course.start[skill][..., None]
    answered = cells[cells["n_questions"] > 0]
    where = tuple(answered[["chain", "place", "seat"]].to_numpy().T)
    np.minimum.at(time[0], where, tiles.time.flat[answered["cell"].to_numpy()])
    time[at, chain, :, seat] = tiles.time[tile, :, lane]
    time = np.maximum.accumulate(time)
    elapsed = np.diff(time, axis=0, prepend=time[:1])
    tile, place, lane, chain, seat = _at_a_standstill(answered, tiles).T
    elapsed[step[tile, lane] // sitting[0].size, chain, place, seat] += _STANDSTILL
    return tiles._replace(histories=Histories(skill, sitting, step, time, elapsed))


def _at_a_standstill(cells: pd.DataFrame, tiles: Tiles) -> NDArray[np.intp]:
    """Sittings on a later day than the skill's last, with no time between on the skill's clock."""
    cells = cells.assign(clock=tiles.time.flat[cells["cell"].to_numpy()]).sort_values("time")
    since = cells.groupby(["seat", "skill"])[["time", "clock"]].diff()
    still = cells[(since["time"] > 0) & (since["clock"] == 0)]
    return still[["tile", "place", "lane", "chain", "seat"]].to_numpy()


def knots_of(design: Design) -> NDArray[np.float32]:
    """`[knot, skill, student]`: the times of the steps; none unless the model is Markov."""
    groups = [tiles.histories for tiles in design.tiles if tiles.histories]
    steps = max((len(histories.time) for histories in groups), default=0)
    knots = np.zeros((steps, len(design.grows), design.seated.size), np.float32)
    for histories in groups:
        knots[:, histories.skill] = lengthened(histories.time, steps)
    return knots
