"""Edits to a gradebook's students."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from mldcm_core.data.problems import quoted
from mldcm_core.data.roster import first_details
from mldcm_core.importers.rosters import ROSTER_COLUMNS
from mldcm_core.results.names import distinct_names
from mldcm_core.store import overriding
from mldcm_core.store.erasing import rows_without
from mldcm_core.store.gradebook import Gradebook, refusal, text_table
from mldcm_core.store.quizzes import with_answers


def labels(book: Gradebook) -> dict[str, str]:
    """What to call each student, in name order, with the ID where a name is shared."""
    return distinct_names(book.roster).to_dict()


def enrol(book: Gradebook, listed: pd.DataFrame, overrule: bool) -> Gradebook:
    """Add these students. Their details fill gaps, and with `overrule` replace what is known."""
    tables = [book.roster, listed.reindex(columns=ROSTER_COLUMNS).astype("str")]
    order = pd.concat(tables)[["student"]]
    roster = first_details(pd.concat([order, *(tables[::-1] if overrule else tables)]))
    return book if roster.equals(book.roster) else replace(book, roster=roster)


def describe(book: Gradebook, details: Mapping[str, Mapping[str, str | None]]) -> Gradebook:
    """Change some students' name, e-mail, class or group."""
    roster = book.roster.copy()
    for student, cells in details.items():
        for column, value in cells.items():
            fallback = student if column == "name" else ""
            roster.loc[roster["student"] == student, column] = (value or "").strip() or fallback
    return replace(book, roster=roster)


def remember(book: Gradebook, matches: Mapping[str, str]) -> Gradebook:
    known = dict(book.matches.to_numpy()) | dict(matches)
    return replace(book, matches=text_table(["alias", "student"], known.items()))


def forget_match(book: Gradebook, alias: str) -> Gradebook:
    return replace(book, matches=book.matches[book.matches["alias"] != alias])


def merge(book: Gradebook, extra: str, student: str) -> Gradebook:
    """Count `extra`'s answers as `student`'s, now and in later files."""
    answers = book.answers
    pair = answers["student"].isin([extra, student])
    scored = answers[pair & answers["score"].notna()]
    takers = scored.groupby("assessment")["student"].nunique()
    if extra == student or (takers > 1).any():
        both = f"Both have scores on {quoted(takers.index[takers > 1])}."
        what = "Those are the same entry." if extra == student else both
        raise refusal(what, "Choose two entries for one student, with no quiz in common.")
    sat = answers["assessment"].map(scored.groupby("assessment")["student"].first())
    answers = answers[~(pair & sat.notna() & (sat != answers["student"]))]
    merged = replace(
        with_answers(book, answers.replace({"student": {extra: student}})),
        roster=rows_without(book.roster, [extra]),
        matches=book.matches.replace({"student": {extra: student}}),
        overrides=overriding.renamed(book, "student", {extra: student}),
        former_ids=text_table(
            ["former", "student"],
            [*book.former_ids.replace({"student": {extra: student}}).to_numpy(), (extra, student)],
        ),
    )
    details = book.roster[book.roster["student"] == extra].assign(student=student)
    return remember(enrol(merged, details, overrule=False), {extra: student})


def all_ids(book: Gradebook, student: str) -> set[str]:
    """Every ID under which earlier results may hold this student."""
    former = set(book.former_ids.loc[book.former_ids["student"] == student, "former"])
    return {student} | former - set(book.roster["student"])


def delete(book: Gradebook, student: str) -> Gradebook:
    return replace(
        with_answers(book, rows_without(book.answers, [student])),
        roster=rows_without(book.roster, [student]),
        matches=rows_without(book.matches, [student]),
        former_ids=rows_without(book.former_ids, [student]),
        overrides=rows_without(book.overrides, [student]),
    )
