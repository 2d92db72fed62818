"""Asking for what a file leaves out, and applying the replies to its typed answers."""

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mldcm_core.data import scoring
from mldcm_core.data.classroom import EPOCH
from mldcm_core.data.dates import read_dates
from mldcm_core.data.numbers import number
from mldcm_core.data.problems import FILE, ROW, quoted
from mldcm_core.data.questions import question_name
from mldcm_core.data.text import combine
from mldcm_core.errors import InputError, Problem
from mldcm_core.importers.files import TURNED
from mldcm_core.importers.layouts.extract import Extract
from mldcm_core.importers.options import Interview, Query

_FEWEST_ZEROS = 3
"""Fewer zeros than this are no sign of an absence or of an unmarked question."""
_MOST_SUBJECTS = 40
"""Past this many, one reply stands for all."""


def day_order(raw: pd.DataFrame, interview: Interview) -> bool | None:
    """Whether the day comes first, asked only where the dates could be read either way."""
    if "date" not in raw:
        return interview.options.day_first
    examples = pd.Series(raw["date"].unique())
    dates = read_dates(examples)
    if not dates.ambiguous.any():
        # The dates show their own order, which a reply meant for another file must not override.
        return None if dates.order_shown else interview.options.day_first
    example = examples[dates.ambiguous].head(1)
    readings = {order: _date(example.iloc[0], order) for order in (False, True)}
    choices = {order: f"{date.day} {date:%B %Y}" for order, date in readings.items() if date}
    text = f"Is {quoted(example)} {' or '.join(choices.values())}?"
    return interview.choose("day_first", text, choices, required=True)[0]


def _date(value: object, day_first: bool | None = None) -> dt.date | None:
    dates = read_dates(pd.Series([str(value)]), day_first)
    if dates.ambiguous[0] or np.isnan(dates.day[0]):
        return None
    return EPOCH.date() + dt.timedelta(int(dates.day[0]))


def dates(
    answers: pd.DataFrame, kind: Extract, hints: Mapping[str, str], interview: Interview
) -> None:
    """Ask when each assessment was taken, where it has no date or a doubtful one."""
    if "date" not in answers:
        return
    undated = answers["date"].isna().to_numpy()
    missing = interview.findings.unreported(answers, undated & answers["score"].notna())
    if interview.awaits("day_first") or not (missing.any() or kind.doubtful_date):
        return
    lacking = answers.loc[missing, "assessment"].unique().tolist()
    quizzes = answers["assessment"].unique().tolist() if kind.doubtful_date else lacking
    suggested, waiting = {}, []
    for quiz in quizzes:
        rows = (answers["assessment"] == quiz).to_numpy()
        usual = answers.loc[rows, "date"].median()
        hint = _date_in(hints.get(quiz, quiz)) if pd.isna(usual) else usual.date()
        suggested[quiz] = hint
        file = str(answers.loc[rows, FILE].iloc[0]).removesuffix(TURNED)
        reply = interview.reply("date", quiz, file)
        if reply is None:
            waiting.append(quiz)
        elif date := _date(reply, interview.options.day_first):
            answers.loc[rows & (undated | (quiz not in lacking)), "date"] = pd.Timestamp(date)
        else:
            what = f"The date {quoted([reply])} can't be read."
            raise InputError([Problem(what, "Write it like 2026-10-05.")])
    needed = [quiz for quiz in waiting if quiz in lacking]
    why = "There is no date" if lacking else kind.doubtful_date
    query = Query(
        "date",
        "date",
        f"{why}. When was it taken?",
        bool(lacking),
        not (needed if lacking else waiting),
        {quiz: quiz for quiz in quizzes},
        suggested={quiz: date for quiz, date in suggested.items() if date},
        waiting=tuple(needed or waiting),
    )
    interview.queries.append(query)
    if waiting and not lacking:
        interview.findings.notes.append(f"{why}, which is taken as the day that it was sat.")


def _date_in(text: str) -> dt.date | None:
    """A date inside a title or a file's name."""
    pattern = r"\d{1,4}[-./]\d\d?[-./]\d{2,4}|\d\d? \w{3,9} \d{4}|\w{3,9} \d\d?, \d{4}"
    return next(filter(None, map(_date, re.findall(pattern, text))), None)


