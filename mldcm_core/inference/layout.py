"""Deal a class's answers into the model's arrays, and remember where each one went."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.inference.buckets import bucket, padded
from mldcm_core.inference.coding import Coded
from mldcm_core.inference.course import Course, connected
from mldcm_core.inference.histories import knots_of, with_histories
from mldcm_core.inference.messages import Register
from mldcm_core.inference.tiling import tile
from mldcm_core.model.design import Design, Questions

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
        tiles, places, part_cells = tile(part, lanes, course)
        if course.variant.markov:
            tiles = with_histories(tiles, part_cells, pages, course)
        slots[part.index] = slots_before + places
        cells.append(part_cells.assign(cell=part_cells["cell"] + cells_before))
        groups.append(tiles)
        slots_before += tiles.right.size
        cells_before += tiles.time.size

    questions, forms = _questions(rows, course)
    sittings = pd.concat(cells, ignore_index=True)
    members = np.zeros((len(course.groups), pages * lanes), np.float32)
    members[:, seats] = coded.group == np.arange(len(course.groups))[:, None]
    design = Design(
        tiles=tuple(groups),
        questions=questions,
        totals=_totals(rows, course),
        grows=padded(course.grows, course.padded_skills).astype(np.float32),
        calendar=padded(_calendar(course), course.padded_skills).astype(np.float32),
        unseen=_unseen(sittings, course.padded_skills),
        members=members,
        seated=(np.arange(pages * lanes) < students).reshape(pages, lanes).astype(np.float32),
        forms=np.zeros(bucket(forms, 8), np.float32),
    )
    return Layout(design, seats, slots, sittings)


def register_of(layout: Layout, coded: Coded) -> Register:
    occasions = coded.occasions
    skill = occasions["skill"].to_numpy()
    time = coded.course.time(skill, occasions["time"].to_numpy())
    numbered = occasions[["skill", "assessment"]].assign(occasion=np.arange(len(occasions)))
    sat = layout.answered.merge(numbered).sort_values("time")
    # A retake weeks later must not raise the class's share on the day of the assessment.
    first = sat.drop_duplicates(["occasion", "student"])
    cell = np.full((len(occasions), layout.design.seated.size), -1, np.int32)
    cell[first["occasion"], layout.seats[first["student"]]] = first["cell"]
    return Register(skill, time, cell, layout.answered["cell"].to_numpy(), knots_of(layout.design))


def _with_blocks(rows: pd.DataFrame, course: Course) -> pd.DataFrame:
    """Add `skills` (a bit mask of the skills linked to the answer's), their count, and `block`."""
    pair = rows.groupby(["assessment", "question"]).ngroup().to_numpy()
    pairs = rows.iloc[np.unique(pair, return_index=True)[1]]
    # What one sitting says of two skills together, a Markov chain carries on to all the others.
    masks = connected(course.masks) if course.variant.markov else course.masks
    linked = masks[pairs["question"]]
    for members in pairs.groupby("assessment").indices.values():
        linked[members] = connected(linked[members])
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


def _calendar(course: Course) -> NDArray[np.float64]:
    centre, half = course.timeline.centre, course.timeline.scale * course.grows
    begin, end = (centre - half).min(), (centre + half).max()
    return np.stack([centre - (begin + end) / 2, half]) / ((end - begin) / 2 or 1)


def _unseen(cells: pd.DataFrame, skills: int) -> NDArray[np.float32]:
    cells = cells[cells["n_questions"] > 0]
    last = cells[cells["assessment"] == cells.groupby("skill")["assessment"].transform("max")]
    seen, ever = (part.groupby("skill")["student"].nunique() for part in (last, cells))
    return (1 - seen / ever).reindex(range(skills), fill_value=0).to_numpy(np.float32)


def _totals(rows: pd.DataFrame, course: Course) -> NDArray[np.float32]:
    size, mark = course.cases * course.padded_entries, rows["mark"].to_numpy(np.intp)
    place = course.entries[rows["question"], 0] + course.padded_entries * rows["case"].to_numpy(
        "i4"
    )
    earned = (rows["correct"] == 1) | (mark > 0)
    return np.array(
        [
            np.bincount(place + course.padded_entries * mark, earned, size),
            np.bincount(place, rows["correct"].notna(), size),
        ],
        np.float32,
    )


def _questions(rows: pd.DataFrame, course: Course) -> tuple[tuple[Questions, ...], int]:
    count = len(course.questions)
    pairs = rows[["question", "assessment"]].drop_duplicates().to_numpy()
    appears = np.zeros((count, pairs[:, 1].max() + 1), bool)
    appears[pairs[:, 0], pairs[:, 1]] = True
    forms, form = np.unique(appears, axis=0, return_inverse=True)
    by_mark = rows["mark"].to_numpy(np.intp) * count + rows["question"]
    answers = np.bincount(by_mark, rows["correct"].notna(), (1 + course.marks) * count)
    kinds = []
    for patterns, members, size in course.kinds:
        own = padded(answers.reshape(-1, count)[:, members], size).astype(np.float32)
        centring = own.sum(axis=0) / (own.sum(axis=0) + patterns * _ANSWERS_WORTH_THE_PRIOR)
        place = padded(form[members], size).astype(np.int32)
        # A sample of the students may hold none of a mark that the others earned.
        marks = np.maximum(own[1:], padded(course.earned[:, members], size), dtype=np.float32)
        kinds.append(Questions(place, np.tile(centring, (patterns, 1)), marks))
    return tuple(kinds), len(forms)
