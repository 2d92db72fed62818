"""Putting a file's scores into a gradebook, so that nothing counts twice and nothing is lost."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from mldcm_core import importers
from mldcm_core.data import scoring, sittings
from mldcm_core.data.text import folded, uncopied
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
    maxima = scoring.known_maxima(reading.answers)
    answers = table[[*_COLUMNS, when]].assign(max_score=np.nan_to_num(maxima, nan=1.0))
    given = answers.assign(attempt=answers["attempt"].astype(float), time=answers[when])
    answers["attempt"] = sittings.attempts(given)
    book = students.enrol(_remembering(book, confirmed), roster, overrule=False)
    wording = reading.questions.loc[reading.questions["text"] != "", ["question", "text"]]
    return Arrival(book, answers, wording, tuple(_overlaps(book, answers)))


def _overlaps(book: Gradebook, answers: pd.DataFrame) -> list[Overlap]:
    if book.answers.empty:
        return []
    known = {str(name): rows for name, rows in book.answers.groupby("assessment")}
    hashes = {name: sittings.score_hashes(rows) for name, rows in known.items()}
    spelling = {folded(name): name for name in known}
    arriving, found = set(map(folded, answers["assessment"].unique())), []
    for quiz, rows in answers.groupby("assessment", sort=False):
        scores, original = sittings.score_hashes(rows), uncopied(quiz)
        name = spelling.get(folded(quiz))
        # One student may well score the same on two quizzes in a day.
        if name is None and rows.loc[rows["score"].notna(), "student"].nunique() > 1:
            name = next((n for n in known if np.array_equal(scores, hashes[n])), None)
        guessed = name is None and original not in arriving
        if (name := spelling.get(original) if guessed else name) is None:
            continue
        first_days = (
            part[part["score"].notna()].groupby("student")[book.when].min()
            for part in (rows, known[name])
        )
        new, old = next(first_days).align(next(first_days), join="inner")
        if guessed and not (new == old).any():
            continue
        other_items = set(rows["item"].unique()) != set(known[name]["item"].unique())
        identical = bool(np.isin(scores, hashes[name]).all())
        unclear = guessed or other_items or bool((new != old).any())
        found.append(Overlap(quiz, name, identical, len(new), unclear))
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
        old, new = _merged(old, new, overlap.known_as, how, book.when)
    if new.empty:
        return book
    wording = pd.concat([book.wording, wording]).drop_duplicates("question", keep="last")
    answers = pd.concat([old, new]) if len(old) else new
    return tagging.tag_from_plan(quizzes.with_answers(replace(book, wording=wording), answers))


def _merged(
    old: pd.DataFrame, new: pd.DataFrame, quiz: str, how: Merge, when: str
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
    # A file that corrects one of a student's days leaves their other days, such as a retake.
    days = pd.MultiIndex.from_frame(new.loc[comes & new["score"].notna(), ["student", when]])
    scored = was & old["score"].notna()
    that_day = pd.MultiIndex.from_frame(old[["student", when]]).isin(days)
    stays = scored & ~that_day & old["student"].isin(old.loc[scored & that_day, "student"])
    if not stays.any():
        return old[~gives_way], new[kept]
    both = pd.concat([old[~gives_way | stays], new[kept]], keys=["old", "new"])
    mixed = (both["assessment"] == quiz) & both["student"].isin(old.loc[stays, "student"])
    order = both[mixed].groupby(["student", when, "attempt"], dropna=False).ngroup()
    both.loc[mixed, "attempt"] = order.groupby(both["student"]).rank("dense").astype(np.int64)
    return both.loc["old"], both.loc["new"]
