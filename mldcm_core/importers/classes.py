"""From several files, a skill map and a roster to one class."""

from collections.abc import Callable, Collection, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from mldcm_core.data.build import build_classroom
from mldcm_core.data.classroom import Classroom
from mldcm_core.data.lessons import check_reach
from mldcm_core.data.problems import Findings, Undecided
from mldcm_core.data.skill_map import skill_rows
from mldcm_core.errors import InputError, Problem
from mldcm_core.importers import rosters
from mldcm_core.importers.enrolling import enrol
from mldcm_core.importers.files import load
from mldcm_core.importers.hours import hours_table
from mldcm_core.importers.labels import Known
from mldcm_core.importers.options import Options
from mldcm_core.importers.skill_maps import skill_map_table
from mldcm_core.importers.sources import Source, read_sources
from mldcm_core.importers.stacking import concatenate


def assemble(
    tables: Sequence[pd.DataFrame],
    skill_map: pd.DataFrame,
    roster: pd.DataFrame | None = None,
    *,
    hours: pd.DataFrame | None = None,
    credit: float = 1.0,
    day_first: bool | None = None,
    set_aside: bool = False,
    ignore: Collection[str] = (),
    findings: Findings | None = None,
) -> Classroom:
    """The class made of tables whose queries are settled and whose students are matched."""
    return build_classroom(
        concatenate(tables) if tables else pd.DataFrame(),
        skill_map,
        roster,
        hours=hours,
        credit=credit,
        day_first=day_first,
        set_aside=set_aside,
        ignore=ignore,
        allow_out_of_range=True,
        findings=findings,
    )


def read(
    answers: Source | Sequence[Source],
    skills: Source,
    roster: Source | None = None,
    *,
    hours: Source | None = None,
    credit: float = 1.0,
    set_aside: bool = False,
    ignore: Collection[str] = (),
    classes: Collection[str] = (),
    group_by: str | None = None,
    same: Mapping[str, str] | None = None,
    near_matches: Literal["accept", "separate"] | None = None,
    **options: Any,
) -> Classroom:
    """Read a class from paths or DataFrames, or raise an InputError with every problem.

    `same` confirms who a file's students are, by label, and `near_matches` decides the rest.
    `classes` keeps part of the roster, and `group_by` names its column of groups. With a table of
    `hours`, students grow by the hours taught and not by the calendar. `options` are the fields of
    `Options`.
    """
    if roster is None and (classes or group_by):
        raise InputError(
            [Problem("There is no roster to take classes or groups from.", "Give one.")]
        )
    findings = Findings()
    sources = [answers] if isinstance(answers, str | PathLike | pd.DataFrame) else list(answers)
    skill_map = findings.attempt(_table, skills, skill_map_table)
    lessons = None if hours is None else findings.attempt(_table, hours, hours_table)
    listed = None if roster is None else findings.attempt(_roster, roster, classes, group_by)
    tags = None if skill_map is None else skill_rows(skill_map, Findings())
    readings = read_sources(sources, Options(**options), Known(listed, tags), findings)
    tables, everyone = enrol(readings, listed, same or {}, near_matches, findings)
    if not tables or skill_map is None:
        if skill_map is not None:
            skill_rows(skill_map, findings)
        findings.raise_if_any()
    assert skill_map is not None
    asked = {problem.option for problem in findings.problems if isinstance(problem, Undecided)}
    earlier = list(findings.problems)
    try:
        classroom = assemble(
            tables,
            skill_map,
            everyone,
            hours=lessons,
            credit=credit,
            day_first=options.get("day_first"),
            set_aside=set_aside,
            ignore=ignore,
            findings=findings,
        )
    except InputError as error:
        # An open query leaves dates or maxima empty, which the class's own checks find again.
        asked |= {"date"} if "day_first" in asked else set()
        later = [p for p in error.problems if getattr(p, "option", None) not in asked]
        raise InputError(dict.fromkeys([*earlier, *later])) from None
    check_reach(classroom)
    return classroom


def _table(source: Source, of_file: Callable[[bytes, str], pd.DataFrame]) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return source.reset_index() if any(source.index.names) else source
    return of_file(load(Path(source)), Path(source).name)


def _roster(roster: Source, classes: Collection[str], group_by: str | None) -> pd.DataFrame:
    if isinstance(roster, pd.DataFrame):
        return rosters.roster_of(rosters.frame_class_lists(roster, group_by), classes)
    return rosters.read_roster(rosters.roster_files(Path(roster)), classes, group_by)
