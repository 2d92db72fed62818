"""From several files, a skill map and a roster to one class."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypeAlias

import pandas as pd

from mldcm_core.data.build import build_classroom
from mldcm_core.data.classroom import Classroom
from mldcm_core.data.problems import Findings, Undecided, counted, quoted
from mldcm_core.data.sittings import score_hashes
from mldcm_core.data.skill_map import skill_rows
from mldcm_core.data.text import uncopied
from mldcm_core.errors import InputError, Problem
from mldcm_core.importers import rosters
from mldcm_core.importers.files import load
from mldcm_core.importers.hours import hours_table
from mldcm_core.importers.matching import Match, extended_roster, match_students, matched_answers
from mldcm_core.importers.options import Options
from mldcm_core.importers.reading import DETAILS, Reading, read_file, read_frame
from mldcm_core.importers.skill_maps import skill_map_table
from mldcm_core.importers.stacking import concatenate

Source: TypeAlias = str | PathLike[str] | pd.DataFrame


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
    same: Mapping[str, str] | None = None,
    near_matches: Literal["accept", "separate"] | None = None,
    **options: Any,
) -> Classroom:
    """Read a class from paths or DataFrames, or raise an InputError with every problem.

    `same` confirms who a file's students are, by label, and `near_matches` decides the rest.
    `classes` keeps part of the roster. With a table of `hours`, students grow by the hours taught
    and not by the calendar. `options` are the fields of `Options`.
    """
    findings = Findings()
    sources = [answers] if isinstance(answers, str | PathLike | pd.DataFrame) else list(answers)
    readings = _readings(sources, Options(**options), findings)
    skill_map = findings.attempt(_table, skills, skill_map_table)
    lessons = None if hours is None else findings.attempt(_table, hours, hours_table)
    listed = None if roster is None else findings.attempt(_roster, roster, classes)
    tables, everyone = _matched(readings, listed, same or {}, near_matches, findings)
    if not tables or skill_map is None:
        if skill_map is not None:
            skill_rows(skill_map, findings)
        findings.raise_if_any()
    assert skill_map is not None
    asked = {problem.option for problem in findings.problems if isinstance(problem, Undecided)}
    earlier = list(findings.problems)
    try:
        return assemble(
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


def _readings(sources: Sequence[Source], options: Options, findings: Findings) -> list[Reading]:
    if options.name and len(sources) > 1:
        what = "One name was given for several files."
        raise InputError([Problem(what, "Name each file after its assessment instead.")])
    named = _named(sources)
    tried = (findings.attempt(_reading, source, name, options) for name, source in named.items())
    readings = [reading for reading in tried if reading is not None]
    if len(readings) > 1:
        readings = _one_tool_a_title(readings, named, options)
    for reading in readings:
        findings.notes += [f"{reading.file}: {note}" for note in reading.notes]
        findings.problems += [*reading.faults, *reading.undecided]
    dated = [s for r in readings for q in r.queries if q.option == "date" for s in q.subjects]
    if len(set(dated)) > 1 and options.date is not None and not isinstance(options.date, Mapping):
        what = f"One date was given for several assessments: {quoted(dict.fromkeys(dated))}."
        findings.problems.append(Undecided(what, "Give each its own.", option="date"))
    return _without_copies([reading for reading in readings if reading.has_scores], findings)


def _without_copies(readings: list[Reading], findings: Findings) -> list[Reading]:
    """A file that was downloaded twice counts once."""
    if len(readings) < 2:
        return readings
    originals: dict[object, Reading] = {}
    for reading in readings:
        titles = frozenset(map(uncopied, reading.answers["assessment"].unique()))
        key = titles, sha256(score_hashes(reading.answers).tobytes()).digest()
        if (first := originals.setdefault(key, reading)) is not reading:
            findings.notes.append(f"{reading.file} repeats {first.file}, and is counted once.")
    return list(originals.values())


def _named(sources: Sequence[Source]) -> dict[str, Source]:
    """Each source once, by a name of its own: week1/grades.csv is not week2/grades.csv."""
    paths = list(
        dict.fromkeys(Path(s).absolute() for s in sources if not isinstance(s, pd.DataFrame))
    )
    named: dict[str, Source] = {}
    for path in paths:
        for depth in range(1, len(path.parts) + 1):
            if sum(other.parts[-depth:] == path.parts[-depth:] for other in paths) == 1:
                break
        named["/".join(path.parts[-depth:])] = path
    frames = [source for source in sources if isinstance(source, pd.DataFrame)]
    for number, frame in enumerate(frames, start=1):
        named["Answers" if len(sources) == 1 else f"Answers {number}"] = frame
    return named


def _reading(source: Source, name: str, options: Options) -> Reading:
    if isinstance(source, pd.DataFrame):
        return read_frame(source, name, options)
    return read_file(load(Path(source)), name, options)


def _one_tool_a_title(
    readings: Sequence[Reading], named: Mapping[str, Source], options: Options
) -> list[Reading]:
    """Files with one title are one quiz, unless different tools made them."""
    tools = defaultdict(set)
    titles = {}
    for reading in readings:
        own = reading.questions[reading.questions["question"] != reading.questions["item"]]
        if own["assessment"].nunique() == 1:
            titles[reading] = own["assessment"].iloc[0]
            tools[titles[reading]].add(reading.layout)
    return [
        _reading(named[r.file], r.file, replace(options, name=f"{titles[r]} ({r.layout})"))
        if r in titles and len(tools[titles[r]]) > 1
        else r
        for r in readings
    ]


def _table(source: Source, of_file: Callable[[bytes, str], pd.DataFrame]) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return source.reset_index() if any(source.index.names) else source
    return of_file(load(Path(source)), Path(source).name)


def _roster(roster: Source, classes: Collection[str]) -> pd.DataFrame:
    if isinstance(roster, pd.DataFrame):
        return rosters.roster_of(rosters.frame_class_lists(roster), classes)
    return rosters.read_roster(rosters.roster_files(Path(roster)), classes)


def _matched(
    readings: Sequence[Reading],
    listed: pd.DataFrame | None,
    same: Mapping[str, str],
    near_matches: str | None,
    findings: Findings,
) -> tuple[list[pd.DataFrame], pd.DataFrame]:
    """Each file's answers under one ID a student, and everyone who is listed or answers."""
    everyone = (
        pd.DataFrame(columns=rosters.ROSTER_COLUMNS, dtype="str") if listed is None else listed
    )
    tables = {}
    if same:
        labels = set(everyone["student"]).union(*(r.students["student"] for r in readings))
        if strangers := [label for pair in same.items() for label in pair if label not in labels]:
            what = f"No file and no roster has the student {quoted(strangers)}."
            findings.problems.append(Problem(what, "Spell each as its file does."))
    # Files with IDs go first, so that those with only names have someone to be matched to.
    for reading in sorted(
        readings, key=lambda r: (r.students["student"] == r.students["name"]).any()
    ):
        matches = match_students(reading.students, everyone, same)
        matches = _decided(matches, everyone, near_matches, reading.file, findings)
        everyone = extended_roster(everyone, reading.students, matches)
        tables[reading] = matched_answers(reading, matches).drop(columns=[*DETAILS, "text"])
    if listed is not None and len(new := everyone["student"].iloc[len(listed) :]):
        findings.notes.append(
            f"Kept {counted(len(new), 'student')} not on the roster: {quoted(new)}."
        )
    return [tables[reading] for reading in readings], everyone


