"""The options that say how to read answers, and `mldcm import`.

pandas is imported only once a command runs, so that the worker can be started first.
"""

import argparse
import codecs
import sys
from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from mldcm_core.errors import InputError, Problem

if TYPE_CHECKING:
    import pandas as pd

    from mldcm_core.data.classroom import Classroom
    from mldcm_core.importers import Options

T = TypeVar("T")

_HOW = {
    "date": 'Use --date 2026-10-05, or --date "QUIZ=2026-10-05" for each quiz.',
    "day_first": "Use --day-first or --month-first.",
    "max_score": "Use --max 2 for all, --max QUESTION=2 for each, or --max highest.",
    "key": "Use --key B,A,D in the questions' order, or --key FILE with item and key columns.",
    "columns": 'Use --column ROLE=HEADER, such as --column "student=Pupil code".',
    "true_false": "Use --true-false marks or --true-false answers.",
    "blanks": "Use --blanks wrong or --blanks unobserved.",
    "out_of_range": "Correct them, or use --out-of-range count or --out-of-range unobserved.",
    "same_name": "Use --same-name different or --same-name retake, or add an ID column.",
    "same": 'Use --same "NAME=ID" for each, or --near-matches accept or separate.',
    "set_aside": "Use --set-aside to agree.",
}


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    """The answer files, the roster, and all that `read_classroom` may need to be told."""
    parser.add_argument(
        "answers", nargs="+", type=Path, metavar="ANSWERS", help="exports, workbooks or tidy tables"
    )
    parser.add_argument("--roster", type=Path, metavar="FILE", help="a class list, or OneRoster")
    _add_file_options(parser)
    add = parser.add_argument_group("making one class of the files").add_argument
    add(
        "--credit",
        type=float,
        default=1.0,
        metavar="SHARE",
        help="the share of a question's points that counts as right (default: 1, full marks); "
        "fewer points are part marks, which are evidence between wrong and right",
    )
    add("--ignore", action="append", default=[], metavar="QUESTION", help="leave a question out")
    add("--set-aside", action="store_true", help="leave out assessments past the skill limits")
    add(
        "--roster-class",
        action="append",
        default=[],
        metavar="CLASS",
        help="use only this class of the roster",
    )
    add("--same", action="append", metavar="NAME=ID", help="say who a file's student is")
    add("--near-matches", choices=["accept", "separate"], help="decide all other near matches")


def add_hours_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--hours",
        type=Path,
        metavar="FILE",
        help="lessons as skill, date and hours: students grow by these, not by the calendar",
    )


def _add_file_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("what a file may not say (most can be repeated)").add_argument
    add("--name", metavar="QUIZ", help="what to call the quiz in a single file")
    add("--date", action="append", metavar="[QUIZ=]DATE", help="when a quiz was taken")
    add("--day-first", action="store_const", const=True, help="03/04/2026 is 3 April")
    add("--month-first", action="store_const", const=False, dest="day_first", help="it is 4 March")
    add(
        "--max",
        "--max-score",
        action="append",
        dest="max_score",
        metavar="[QUESTION=]POINTS",
        help='what a question is out of; "highest" takes the best score on it',
    )
    add(
        "--key",
        action="append",
        metavar="KEY",
        help="the right answers: B,A,D in order, QUESTION=ANSWER, or a file of item and key",
    )
    add(
        "--column",
        action="append",
        dest="columns",
        metavar="ROLE=HEADER",
        help="which column is the student, name, email, class, assessment, date, item, score or "
        "max_score, or one of the questions",
    )
    add("--true-false", choices=["marks", "answers"], help="what true/false or yes/no cells are")
    add(
        "--blanks",
        choices=["unobserved", "wrong"],
        help="an empty cell beside a student's other scores (default: unobserved)",
    )
    add(
        "--out-of-range",
        choices=["count", "unobserved"],
        help="a score below zero or above the maximum",
    )
    for flag, choices, about in (
        ("--same-name", "[NAME=]different|retake", "one name twice on a quiz"),
        ("--zero-students", "[STUDENT=]wrong|absent", "a student with only zeros (default: wrong)"),
        ("--zero-questions", "[QUESTION=]wrong|unmarked", "a question likewise (default: wrong)"),
    ):
        add(flag, action="append", metavar=choices, help=about)


