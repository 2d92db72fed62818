"""Deal a class's answers into the model's tiles, and remember where each one went."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.inference.buckets import bucket, padded
from mldcm_core.inference.coding import Coded
from mldcm_core.inference.course import Course
from mldcm_core.inference.messages import Register
from mldcm_core.model.design import Design, Questions, Tiles, profiles

_PAGE_WIDTHS = (32, 128, 512)
_ANSWERS_WORTH_THE_PRIOR = 60
"""About how many answers say as much about one log-odds as the pool of questions does."""
_TILE_OVERHEAD = 24
"""The fixed cost of a tile, in lanes."""


@dataclass(frozen=True, eq=False)
class Layout:
    design: Design
    seats: NDArray[np.intp]
    """Each student's place on the model's `student` axis."""
    slots: NDArray[np.intp]
    """Each answer's place among all `[tile, slot, lane]`, flattened group after group."""
    cells: pd.DataFrame
    """One row per sitting and skill: `student, assessment, skill` as codes, `attempt, time,
    n_correct, n_questions`, the `row` of one of its answers, and `cell`, its place among all
    `[tile, linked, lane]`."""

    @property
    def answered(self) -> pd.DataFrame:
        """The `cells` that have an answer, and so get a label."""
        return self.cells[self.cells["n_questions"] > 0]