def _decided(
    matches: list[Match],
    known: pd.DataFrame,
    near_matches: str | None,
    file: str,
    findings: Findings,
) -> list[Match]:
    if near_matches == "accept":
        sole = Counter(m.candidates for m in matches if m.student is None)
        accepted = {
            m.label: m.candidates[0]
            for m in matches
            if len(m.candidates) == 1 and sole[m.candidates] == 1
        }
        matches = [replace(m, student=accepted.get(m.label, m.student)) for m in matches]
        if accepted:
            pairs = quoted((f"{label} = {student}" for label, student in accepted.items()), 20)
            findings.notes.append(f"{file}: Near matches accepted: {pairs}.")
    unsure = [match for match in matches if match.student is None]
    if unsure and near_matches == "separate":
        taken = set(known["student"])
        apart = {m.label: f"{m.label} ({file})" if m.label in taken else m.label for m in unsure}
        return [replace(m, student=apart.get(m.label, m.student)) for m in matches]
    if unsure:
        names = dict(zip(known["student"], known["name"], strict=True))
        questions = [
            f"Is {_described(match.label, match.name)} the same student as "
            f"{' or '.join(_described(c, names.get(c, '')) for c in match.candidates)}?"
            for match in unsure[:10]
        ]
        more = [f"There are {len(unsure) - 10:,} more like these."] if len(unsure) > 10 else []
        findings.problems.append(Undecided(" ".join(questions + more), "", file, option="same"))
    return matches


def _described(label: str, name: str) -> str:
    return f"{quoted([label])} ({name})" if name and name not in label else quoted([label])
