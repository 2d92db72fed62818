"""The roster's groups set against one another: their shares of masters, and the gaps.

Shares are those of `shares`, and every difference is taken within each draw. On each skill, a
group takes part only if enough of its students were tested. It is set against all the other such
groups together. Students without a group make one of their own.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.data.limits import SMALLEST_GROUP
from mldcm_core.results.fit import Fit
from mldcm_core.results.intervals import summarise
from mldcm_core.results.memo import per_fit
from mldcm_core.results.records import DECIMALS, attendance, positions
from mldcm_core.results.selection import EVERYONE, Selection, choices
from mldcm_core.results.shares import counted_students

THE_OTHERS, NO_GROUP = "the other groups", "No group"
MEASURES = ("start_difference", "end_difference", "change_difference")
_ENDS = ("", "_low", "_high")


@dataclass(frozen=True, eq=False)
class _Groups:
    """Those that are large enough on one skill."""

    fit: Fit
    skill: str
    members: dict[str, NDArray[np.intp]]
    _masters: dict[int, NDArray[np.int64]] = field(default_factory=dict)

    @property
    def sizes(self) -> NDArray[np.int64]:
        return np.array([len(rows) for rows in self.members.values()])

    def occasions(self) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        """The skill's rows of `fit.occasions`, and `[group, those]`: whether any member sat."""
        own = np.flatnonzero(self.fit.occasions["skill"] == self.skill)
        sat = attendance(self.fit)[own]
        return own, np.array([sat[:, rows].any(axis=1) for rows in self.members.values()])

    def masters(self, occasion: int) -> NDArray[np.int64]:
        """`[group, draw]`"""
        if occasion not in self._masters:
            bits = self.fit.mastery_bits[occasion]
            draws = (np.unpackbits(bits[rows], axis=-1) for rows in self.members.values())
            counts = [each.sum(axis=0, dtype=np.uint32) for each in draws]
            self._masters[occasion] = np.array(counts, np.int64)
        return self._masters[occasion]

    def gap(self, group: int, occasion: int) -> NDArray[np.float64]:
        """`[draw]`: the group's share less the others'."""
        masters, sizes = self.masters(occasion), self.sizes
        others = (masters.sum(axis=0) - masters[group]) / (sizes.sum() - sizes[group])
        return masters[group] / sizes[group] - others


@per_fit
def group_names(fit: Fit) -> dict[str, str]:
    """Each group as the roster has it, by what to call it. Empty with nothing to tell apart."""
    names = {name: name for name in choices(fit, "group")}
    if names and (fit.classroom.roster["group"] == "").any():
        names[f"({NO_GROUP})" if NO_GROUP in names else NO_GROUP] = ""
    return names


def comparable(fit: Fit, selection: Selection = EVERYONE) -> bool:
    """Whether some skill has two groups that are large enough."""
    return any(_by_skill(fit, selection))


@per_fit
def in_model(fit: Fit) -> bool:
    """Whether the model let these groups differ. A calibration may have been made with others."""
    if fit.diagnostics.method != "scored" or not fit.settings.groups:
        return fit.settings.groups
    compared = {name for found in _by_skill(fit, EVERYONE) for name in found.members}
    effects = (f"group[{group_names(fit)[name] or 'no group'}," for name in compared)
    return all(fit.parameters["name"].str.startswith(effect).any() for effect in effects)


@per_fit
def groups(fit: Fit, selection: Selection = EVERYONE) -> pd.DataFrame:
    """One row per group, skill and assessment that any of the group sat.

    `pooled` says that the model knew nothing of groups, and so pulled their shares together.
    """
    rows = []
    for found in _by_skill(fit, selection):
        occasions, sat = found.occasions()
        shares = [summarise(found.masters(o) / found.sizes[:, None], "rate") for o in occasions]
        for group, (name, members) in enumerate(found.members.items()):
            rows += [
                (name, occasions[at], *(end[group] for end in shares[at].values()), len(members))
                for at in np.flatnonzero(sat[group])
            ]
    rates = [f"rate{end}" for end in _ENDS]
    table = pd.DataFrame(rows, columns=["group", "occasion", *rates, "n_students"])
    when = fit.occasions.iloc[table["occasion"]].reset_index(drop=True)
    parts = [
        table["group"],
        when[["skill", "assessment"]],
        table[rates].astype(float).round(DECIMALS),
        fit.classroom.when(when["time"]),
        table["n_students"],
    ]
    return _chosen(pd.concat(parts, axis=1).assign(pooled=not in_model(fit)), selection)


@per_fit
def group_differences(fit: Fit, selection: Selection = EVERYONE) -> pd.DataFrame:
    """One row per skill and group, from the first to the last assessment that both sides sat.

    There are no rows unless groups were in the model, which otherwise understates every gap.
    """
    assessments, times = fit.occasions["assessment"].to_numpy(), fit.occasions["time"].to_numpy()
    rows = []
    for found in _by_skill(fit, selection) if in_model(fit) else ():
        names, (occasions, sat) = list(found.members), found.occasions()
        for group, name in enumerate(names):
            shared = occasions[sat[group] & np.delete(sat, group, axis=0).any(axis=0)]
            if not len(shared):
                continue
            first, last = shared[[0, -1]]
            start, end = found.gap(group, first), found.gap(group, last)
            change = end - start if times[last] > times[first] else np.full_like(end, np.nan)
            figures = np.array(list(summarise(np.array([start, end, change]), "gap").values()))
            against, size = names[1 - group] if len(names) == 2 else THE_OTHERS, found.sizes[group]
            rows.append(
                (
                    *(name, against, found.skill),
                    *figures.T.ravel().round(DECIMALS),
                    *(assessments[first], assessments[last], size, found.sizes.sum() - size),
                )
            )
    columns = [
        *("group", "against", "skill"),
        *(f"{measure}{end}" for measure in MEASURES for end in _ENDS),
        *("first_assessment", "last_assessment", "n_students", "n_against"),
    ]
    return _chosen(pd.DataFrame(rows, columns=columns), selection)


def direction(differences: pd.DataFrame, measure: str) -> pd.Series:
    """1 or −1 where the whole interval is on that side of zero, and otherwise 0."""
    return (differences[f"{measure}_low"] > 0) * 1 - (differences[f"{measure}_high"] < 0) * 1


def _by_skill(fit: Fit, selection: Selection) -> Iterator[_Groups]:
    names = list(group_names(fit))
    group = positions(fit.classroom.roster["group"], list(group_names(fit).values()))
    counted = counted_students(fit, Selection(selection.class_name)) & (group >= 0)[:, None]
    for skill, tested in zip(fit.classroom.skills, counted.T, strict=True):
        large = np.flatnonzero(np.bincount(group[tested]) >= SMALLEST_GROUP)
        if len(large) > 1:
            members = {names[g]: np.flatnonzero(tested & (group == g)) for g in large}
            yield _Groups(fit, skill, members)


def _chosen(table: pd.DataFrame, selection: Selection) -> pd.DataFrame:
    if selection.group is None:
        return table
    return table[table["group"] == selection.group].reset_index(drop=True)