def lay_out(coded: Coded) -> Layout:
    course, students = coded.course, len(coded.students)
    rows = _with_blocks(coded.rows.reset_index(names="row"), course)
    seats, lanes = _seat(rows, students)
    pages = bucket(-(-students // lanes), fine=True)
    rows["page"], rows["lane"] = np.divmod(seats[rows["student"]], lanes)

    groups, cells = [], []
    slots = np.empty(len(rows), np.intp)
    slots_before = cells_before = 0
    for _, part in rows.groupby("linked"):
        tiles, places, part_cells = _tile(part, lanes, course)
        slots[part.index] = slots_before + places
        cells.append(part_cells.assign(cell=part_cells["cell"] + cells_before))
        groups.append(tiles)
        slots_before += tiles.right.size
        cells_before += tiles.time.size

    questions, forms = _questions(rows, course)
    sittings = pd.concat(cells, ignore_index=True)
    design = Design(
        tiles=tuple(groups),
        questions=questions,
        grows=padded(course.grows, course.padded_skills).astype(np.float32),
        unseen=_unseen(sittings, course.padded_skills),
        seated=(np.arange(pages * lanes) < students).reshape(pages, lanes).astype(np.float32),
        forms=np.zeros(bucket(forms, 8), np.float32),
    )
    return Layout(design, seats, slots, sittings)


def register_of(layout: Layout, coded: Coded) -> Register:
    occasions, course = coded.occasions, coded.course
    skill = occasions["skill"].to_numpy()
    time = (occasions["time"].to_numpy() - course.centre[skill]) / course.scale[skill]
    numbered = occasions[["skill", "assessment"]].assign(occasion=np.arange(len(occasions)))
    sat = layout.answered.merge(numbered).sort_values("time")
    # A retake weeks later must not raise the class's share on the day of the assessment.
    first = sat.drop_duplicates(["occasion", "student"])
    cell = np.full((len(occasions), layout.design.seated.size), -1, np.int32)
    cell[first["occasion"], layout.seats[first["student"]]] = first["cell"]
    return Register(skill, time * course.grows[skill], cell, layout.answered["cell"].to_numpy())


def _with_blocks(rows: pd.DataFrame, course: Course) -> pd.DataFrame:
    """Add `skills` (a bit mask of the skills linked to the answer's), their count, and `block`."""
    pair = rows.groupby(["assessment", "question"]).ngroup().to_numpy()
    pairs = rows.iloc[np.unique(pair, return_index=True)[1]]
    own = (course.needs @ (1 << np.arange(len(course.skills))))[pairs["question"]]
    linked = own.copy()
    for members in pairs.groupby("assessment").indices.values():
        masks = own[members]
        for mask in set(masks.tolist()):
            touching = masks & mask > 0
            masks[touching] = np.bitwise_or.reduce(masks[touching])
        linked[members] = masks
    retake = rows.groupby(["student", "assessment"])["time"].rank(method="dense")
    rows = rows.assign(skills=linked[pair], linked=np.bitwise_count(linked)[pair], retake=retake)
    return rows.assign(block=rows.groupby(["assessment", "retake", "skills"]).ngroup())


def _seat(rows: pd.DataFrame, students: int) -> tuple[NDArray[np.intp], int]:
    """Seat students with like schedules together, on pages of the width that wastes least."""
    sat = rows[["student", "block"]].drop_duplicates()
    span = sat.groupby("student")["block"].agg(["min", "max"]).reindex(range(students))
    seats = np.empty(students, np.intp)
    seats[span.sort_values(["max", "min"], kind="stable").index] = np.arange(students)
    seat, block = seats[sat["student"]], sat["block"].to_numpy()

    def cost(lanes: int) -> int:
        return len(np.unique(block * students + seat // lanes)) * (lanes + _TILE_OVERHEAD)

    whole = bucket(-(-students // 32), fine=True) * 32
    paged = min(_PAGE_WIDTHS, key=cost)
    # One page has the fewest distinct sizes, so it is preferred unless clearly slower.
    return seats, whole if cost(whole) < 1.3 * cost(paged) else paged


def _tile(
    rows: pd.DataFrame, lanes: int, course: Course
) -> tuple[Tiles, NDArray[np.intp], pd.DataFrame]:
    linked = int(rows["linked"].iloc[0])
    tile = rows.groupby(["block", "page"]).ngroup().to_numpy()
    heads = rows.iloc[np.unique(tile, return_index=True)[1]]
    count = bucket(
        len(heads), max(512 // lanes >> 2 * (linked - 1), 1), fine=len(heads) * lanes > 1000
    )
    skill = np.zeros((count, linked), np.int32)
    bits = heads["skills"].to_numpy()[:, None] >> np.arange(len(course.skills)) & 1
    skill[: len(heads)] = np.nonzero(bits)[1].reshape(-1, linked)

    question, lane = rows["question"].to_numpy(), rows["lane"].to_numpy()
    asked, which = np.unique(tile * len(course.questions) + question, return_inverse=True)
    asked_tile, asked_question = np.divmod(asked, len(course.questions))
    asked_slot = np.arange(len(asked)) - np.searchsorted(asked_tile, asked_tile)
    width = bucket(int(asked_slot.max()) + 1, 4)
    needs = course.needs[asked_question[:, None], skill[asked_tile]]
    # A question's own pattern is the tile's profile with the other skills' bits squeezed out.
    weights = needs << np.maximum(needs.cumsum(axis=1) - 1, 0)
    entry = np.zeros((count, 2**linked, width), np.int32)
    patterns = weights @ profiles(linked).T
    entry[asked_tile, :, asked_slot] = course.entries[asked_question[:, None], patterns]

    places = np.ravel_multi_index((tile, asked_slot[which], lane), (count, width, lanes))
    right, answered = np.zeros((2, count, width, lanes), np.float32)
    right.flat[places[rows["correct"] == 1]] = 1
    answered.flat[places[rows["correct"].notna()]] = 1
    when = np.zeros((count, lanes))
    when[tile, lane] = rows["time"]
    sat = np.zeros((count, lanes), bool)
    sat[tile, lane] = True
    time = (when[:, None] - course.centre[skill][..., None]) / course.scale[skill][..., None]
    time *= sat[:, None] & course.grows[skill][..., None]
    page = padded(heads["page"].to_numpy(), count).astype(np.int32)
    tiles = Tiles(page, skill, time.astype(np.float32), entry, right, *_factorise(answered))

    cells = []
    for position in range(linked):
        tested = needs[which, position]
        cell = (tile[tested] * linked + position) * lanes + lane[tested]
        cells.append(_cells(rows[tested].assign(cell=cell, skill=skill[tile[tested], position])))
    return tiles, places, pd.concat(cells)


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


def _unseen(cells: pd.DataFrame, skills: int) -> NDArray[np.float32]:
    cells = cells[cells["n_questions"] > 0]
    last = cells[cells["assessment"] == cells.groupby("skill")["assessment"].transform("max")]
    seen, ever = (part.groupby("skill")["student"].nunique() for part in (last, cells))
    return (1 - seen / ever).reindex(range(skills), fill_value=0).to_numpy(np.float32)


def _questions(rows: pd.DataFrame, course: Course) -> tuple[tuple[Questions, ...], int]:
    count = len(course.questions)
    pairs = rows[["question", "assessment"]].drop_duplicates().to_numpy()
    appears = np.zeros((count, pairs[:, 1].max() + 1), bool)
    appears[pairs[:, 0], pairs[:, 1]] = True
    forms, form = np.unique(appears, axis=0, return_inverse=True)
    right = np.bincount(rows["question"], rows["correct"] == 1, count)
    answers = np.bincount(rows["question"], rows["correct"].notna(), count)
    groups = []
    for patterns, members, size in course.groups:
        totals = padded(np.stack([right, answers])[:, members], size).astype(np.float32)
        centring = totals[1] / (totals[1] + patterns * _ANSWERS_WORTH_THE_PRIOR)
        place = padded(form[members], size).astype(np.int32)
        groups.append(Questions(place, totals[0], totals[1], np.tile(centring, (patterns, 1))))
    return tuple(groups), len(forms)
