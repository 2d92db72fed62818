"""Tiles, from the answers whose blocks link the same number of skills."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.inference.buckets import bucket, padded
from mldcm_core.inference.course import Course
from mldcm_core.model.design import Tiles, profiles


def tile(
    rows: pd.DataFrame, lanes: int, course: Course
) -> tuple[Tiles, NDArray[np.intp], pd.DataFrame]:
    """The tiles, each row's place among all `[tile, slot, lane]`, and the cells."""
    linked = int(rows["linked"].iloc[0])
    number = rows.groupby(["block", "page"]).ngroup().to_numpy()
    heads = rows.iloc[np.unique(number, return_index=True)[1]]
    count = bucket(
        len(heads), max(512 // lanes >> 2 * (linked - 1), 1), fine=len(heads) * lanes > 1000
    )
    skill = np.zeros((count, linked), np.int32)
    skill[: len(heads)] = skills_in(heads["skills"].to_numpy(), course)

    # Every answer takes its question's slot for full marks, and part marks take a further one.
    question, lane, mark = (rows[name].to_numpy() for name in ("question", "lane", "mark"))
    shape = count, len(course.questions), course.cases
    wanted = np.ravel_multi_index((number, question, rows["case"]), shape)
    slots, which = np.unique(np.append(wanted, (wanted + mark)[mark > 0]), return_inverse=True)
    entry, position = _entries(skill, np.unravel_index(slots, shape), course)
    right, answered = np.zeros((2, count, entry.shape[-1], lanes), np.float32)
    full, part = np.split(position[which], [len(rows)])
    places = np.ravel_multi_index((number, full, lane), right.shape)
    right.flat[places[rows["correct"] == 1]] = 1
    right[number[mark > 0], part, lane[mark > 0]] = 1
    answered.flat[places[rows["correct"].notna()]] = 1

    when = np.full((count, 1, lanes), np.nan)
    when[number, 0, lane] = rows["time"]
    time = np.where(np.isnan(when), 0, course.time(skill[..., None], when)).astype(np.float32)
    page = padded(heads["page"].to_numpy(), count).astype(np.int32)
    tiles = Tiles(page, skill, time, entry, right, *_factorise(answered))

    cells = []
    for place in range(linked):
        own = skill[number, place]
        tested = course.needs[question, own]
        cell = (number[tested] * linked + place) * lanes + lane[tested]
        cells.append(_cells(rows[tested].assign(cell=cell, skill=own[tested])))
    return tiles, places, pd.concat(cells)


def skills_in(masks: NDArray[np.int64], course: Course) -> NDArray[np.intp]:
    """`[mask, linked]`, for masks with equally many skills."""
    bits = masks[:, None] >> np.arange(len(course.skills)) & 1
    return np.nonzero(bits)[1].reshape(len(masks), -1)


def _entries(
    skill: NDArray[np.int32], slots: tuple[NDArray[np.intp], ...], course: Course
) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
    """`Tiles.entry` for these slots, which come tile by tile; and each one's place in its tile."""
    number, question, case = slots
    position = np.arange(len(number)) - np.searchsorted(number, number)
    needs = course.needs[question[:, None], skill[number]]
    # A question's own pattern is the tile's profile with the other skills' bits squeezed out.
    weights = needs << np.maximum(needs.cumsum(axis=1) - 1, 0)
    patterns = weights @ profiles(skill.shape[1]).T
    entry = np.zeros((len(skill), patterns.shape[1], bucket(int(position.max()) + 1, 4)), np.int32)
    own = course.entries[question[:, None], patterns]
    entry[number, :, position] = own + course.padded_entries * case[:, None]
    return entry, position


def _factorise(answered: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Two matrices whose product is `answered`; with no gaps they are a column and a row."""
    asked, sat = answered.max(axis=2, keepdims=True), answered.max(axis=1, keepdims=True)
    if np.array_equal(asked * sat, answered):
        return asked, sat
    return np.tile(np.eye(asked.shape[1], dtype=np.float32), (len(asked), 1, 1)), answered


def _cells(rows: pd.DataFrame) -> pd.DataFrame:
    sittings = rows.groupby("cell", sort=False)
    cells = sittings[["student", "assessment", "time", "skill", "row"]].first()
    cells["attempt"] = sittings["attempt"].min()
    cells["n_correct"] = sittings["correct"].sum().astype(int)
    cells["n_questions"] = sittings["correct"].count()
    return cells.reset_index()
