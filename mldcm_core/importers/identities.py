"""Telling a file's students apart before they are matched to anyone."""

import numpy as np
import pandas as pd

from mldcm_core.data.problems import FILE, ROW, quoted
from mldcm_core.data.text import combine, folded, from_codes, labels_of, masked, relabel, words
from mldcm_core.importers.layouts.extract import Extract
from mldcm_core.importers.options import Interview


def distinguish(answers: pd.DataFrame, kind: Extract, interview: Interview) -> pd.DataFrame:
    """Give each student one label, and no two the same."""
    answers = answers.copy(deep=False)
    if not kind.generic:
        _label_apart(answers, (answers["student"] == "").to_numpy(), "Unnamed")
    if "name" in answers:
        _one_name_an_id(answers, kind, interview)
    _namesakes(answers, kind, interview)
    return answers


def agree(name: str, other: str) -> bool:
    """Whether two names could be one person's: they share a word, or the start of one."""
    mine, theirs = ({word[:3] for word in words(text).split()} for text in (name, other))
    return not (mine and theirs) or bool(mine & theirs)


def is_name(label: str, name: str) -> bool:
    """Whether a student's label is only a name, rather than an ID or an e-mail address."""
    if name and name != label:
        return f"{folded(label)} (".startswith(f"{folded(name)} (")
    return "@" not in label and not any(map(str.isdigit, label))


def _relabel_rows(answers: pd.DataFrame, rows: np.ndarray, by: list[str], form: str) -> None:
    number, first = combine(*(answers.loc[rows, name] for name in by))
    labels = labels_of(answers["student"])
    codes = answers["student"].array.codes.astype(np.int64)
    codes[rows] = number + len(labels)
    values = answers.loc[rows, by].iloc[first].itertuples(index=False)
    answers["student"] = from_codes(codes, [*labels, *(form.format(*row) for row in values)])


def _label_apart(answers: pd.DataFrame, rows: np.ndarray, stem: str = "{0}") -> None:
    """Make each of these rows of the file a student of its own."""
    if rows.any():
        _relabel_rows(answers, rows, ["student", "assessment", ROW], stem + " ({1}, row {2})")
        if "attempt" in answers:
            answers["attempt"] = masked(answers["attempt"], rows, "1")


def _one_name_an_id(answers: pd.DataFrame, kind: Extract, interview: Interview) -> None:
    """An ID with two quite different names was mistyped by one of them."""
    pair, first = combine(answers["student"], answers["name"])
    people = answers[["student", "name"]].iloc[first].astype("str").reset_index(drop=True)
    people = people[(people["name"] != "") & (people["student"] != "")]
    people = people[people["student"].duplicated(keep=False)]
    usual = people.groupby("student")["name"].transform("first")
    odd = [not agree(*names) for names in zip(people["name"], usual, strict=True)]
    if not any(odd):
        return
    ids = people.loc[odd, "student"]
    rows = np.isin(pair, people.index[people["student"].isin(ids)])
    if kind.generic:
        what, remedy = "Two different names share an ID: {}.", "Correct the ID or the name."
        interview.findings.flag(answers, np.isin(pair, ids.index), what, remedy, "student")
    else:
        _relabel_rows(answers, rows, ["student", "name"], "{0} ({1})")
        interview.findings.notes.append(f"Kept apart the different names with ID {quoted(ids)}.")


def _namesakes(answers: pd.DataFrame, kind: Extract, interview: Interview) -> None:
    """Where names alone identify students, one name met twice may be two students."""
    _, first = combine(answers["student"])
    names = answers["name"].iloc[first] if "name" in answers else [""] * len(first)
    people = zip(answers["student"].iloc[first], names, strict=True)
    named = {label for label, name in people if label and is_name(label, name)}
    if not named:
        return
    if kind.one_row_each:
        spelling = {folded(label): label for label in sorted(named, reverse=True)}
        answers["student"] = relabel(
            answers["student"], lambda label: spelling[folded(label)] if label in named else label
        )
    if "class" in answers:
        _, first = combine(answers["student"], answers["assessment"], answers["class"])
        seats = answers.iloc[first]
        seats = seats[seats["student"].isin(named) & (seats["class"] != "")]
        twins = seats.loc[seats.duplicated(["student", "assessment"]), "student"]
        if (rows := answers["student"].isin(twins).to_numpy()).any():
            _keep_name(answers, rows)
            _relabel_rows(answers, rows, ["student", "class"], "{0} ({1})")
    if kind.one_row_each and not interview.awaits("several_days"):
        _ask_about_repeats(answers, named, interview)


def _keep_name(answers: pd.DataFrame, rows: np.ndarray) -> None:
    if "name" not in answers:
        answers["name"] = masked(answers["student"], ~rows)


def _ask_about_repeats(answers: pd.DataFrame, named: set[str], interview: Interview) -> None:
    line, first = combine(answers[FILE], answers[ROW])
    lines = answers.iloc[first].reset_index(drop=True)
    again = lines["student"].isin(named) & lines.duplicated(["student", "assessment"], keep=False)
    if not again.any():
        return
    names = lines.loc[again, "student"].unique().tolist()
    text = "A name appears twice on one quiz. Is it two students, or one who took it again?"
    choices = {"retake": "One student, who took it again", "different": "Two different students"}
    subjects = {name: (name,) for name in names}
    replies = interview.choose("same_name", text, choices, required=True, subjects=subjects)
    apart = [name for name, reply in zip(names, replies, strict=True) if reply == "different"]
    if "attempt" in answers:
        tied = again & lines.duplicated(["student", "assessment", "attempt"], keep=False)
        order = lines.groupby(["student", "assessment"]).cumcount() + 1
        for attempt in order[tied].unique():
            rows = (tied & (order == attempt)).to_numpy()[line]
            answers["attempt"] = masked(answers["attempt"], rows, str(attempt))
    if apart:
        rows = (again & lines["student"].isin(apart)).to_numpy()[line]
        _keep_name(answers, rows)
        _label_apart(answers, rows)