def read_classroom(args: argparse.Namespace, skills: "Path | str | pd.DataFrame") -> "Classroom":
    from mldcm_core.importers import read

    return _with_hints(
        lambda: read(
            args.answers,
            skills,
            args.roster,
            hours=getattr(args, "hours", None),
            credit=args.credit,
            set_aside=args.set_aside,
            ignore=args.ignore,
            classes=args.roster_class,
            same=_pairs(args.same or [], "--same"),
            near_matches=args.near_matches,
            **vars(_options(args)),
        )
    )


def add_import_command(subparsers: "argparse._SubParsersAction[Any]") -> None:
    about = "print a file as the tidy table"
    parser = subparsers.add_parser("import", help=about, description=about.capitalize() + ".")
    parser.add_argument("file", type=Path, metavar="FILE", help="an export, workbook or OneRoster")
    _add_file_options(parser)
    parser.set_defaults(run=run_import)


def run_import(args: argparse.Namespace) -> None:
    """The table goes to standard output, and all that is unknown or assumed to standard error."""
    from mldcm_core.reports.csv_file import to_csv

    table, notes = _with_hints(lambda: _imported(args.file, _options(args)))
    for note in notes:
        print(note, file=sys.stderr)
    sys.stdout.buffer.write(to_csv(table).removeprefix(codecs.BOM_UTF8))
    sys.stdout.flush()


def _imported(path: Path, options: "Options") -> tuple["pd.DataFrame", list[str]]:
    from mldcm_core.importers import read_file, rosters
    from mldcm_core.importers.files import load

    if path.is_dir() or path.name == "users.csv" or path.suffix.lower() == ".zip":
        enrolled = rosters.read_enrolments(rosters.roster_files(path))
        if enrolled is not None:
            return enrolled, ["Read as a OneRoster roster."]
    reading = read_file(load(path), path.name, options)
    if not reading.has_scores:
        raise InputError(reading.undecided)
    table = reading.table
    idle = [name for name in ("name", "email", "class", "group") if (table[name] == "").all()]
    idle += ["question"] if table["question"].equals(table["item"]) else []
    unknown = [str(_hinted(problem)) for problem in (*reading.problems, *reading.undecided)]
    return table.drop(columns=idle), [f"Read as: {reading.layout}.", *reading.notes, *unknown]


def _options(args: argparse.Namespace) -> "Options":
    from mldcm_core.importers import Options

    given = {field.name: getattr(args, field.name) for field in fields(Options)}
    for name in ("date", "max_score", "same_name", "zero_students", "zero_questions"):
        given[name] = _replies(given[name])
    given.update(key=_key(args.key), columns=_columns(args.columns))
    return Options(**given)


def _replies(values: list[str] | None) -> str | dict[str, str] | None:
    """VALUE alone, or SUBJECT=VALUE for some and perhaps VALUE for the rest."""
    from mldcm_core.importers.options import EVERY

    parts = (value.rpartition("=") for value in values or [])
    replies = {subject.strip() or EVERY: reply.strip() for subject, _, reply in parts}
    return replies[EVERY] if list(replies) == [EVERY] else replies or None


def _pairs(values: list[str], flag: str) -> dict[str, str]:
    if lone := [value for value in values if "=" not in value]:
        raise InputError([Problem(f'{flag} "{lone[0]}" has no "=".', "See --help for its form.")])
    return {name.strip(): reply.strip() for name, _, reply in (v.rpartition("=") for v in values)}


def _key(values: list[str] | None) -> list[str] | dict[str, str] | None:
    from mldcm_core.importers import FILE_TYPES, read_key
    from mldcm_core.importers.files import load

    key: dict[str, str] = {}
    for value in values or []:
        if value.lower().endswith(tuple(f".{kind}" for kind in FILE_TYPES)):
            key |= read_key(load(Path(value)), Path(value).name)
        elif "=" not in value and values == [value]:
            return value.split(",") if "," in value else list(value)
        else:
            key |= _pairs([value], "--key")
    return key or None


def _columns(values: list[str] | None) -> dict[str, list[str]] | None:
    columns: dict[str, list[str]] = {}
    for role, _, header in (value.partition("=") for value in values or []):
        columns.setdefault(role.strip(), []).append(header.strip())
    return columns or None


def _hinted(problem: Problem) -> Problem:
    how = _HOW.get(getattr(problem, "option", ""), "")
    return replace(problem, remedy=f"{problem.remedy} {how}".strip())


def _with_hints(work: Callable[[], T]) -> T:
    """Add to each problem the option that would settle it."""
    try:
        return work()
    except InputError as error:
        raise InputError(map(_hinted, error.problems)) from None
