"""A gradebook's assessments: listing, renaming, redating, correcting and removing them."""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from mldcm_core.data.problems import quoted
from mldcm_core.data.questions import question_name
from mldcm_core.data.text import folded
from mldcm_core.store.gradebook import Gradebook, refusal


def summary(book: Gradebook) -> pd.DataFrame:
    """`when, students, questions, untagged, average, set_aside` by assessment, earliest first."""
    answers = book.answers
    scored = answers[answers["score"].notna()]
    points = scored.groupby("assessment")[["score", "max_score"]].sum()
    table = pd.DataFrame(
        {
            "when": answers.groupby("assessment")[book.when].median(),
            "students": scored.groupby("assessment")["student"].nunique(),
            "questions": book.questions.groupby("assessment").size(),
            "untagged": book.untagged.groupby("assessment").size(),
            "average": points["score"] / points["max_score"],
        }
    )
    table = table.fillna({"students": 0, "untagged": 0}).astype({"students": int, "untagged": int})
    return table.assign(set_aside=table.index.isin(book.set_aside)).sort_values(
        "when", kind="stable"
    )


def worded(book: Gradebook, table: pd.DataFrame, columns: Iterable[str]) -> pd.DataFrame:
    """With the items in these columns as their quiz words them. Canvas's are only serial numbers.

    An item stays where there is no wording, and beside wording that its quiz uses twice.
    """
    asked = book.questions[book.questions["text"] != ""]
    twice = asked.duplicated(["assessment", "text"], keep=False)
    titles = asked["text"].mask(twice, asked["item"] + ": " + asked["text"])
    title_of = dict(zip(zip(asked["assessment"], asked["item"], strict=True), titles, strict=True))

    def titled(items: pd.Series) -> pd.Series:
        pairs = zip(table["assessment"], items, strict=True)
        return pd.Series([title_of.get(pair, pair[1]) for pair in pairs], table.index, "str")

    return table.assign(**{name: titled(table[name]) for name in columns}) if title_of else table


def with_answers(book: Gradebook, answers: pd.DataFrame) -> Gradebook:
    """The gradebook with these answers, and no memory of questions that are no longer asked."""
    asked = set(answers["question"].unique())
    links = book.links[book.links["question"].isin(asked)]
    return replace(
        book,
        answers=answers.reset_index(drop=True),
        wording=book.wording[book.wording["question"].isin(asked)],
        tags=book.tags[book.tags["question"].isin(asked)],
        links=links[links["link"].duplicated(keep=False)],
        ignored=book.ignored & asked,
        set_aside=book.set_aside & set(answers["assessment"].unique()),
    )


def remove(book: Gradebook, quiz: str) -> Gradebook:
    return with_answers(book, book.answers[book.answers["assessment"] != quiz])


def set_aside(book: Gradebook, quiz: str, aside: bool) -> Gradebook:
    return replace(book, set_aside=book.set_aside | {quiz} if aside else book.set_aside - {quiz})


def renamed_answers(answers: pd.DataFrame, quiz: str, name: str) -> tuple[pd.DataFrame, dict]:
    """The answers with the quiz renamed, and the new names of the questions named after it."""
    items = answers.loc[answers["assessment"] == quiz, "item"].unique()
    names = {question_name(quiz, item): question_name(name, item) for item in items}
    question = answers["question"].map(names).fillna(answers["question"]).astype("str")
    assessment = answers["assessment"].replace(quiz, name)
    return answers.assign(assessment=assessment, question=question), names


def rename(book: Gradebook, quiz: str, name: str) -> Gradebook:
    name = " ".join(name.split())
    others = {folded(other) for other in book.questions["assessment"] if other != quiz}
    if not name or folded(name) in others:
        what = f"Another quiz is called {quoted([name])}." if name else "A quiz needs a name."
        raise refusal(what, "Give this one a name of its own.")
    answers, names = renamed_answers(book.answers, quiz, name)
    return replace(
        book,
        answers=answers,
        wording=book.wording.replace({"question": names}),
        tags=book.tags.replace({"question": names}),
        links=book.links.replace(names),
        ignored=frozenset(names.get(question, question) for question in book.ignored),
        set_aside=frozenset(name if other == quiz else other for other in book.set_aside),
    )