def maxima(answers: pd.DataFrame, kind: Extract, interview: Interview) -> None:
    """Ask what each question is out of, unless the file says or its scores are all 0 to 1."""
    unknown = answers["max_score"].isna().to_numpy()
    given = interview.options.max_score
    if not unknown.any() or not (kind.lacks_maximum or given or answers["score"].max() > 1):
        return
    open_rows = unknown if kind.lacks_maximum else np.isnan(scoring.known_maxima(answers))
    question, first = combine(answers["question"])
    highest = answers["score"].groupby(question).max().to_numpy()
    needed = (np.bincount(question, open_rows) > 0) & (highest > 0)
    alone = answers["assessment"].nunique() == 1
    replies = np.full(len(first), np.nan)
    subjects, suggested, waiting = {}, {}, []
    for position, row in enumerate(answers.iloc[first].to_dict("records")):
        names = (row["question"], question_name(row["assessment"], row["item"]), row["item"])
        reply = interview.reply("max_score", *names, or_general=needed[position])
        if reply is not None:
            replies[position] = highest[position] if reply == "highest" else _points(reply)
        if needed[position]:
            subjects[names[0]] = _label(row, alone)
            suggested[names[0]] = float(highest[position])
            if reply is None:
                waiting.append(row["item"] if alone else names[0])
    answers["max_score"] = np.where(unknown, replies[question], answers["max_score"])
    if subjects:
        text = "The file does not say how many points each question is worth. What is it out of?"
        query = Query(
            "max_score", "number", text, True, not waiting, subjects, {}, suggested, tuple(waiting)
        )
        interview.queries.append(query)
        if kind.generic:
            above_one = open_rows & (answers["score"] > 1)
            interview.point_at(answers.loc[above_one, ROW].unique().tolist())


def _points(reply: object) -> float:
    if not (points := number(str(reply))) >= 0:
        what = f"A maximum can't be {quoted([reply])}."
        raise InputError([Problem(what, 'Give a number of points, or "highest".')])
    return points


def _label(row: Mapping, alone: bool) -> str:
    name = row["item"] if alone else row["question"]
    text = " ".join(row.get("text", "").split())
    return f"{name}: {text}" if text and text not in name else name


def odd_scores(answers: pd.DataFrame, kind: Extract, interview: Interview) -> None:
    """Extra credit and penalties are a tool's rule, but in a typed table may be slips."""
    score = answers["score"].to_numpy()
    odd = scoring.out_of_range(score, answers["max_score"].to_numpy())
    if not odd.any():
        return
    text = (
        f"Some scores are below zero or above the question's maximum "
        f"({quoted(f'{value:g}' for value in np.unique(score[odd]))}). How should they count?"
    )
    choices = {"count": "Below zero is wrong, above the maximum right", "unobserved": "No score"}
    reply = interview.choose("out_of_range", text, choices, required=kind.generic)
    interview.point_at(answers.loc[odd, ROW].unique().tolist())
    if reply == ["unobserved"]:
        answers["score"] = np.where(odd, np.nan, score)


def zeros(answers: pd.DataFrame, interview: Interview) -> None:
    """A student with nothing right may have been absent, and such a question not yet marked."""
    alone = answers["assessment"].nunique() == 1
    paper = _all_zero(answers, ["student", "assessment", "attempt"])
    if paper.size:
        subjects = [
            (row["student"], row.get("name") or row["student"], row["assessment"])
            for row in answers.iloc[paper.first].to_dict("records")
        ]
        named = [
            (who, name) if alone else (f"{who} on {quiz}", f"{name} on {quiz}", who)
            for who, name, quiz in subjects
        ]
        text = "Some students scored zero on every question. Did they sit the quiz?"
        choices = {"wrong": "Sat it, and the zeros count", "absent": "Absent"}
        _unobserve(answers, paper, named, interview, "zero_students", text, choices)
    question = _all_zero(answers, ["assessment", "item"])
    if question.size:
        named = [
            (question_name(row["assessment"], row["item"]), _label(row, alone), row["item"])
            for row in answers.iloc[question.first].to_dict("records")
        ]
        text = "Nobody scored on some questions. Have they been marked?"
        choices = {"wrong": "Marked, and the zeros count", "unmarked": "Not marked yet"}
        _unobserve(answers, question, named, interview, "zero_questions", text, choices)


@dataclass(frozen=True)
class _Groups:
    """Some groups of rows, out of all that a grouping makes."""

    of_row: np.ndarray
    chosen: np.ndarray
    first: np.ndarray

    @property
    def size(self) -> int:
        return len(self.chosen)


def _all_zero(answers: pd.DataFrame, by: list[str]) -> _Groups:
    group, first = combine(*(answers[name] for name in by))
    score = answers["score"].to_numpy()
    zeros = np.bincount(group[score == 0], minlength=len(first))
    others = np.bincount(group[score > 0], minlength=len(first))
    chosen = np.flatnonzero((zeros >= _FEWEST_ZEROS) & (others == 0))
    return _Groups(group, chosen, first[chosen])


def _unobserve(
    answers: pd.DataFrame,
    groups: _Groups,
    names: Sequence[tuple[str, ...]],
    interview: Interview,
    option: str,
    text: str,
    choices: Mapping[str, str],
) -> None:
    if groups.size > _MOST_SUBJECTS and not isinstance(getattr(interview.options, option), Mapping):
        text = text.replace(".", f" ({groups.size:,} cases).", 1)
        replies = interview.choose(option, text, choices, required=False) * groups.size
    else:
        subjects = {subject: others for subject, *others in names}
        given = interview.choose(option, text, choices, required=False, subjects=subjects)
        by_subject = dict(zip(subjects, given, strict=True))
        replies = [by_subject[name[0]] for name in names]
    if dropped := [g for g, reply in zip(groups.chosen, replies, strict=True) if reply != "wrong"]:
        answers["score"] = answers["score"].mask(np.isin(groups.of_row, dropped))
