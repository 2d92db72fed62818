"""The options that say how to read answers.

pandas is imported only once a command runs, so that the worker can be started first.
"""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING

from mldcm_core.errors import InputError, Problem

if TYPE_CHECKING:
    import pandas as pd

    from mldcm_core.data.classroom import Classroom
    from mldcm_core.importers import Options


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    """The answer files, the roster, and all that `read_classroom` may need to be told."""
    parser.add_argument(
        "answers",
        nargs="+",
        type=Path,
        metavar="ANSWERS",
        help="exports, workbooks or tidy tables, such as quizzes/*.csv",
    )
    parser.add_argument("--roster", type=Path, metavar="FILE", help="a class list, or OneRoster")
    add_file_options(parser)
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
        help="read only this class from the roster; others who answered are still kept",
    )
    add("--group-by", metavar="HEADER", help="the roster's column of groups, such as School")
    add("--same", action="append", metavar="NAME=ID", help="say who a file's student is")
    add("--near-matches", choices=["accept", "separate"], help="decide all other near matches")


def add_file_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("what a file may not say (most can be repeated)")
    add = group.add_argument
    add("--name", metavar="QUIZ", help="what to call the quiz in a single file")
    add("--date", action="append", metavar="[QUIZ=]DATE", help="when a quiz was taken")
    order = group.add_mutually_exclusive_group().add_argument
    order("--day-first", action="store_const", const=True, help="03/04/2026 is 3 April")
    order("--month-first", action="store_const", const=False, dest="day_first", help="or 4 March")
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
    add(
        "--students-in",
        choices=["rows", "columns"],
        help="whether each student has a row or a column, where a table could be either way up",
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
    add(
        "--several-days",
        choices=["retakes", "quizzes"],
        help="a student's answers on different days, where no column names the quiz",
    )
    for flag, choices, about in (
        ("--same-name", "[NAME=]different|retake", "one name twice on a quiz"),
        ("--zero-students", "[STUDENT=]wrong|absent", "a student with only zeros (default: wrong)"),
        ("--zero-questions", "[QUESTION=]wrong|unmarked", "a question likewise (default: wrong)"),
    ):
        add(flag, action="append", metavar=choices, help=about)


def read_classroom(args: argparse.Namespace, skills: "Path | str | pd.DataFrame") -> "Classroom":
    from mldcm_core.importers import read

    return read(
        args.answers,
        skills,
        args.roster,
        hours=getattr(args, "hours", None),
        credit=args.credit,
        set_aside=args.set_aside,
        ignore=args.ignore,
        classes=args.roster_class,
        group_by=args.group_by,
        same=_pairs(args.same or [], "--same"),
        near_matches=args.near_matches,
        **vars(file_options(args)),
    )


def file_options(args: argparse.Namespace) -> "Options":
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
