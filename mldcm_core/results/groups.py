"""Reteaching groups: students of one class who lack the same skills.

Groups can all meet at once, since each student with a gap is in exactly one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.errors import InputError, Problem
from mldcm_core.results.cuts import NOT_YET
from mldcm_core.results.selection import reading_order
from mldcm_core.results.view import View

SIZES = range(2, 41)
"""Those that the dashboard offers."""


@dataclass(frozen=True)
class Member:
    student: str
    name: str
    other_gaps: tuple[str, ...]
    close_call: bool
    overridden: bool
    """Both are about the group's skills."""


@dataclass(frozen=True)
class Group:
    class_name: str
    number: int
    """From 1 in each class."""
    skills: tuple[str, ...]
    """The gaps that every member has; never none."""
    members: tuple[Member, ...]


def reteaching_groups(view: View) -> list[Group]:
    """By class, then from the class's commonest gap. Hiding names moves nobody."""
    return groups_among(view.in_focus, view.names, view.group_size)


def groups_among(status: pd.DataFrame, names: pd.Series, size: int) -> list[Group]:
    """The same from a view's `status` and `names`."""
    if size < SIZES[0]:
        what = f"The group size is {size}."
        raise InputError([Problem(what, f"Give a whole number from {SIZES[0]}.")])
    if status.empty:
        return []
    skills = list(status["skill"].unique())
    who = status.iloc[:: len(skills)]
    gaps, close, overridden, chance = (
        column.to_numpy().reshape(len(who), -1)
        for column in (
            status["status"] == NOT_YET,
            status["close_call"],
            status["overridden"],
            status["p_mastery"].fillna(0),
        )
    )
    students, called = who["student"].tolist(), names[who["student"]].tolist()
    place = names.index.get_indexer(who["student"])

    def group(class_name: str, number: int, rows: NDArray[np.intp]) -> Group:
        shared = gaps[rows].all(axis=0)
        members = (
            Member(
                students[row],
                called[row],
                tuple(compress(skills, gaps[row] & ~shared)),
                bool(close[row, shared].any()),
                bool(overridden[row, shared].any()),
            )
            for row in rows[np.argsort(place[rows])]
        )
        return Group(class_name, number, tuple(compress(skills, shared)), tuple(members))

    groups = []
    classes = who.groupby("class").indices
    for class_name in sorted(classes, key=reading_order):
        rows = classes[class_name]
        # Ties go by the students' own chances, and not by the order that they came in.
        rows = rows[np.lexsort(chance[rows].T)]
        dealt = _deal(gaps[rows], chance[rows], size)
        groups += [group(class_name, n, rows[some]) for n, some in enumerate(dealt, 1)]
    return groups


def groups_table(view: View) -> pd.DataFrame:
    """One row for each student in a group."""
    rows = [
        (
            *(group.class_name, group.number, " + ".join(group.skills)),
            *(member.student, member.name, " + ".join(member.other_gaps)),
            *(member.close_call, member.overridden),
        )
        for group in reteaching_groups(view)
        for member in group.members
    ]
    kinds = {"class": "str", "reteaching_group": "int64"}
    kinds |= dict.fromkeys(["shared_gaps", "student", "name", "other_gaps"], "str")
    kinds |= {"close_call": "bool", "overridden": "bool"}
    return pd.DataFrame(rows, columns=list(kinds)).astype(kinds)


def _deal(
    gaps: NDArray[np.bool_], chance: NDArray[np.float64], size: int
) -> Iterator[NDArray[np.intp]]:
    """Cut each pool into the fewest groups of even size, with like students side by side."""
    for skill, pool in _pools(gaps).items():
        own = gaps[pool]
        commonest_first = own[:, np.argsort(-own.sum(axis=0), kind="stable")]
        # In the order of a Gray code, neighbours on either side of a change still share most gaps.
        keys = np.logical_xor.accumulate(commonest_first, axis=1)
        order = np.lexsort([chance[pool, skill], *keys.T[::-1]])
        groups = np.array_split(pool[order], -(-len(pool) // size))
        yield from sorted(groups, key=lambda rows: -gaps[rows].all(axis=0).sum())


def _pools(gaps: NDArray[np.bool_]) -> dict[int, NDArray[np.intp]]:
    """The students to gather around each skill: all with the commonest gap, and so on with the
    rest. Someone left alone is joined by a student with the same gap, if one can be spared."""
    around = np.full(len(gaps), -1)
    skills = []
    while (waiting := gaps[around < 0].sum(axis=0)).any():
        skills.append(int(waiting.argmax()))
        around[(around < 0) & gaps[:, skills[-1]]] = skills[-1]
    for skill in skills:
        company = (sizes := np.bincount(around + 1))[around + 1]
        spare = np.flatnonzero(gaps[:, skill] & (company > 2))
        if sizes[skill + 1] == 1 and len(spare):
            around[spare[gaps[spare].sum(axis=1).argmin()]] = skill
    return {skill: np.flatnonzero(around == skill) for skill in skills}
