"""Several files or DataFrames of answers, each read once and under a name of its own."""

import glob
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from mldcm_core.data.problems import Findings, Undecided, quoted
from mldcm_core.data.sittings import score_hashes
from mldcm_core.data.text import uncopied
from mldcm_core.errors import InputError, Problem
from mldcm_core.importers.files import load
from mldcm_core.importers.labels import Known
from mldcm_core.importers.options import Options
from mldcm_core.importers.reading import Reading, read_file, read_frame
from mldcm_core.importers.refusals import refuse

Source: TypeAlias = str | PathLike[str] | pd.DataFrame


def read_sources(
    sources: Sequence[Source], options: Options, known: Known, findings: Findings
) -> list[Reading]:
    named = _named([found for source in sources for found in _expanded(source)])
    if options.name and len(named) > 1:
        what = "One name was given for several files."
        raise InputError([Problem(what, "Name each file after its assessment instead.")])
    tried = (
        findings.attempt(_reading, source, name, options, known) for name, source in named.items()
    )
    readings = [reading for reading in tried if reading is not None]
    if len(readings) > 1:
        readings = _one_tool_a_title(readings, named, options, known)
    for reading in readings:
        findings.notes += [f"{reading.file}: {note}" for note in reading.notes]
        findings.problems += [*reading.faults, *reading.undecided]
    dated = [s for r in readings for q in r.queries if q.option == "date" for s in q.subjects]
    if len(set(dated)) > 1 and options.date is not None and not isinstance(options.date, Mapping):
        what = f"One date was given for several assessments: {quoted(dict.fromkeys(dated))}."
        findings.problems.append(Undecided(what, "Give each its own.", option="date"))
    return _without_copies([reading for reading in readings if reading.has_scores], findings)


def _expanded(source: Source) -> Sequence[Source]:
    """The files that `quizzes/*.csv` stands for, which Windows' shells leave to the program."""
    if isinstance(source, pd.DataFrame) or not set("*?") & set(pattern := str(source)):
        return [source]
    if Path(pattern).exists():
        return [source]
    found = sorted(glob.glob(pattern.replace("[", "[[]")))  # noqa: PTH207
    # Excel keeps a lock file, "~$name.xlsx", beside a workbook that is open.
    paths = [path for path in map(Path, found) if not path.name.startswith("~$")]
    if not paths:
        refuse(pattern, "No file has such a name.", "Check the path.")
    return paths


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


def _reading(source: Source, name: str, options: Options, known: Known) -> Reading:
    if isinstance(source, pd.DataFrame):
        return read_frame(source, name, options, known)
    return read_file(load(Path(source)), name, options, known)


def _one_tool_a_title(
    readings: Sequence[Reading], named: Mapping[str, Source], options: Options, known: Known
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
        _reading(named[r.file], r.file, replace(options, name=f"{titles[r]} ({r.layout})"), known)
        if r in titles and len(tools[titles[r]]) > 1
        else r
        for r in readings
    ]
