"""Putting a file's scores into a gradebook, so that nothing counts twice and nothing is lost."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from mldcm_core import importers
from mldcm_core.data import sittings
from mldcm_core.data.text import folded
from mldcm_core.store import quizzes, students, tagging
from mldcm_core.store.gradebook import Gradebook, refusal, unused

Merge = Literal["update", "retake", "replace"]
"""How a quiz joins one of the same name: its students' earlier scores give way, or stay as an
earlier attempt, or everyone's earlier scores give way."""

_COLUMNS = ["student", "assessment", "item", "question", "attempt", "score", "max_score"]


@dataclass(frozen=True)
class Overlap:
    """A quiz in the file that the class already has."""

    quiz: str
    known_as: str
    identical: bool
    """Every score in the file is in the class already."""
    students: int = 0
    """How many have scores in both."""
    unclear: bool = False
    """The days or the questions differ, so it could be a correction, a retake or another quiz."""


@dataclass(frozen=True, eq=False)
class Arrival:
    """A file's scores under roster IDs, and the gradebook that knows their students."""

    book: Gradebook
    answers: pd.DataFrame
    wording: pd.DataFrame
    overlaps: tuple[Overlap, ...]


def matches(
    book: Gradebook, listed: pd.DataFrame, confirmed: Mapping[str, str]
) -> list[importers.Match]:
    remembered = dict(book.matches.to_numpy()) | dict(confirmed)
    return importers.match_students(listed, book.roster, remembered)


def add_roster(book: Gradebook, listed: pd.DataFrame, confirmed: Mapping[str, str]) -> Gradebook:
    """A student who is known already keeps their ID, and answers to the roster's as well."""
    found = {m.label: m.student or m.label for m in matches(book, listed, confirmed)}
    book = _remembering(book, {label: id_ for label, id_ in found.items() if label != id_})
    return students.enrol(book, listed.assign(student=listed["student"].map(found)), overrule=True)


def new_id(book: Gradebook, match: importers.Match) -> str:
    """An ID for someone new: their label, unless another student has that."""
    return unused(match.label, set(book.roster["student"]))


def _remembering(book: Gradebook, confirmed: Mapping[str, str]) -> Gradebook:
    """A label that could be someone else's in the next file is asked about again."""
    if not confirmed:
        return book
    ids, names = set(book.roster["student"]), book.roster["name"].map(folded)
    namesakes = set(names[names.duplicated()])
    lasting = {
        label: student
        for label, student in confirmed.items()
        if (label == student or label not in ids)
        and folded(label) not in namesakes
        and ", row " not in label
    }
    return students.remember(book, lasting)


def arrive(book: Gradebook, reading: importers.Reading, confirmed: Mapping[str, str]) -> Arrival:
    """`confirmed` gives the roster ID for each of the file's students who was in doubt."""
    found = matches(book, reading.students, confirmed)
    table, roster = importers.apply_matches(reading, found, book.roster)
    when = "time" if "time" in table else "date"
    if len(book.answers) and when != book.when:
        what = f"This file gives a {when} for each quiz, and the class's others a {book.when}."
        raise refusal(what, f"Give it a {book.when} column, or add it to a new class.")
    answers = table[[*_COLUMNS, when]].assign(max_score=table["max_score"].fillna(1.0))
    given = answers.assign(attempt=answers["attempt"].astype(float), time=answers[when])
    answers["attempt"] = sittings.attempts(given)
    book = students.enrol(_remembering(book, confirmed), roster, overrule=False)
    wording = reading.questions.loc[reading.questions["text"] != "", ["question", "text"]]
    return Arrival(book, answers, wording, tuple(_overlaps(book, answers)))


def _scores(answers: pd.DataFrame, when: str) -> np.ndarray:
    """A hash of each scored row, whatever its quiz is called."""
    scored = answers.loc[answers["score"].notna(), ["student", "item", "score", "max_score", when]]
    if when == "date":
        scored["date"] = scored["date"].dt.as_unit("s")
    return pd.util.hash_pandas_object(scored, index=False).to_numpy()


def _overlaps(book: Gradebook, answers: pd.DataFrame) -> list[Overlap]:
    if book.answers.empty:
        return []
    when, found = book.when, []
    known = {str(name): rows for name, rows in book.answers.groupby("assessment")}
    hashes = {name: np.sort(_scores(rows, when)) for name, rows in known.items()}
    spelling = {folded(name): name for name in known}
    for quiz, rows in answers.groupby("assessment", sort=False):
        scores = np.sort(_scores(rows, when))
        if (name := spelling.get(folded(quiz))) is None:
            copies = (name for name in known if np.array_equal(scores, hashes[name]))
            if len(scores) and (name := next(copies, None)):
                found.append(Overlap(quiz, name, identical=True))
            continue
        days = [
            part[part["score"].notna()].groupby("student")[when].min()
            for part in (rows, known[name])
        ]
        new, old = days[0].align(days[1], join="inner")
        identical = bool(np.isin(scores, hashes[name]).all())
        unclear = (new != old).any() or set(rows["item"].unique()) != set(
            known[name]["item"].unique()
        )
        found.append(Overlap(quiz, name, identical, len(new), bool(unclear)))
    return found


def add(arrival: Arrival, merges: Mapping[str, Merge]) -> Gradebook:
    """The gradebook with the file's scores. `merges` is by quiz, and "update" where not given."""
    book, new, wording = arrival.book, arrival.answers, arrival.wording
    old = book.answers
    for overlap in arrival.overlaps:
        how = merges.get(overlap.quiz, "update")
        if overlap.identical and how != "replace":
            new = new[new["assessment"] != overlap.quiz]
            continue
        new, names = quizzes.renamed_answers(new, overlap.quiz, overlap.known_as)
        wording = wording.replace({"question": names})
        old, new = _merged(old, new, overlap.known_as, how)
    if new.empty:
        return book
    wording = pd.concat([book.wording, wording]).drop_duplicates("question", keep="last")
    answers = pd.concat([old, new]) if len(old) else new
    return tagging.tag_from_plan(quizzes.with_answers(replace(book, wording=wording), answers))


def _merged(
    old: pd.DataFrame, new: pd.DataFrame, quiz: str, how: Merge
) -> tuple[pd.DataFrame, pd.DataFrame]:
    was, comes = old["assessment"] == quiz, new["assessment"] == quiz
    if how == "replace":
        return old[~was], new
    # Someone listed in the file with no scores keeps those they had.
    sat = new.loc[comes & new["score"].notna(), "student"].unique()
    listed = old.loc[was, "student"].unique()
    kept = ~comes | new["student"].isin(sat) | ~new["student"].isin(listed)
    gives_way = was & old["student"].isin(sat)
    if how == "retake":
        tries = old[was & old["score"].notna()].groupby("student")["attempt"].max()
        earlier = new["student"].map(tries).where(comes).fillna(0).astype(np.int64)
        new = new.assign(attempt=new["attempt"] + earlier)
        gives_way &= ~old["student"].isin(tries.index)
    return old[~gives_way], new[kept]