def move(book: Gradebook, quiz: str, to: datetime.date | float) -> Gradebook:
    """Change the quiz's usual date. Make-ups and retakes keep their distance from it."""
    when = book.answers[book.when]
    rows = book.answers["assessment"] == quiz
    usual = when[rows].median()
    shift = pd.Timestamp(to) - usual.normalize() if book.when == "date" else to - usual
    return replace(book, answers=book.answers.assign(**{book.when: when.mask(rows, when + shift)}))


def maxima(book: Gradebook, quiz: str) -> pd.Series:
    """Each item's points, in the quiz's order."""
    answers = book.answers[book.answers["assessment"] == quiz]
    return answers.groupby("item", sort=False)["max_score"].max()


def set_maxima(book: Gradebook, quiz: str, points: Mapping[str, float | None]) -> Gradebook:
    if not all(value and value > 0 for value in points.values()):
        raise refusal("A question must be worth some points.", "Or leave it out, under Skills.")
    answers = book.answers
    given = answers["item"].map(points).where(answers["assessment"] == quiz).astype(float)
    return replace(book, answers=answers.assign(max_score=given.fillna(answers["max_score"])))


def score_grid(book: Gradebook, quiz: str) -> pd.DataFrame:
    """Points, a column an item, indexed by `student, name, when, attempt`.

    A student who missed the quiz has an empty row, for a make-up.
    """
    answers = book.answers[book.answers["assessment"] == quiz]
    key = ["student", "attempt"]
    grid = answers.groupby([*key, "item"])["score"].first().unstack("item")
    papers = answers.groupby(key)[book.when].min().rename("when").reset_index()
    papers = book.roster[["student", "name"]].merge(papers, how="left")
    papers = papers.fillna({"attempt": 1, "when": answers[book.when].median()})
    papers = papers.astype({"attempt": int}).sort_values(["name", *key], key=_casefolded)
    grid = grid.reindex(pd.MultiIndex.from_frame(papers[key]), columns=answers["item"].unique())
    return grid.set_axis(pd.MultiIndex.from_frame(papers[["student", "name", "when", "attempt"]]))


def _casefolded(column: pd.Series) -> pd.Series:
    return column.str.casefold() if column.name == "name" else column


def correct_paper(
    book: Gradebook,
    quiz: str,
    paper: tuple[str, str, object, int],
    scores: Mapping[str, float | None],
    moved_to: object = None,
) -> Gradebook:
    """Change some scores, or the date, on one row of `score_grid`. None is no score."""
    points = maxima(book, quiz)
    for item, score in scores.items():
        if score is not None and not 0 <= score <= points[item]:
            what = f"{quoted([item])} is out of {points[item]:g}, so {score:g} was not saved."
            raise refusal(what, "Give a score in that range, or change the question's points.")
    answers, (student, _, when, attempt) = book.answers.copy(), paper
    own = (answers["assessment"] == quiz) & (answers["student"] == student)
    own &= answers["attempt"] == attempt
    asked = book.questions[book.questions["assessment"] == quiz].drop_duplicates("item")
    fresh = asked[~asked["item"].isin(answers.loc[own, "item"])]
    if moved_to is not None:
        answers.loc[own, book.when] = when = moved_to
    answers.loc[own & answers[book.when].isna(), book.when] = when
    for item, score in scores.items():
        answers.loc[own & (answers["item"] == item), "score"] = np.nan if score is None else score
    added = fresh[["assessment", "item", "question"]].assign(
        student=student,
        attempt=attempt,
        score=fresh["item"].map(scores).astype(float),
        max_score=fresh["item"].map(points),
        **{book.when: when},
    )
    answers = pd.concat([answers, added.astype(answers.dtypes.to_dict())], ignore_index=True)
    return replace(book, answers=answers)
