"""Scoring what students answered against an answer key."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from mldcm_core.data.numbers import UNOBSERVED, number
from mldcm_core.data.problems import counted, quoted
from mldcm_core.data.questions import question_name
from mldcm_core.data.text import combine, constant, folded, masked, phrases, where
from mldcm_core.importers.options import Interview, Query

_NOT_SAT = frozenset(phrases("absent, abs, excused, exempt, n/a, #n/a, not shown"))
_SAME = {"true": "t", "false": "f", "yes": "y", "no": "n"}


def mark(answers: pd.DataFrame, interview: Interview, other_export: str) -> pd.DataFrame:
    """Give each response its score. A blank is wrong on a paper with any other answer."""
    if "unscored" not in answers:
        return answers
    unscored = (answers["unscored"] != "").to_numpy()
    key = answers["key"] if "key" in answers else constant("", answers.index)
    question, first = combine(answers["assessment"], answers["item"], key, answers["unscored"])
    asked = answers.iloc[first].assign(key=key.iloc[first])
    keys = _keys(asked, interview, other_export)
    pair, examples = combine(pd.Series(question), answers["response"])
    given = zip(question[examples], answers["response"].iloc[examples], strict=True)
    right = np.array([_matches(response, keys[q] or "") for q, response in given])[pair]
    blank = where(answers["response"], lambda cell: folded(cell) in UNOBSERVED) & ~right
    excused = where(answers["response"], lambda cell: folded(cell) in _NOT_SAT) & ~right
    sitting = [name for name in ("student", "assessment", "attempt", "date") if name in answers]
    paper, _ = combine(*(answers[name] for name in sitting))
    sat = np.bincount(paper, ~blank | (answers["score"] != "").to_numpy())[paper] > 0
    marked = unscored & sat & ~excused & np.array([bool(k) for k in keys])[question]
    score = masked(answers["score"], marked & right, "correct")
    answers = answers.assign(score=masked(score, marked & ~right, "incorrect"))
    keyless = np.array([k == "" for k in keys])[question] & unscored
    if keyless.any():
        items = quoted(answers.loc[keyless, "item"].unique())
        interview.findings.notes.append(f"Left out as having no right answer: {items}.")
    return answers[~keyless].drop(columns="unscored").reset_index(drop=True)


def _keys(asked: pd.DataFrame, interview: Interview, other_export: str) -> list[str | None]:
    """Each question's key: "" to leave it out, None while it is unknown."""
    keys: list[str | None] = [key or None for key in asked["key"]]
    needed = [i for i, unscored in enumerate(asked["unscored"]) if unscored and not keys[i]]
    if not needed:
        return keys
    pairs = list(zip(asked["assessment"], asked["item"], strict=True))
    given, text = interview.options.key, "These are students' answers, with no scores."
    if isinstance(given, Mapping):
        for i in needed:
            reply = interview.reply("key", question_name(*pairs[i]), pairs[i][1])
            keys[i] = None if reply is None else str(reply).strip()
    elif isinstance(given, Sequence) and len(given) == len(needed):
        for i, reply in zip(needed, given, strict=True):
            keys[i] = str(reply).strip()
    elif given is not None:
        text += f" The key has {counted(len(given), 'answer')} for {len(needed)} questions."
    alone = len({pairs[i][0] for i in needed}) == 1
    names = {i: question_name(*pairs[i]) for i in needed}
    subjects = {name: pairs[i][1] if alone else name for i, name in names.items()}
    waiting = tuple(subjects[name] for i, name in names.items() if keys[i] is None)
    text = " ".join(
        filter(None, [text, other_export, "What is the right answer to each question?"])
    )
    interview.queries.append(
        Query("key", "text", text, True, not waiting, subjects, waiting=waiting)
    )
    return keys


def _matches(response: str, key: str) -> bool:
    return bool(response) and _canonical(response) in map(_canonical, [key, *key.split("|")])


def _canonical(answer: str) -> object:
    """One form for 0.5 and .50, for "B, D" and "db", and for T and True."""
    text = folded(answer)
    if not np.isnan(value := number(text)):
        return value
    if re.fullmatch(r"[a-h]([,;] ?[a-h]| [a-h])+", text) or re.fullmatch(r"[A-E]{2,5}", answer):
        letters = re.findall("[a-h]", text)
        if len(set(letters)) == len(letters):
            return "".join(sorted(letters))
    return _SAME.get(text, text)
