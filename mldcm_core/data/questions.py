"""Which answers are to one question, and which skills that question needs."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import compress

import pandas as pd

from mldcm_core.data.limits import MAX_CONNECTED_SKILLS, MAX_SKILLS_ON_QUESTION
from mldcm_core.data.problems import FILE, ROW, Findings, quoted
from mldcm_core.data.skill_map import CALIBRATION, IGNORE
from mldcm_core.data.text import either, folded

LINKED = " ↔ "
"""Joins the names of linked questions, so that a list of question names carries its links."""


def question_name(assessment: str, item: str) -> str:
    """The name of a question that belongs to one assessment."""
    return f"{assessment}: {item}"


@dataclass
class Entry:
    """What the skill map says of one question."""

    item: str
    link: str
    skills: set[str] = field(default_factory=set)
    rows: list[int] = field(default_factory=list)


class SkillIndex:
    """The skill map, ready for looking questions up whatever their case and spacing."""

    def __init__(self, rows: pd.DataFrame) -> None:
        self._entries: dict[tuple[str, str], Entry] = {}
        self._loose: dict[tuple[str, str], Entry] = {}
        columns = (rows[name].tolist() for name in ("assessment", "item", "link", "skill"))
        for position, (assessment, item, link, skill) in enumerate(zip(*columns, strict=True)):
            for member in item.split(LINKED):
                fresh = Entry(item, item if LINKED in item else "")
                entry = self._entries.setdefault((folded(assessment), member), fresh)
                self._loose.setdefault((folded(assessment), folded(member)), entry)
                entry.link = entry.link or link
                entry.skills |= {skill} - {""}
                entry.rows.append(position)

    def find(self, assessment: str, item: str, question: str) -> Entry | None:
        """The most particular entry: for this assessment's question, else for the item anywhere."""
        own = question.split(LINKED)[0] if question != item else ""
        names = filter(None, (own, question_name(assessment, item), item))
        for scope, name in ((folded(assessment), item), *(("", name) for name in names)):
            if entry := self._entries.get((scope, name)) or self._loose.get((scope, folded(name))):
                return entry
        return None


def identify(
    asked: pd.DataFrame, rows: pd.DataFrame, ignore: Collection[str], findings: Findings
) -> pd.DataFrame:
    """`asked`, one row an assessment and item, with each one's `question` and set of `skills`.

    `asked["question"]` is the name that its file gives it, or "" where the item is the name.
    Ignored questions get the skill IGNORE alone.
    """
    index = SkillIndex(rows)
    pairs = list(zip(asked["assessment"], asked["item"], strict=True))
    found = [index.find(*pair, name) for pair, name in zip(pairs, asked["question"], strict=True)]
    findings.flag(
        asked.assign(called=either(asked["question"], asked["item"])),
        [
            entry is None and bool(item) and not {item, question_name(quiz, item)} & set(ignore)
            for entry, (quiz, item) in zip(found, pairs, strict=True)
        ],
        *_missing_from(rows, asked),
        "called",
    )
    entries = [entry or Entry(item, "") for entry, (_, item) in zip(found, pairs, strict=True)]
    _note_shared_tags(asked, found, findings)
    names = _names(pairs, asked["question"].tolist(), entries, findings)
    skills = [
        frozenset({IGNORE})
        if IGNORE in entry.skills or {name, pair[1], question_name(*pair)} & set(ignore)
        else frozenset(entry.skills)
        for entry, name, pair in zip(entries, names, pairs, strict=True)
    ]
    bare = [row for entry, s in zip(entries, skills, strict=True) if not s for row in entry.rows]
    findings.flag(
        rows,
        rows.index.isin(bare),
        "There is no skill for {}.",
        f"Tag each question with at least one skill, or with {IGNORE} to leave it out.",
        "item",
    )
    result = asked[["assessment", "item", FILE, ROW]].assign(question=names, skills=skills)
    used = result[[bool(s) and IGNORE not in s for s in skills]]
    findings.flag(
        used,
        used.groupby("question")["skills"].transform("nunique") > 1,
        "Linked questions are tagged with different skills: {}.",
        "Give them the same skills, or unlink them.",
        "question",
    )
    return result


def _missing_from(rows: pd.DataFrame, asked: pd.DataFrame) -> tuple[str, str]:
    """What to say of questions that the map lacks. Often only their quiz's name differs."""
    if (rows[FILE] == CALIBRATION).all():
        what, remedy = "The calibration does not have {}.", "Leave them out, or fit afresh."
        quizzes = rows["item"].str.extract(r"(.+?): ")[0].dropna().unique()
    else:
        what = "The skill map does not have {}."
        remedy = f"Add each question to the map with its skills, or with {IGNORE} to leave it out."
        quizzes = rows.loc[rows["assessment"] != "", "assessment"].unique()
    if len(quizzes) and set(map(folded, asked["assessment"])) - set(map(folded, quizzes)):
        remedy += f" Or name the quiz, by its file or sheet, as one of {quoted(quizzes, 12)}."
    return what, remedy


def _note_shared_tags(asked: pd.DataFrame, found: list[Entry | None], findings: Findings) -> None:
    """A bare "Q1" in the map tags Q1 on every quiz, which is right only for parallel quizzes."""
    served = defaultdict(set)
    for entry, item, question in zip(found, asked["item"], asked["question"], strict=True):
        if entry and question not in ("", item) and not entry.link:
            served[id(entry), item].add(question)
    if shared := [item for (_, item), questions in served.items() if len(questions) > 1]:
        findings.notes.append(
            f"The skill map gives {quoted(shared)} the same skills on every quiz. "
            "If the quizzes differ, add an assessment column to it."
        )


def _names(
    pairs: list[tuple[str, str]], given: list[str], entries: list[Entry], findings: Findings
) -> list[str]:
    shared = [name in ("", item) for name, (_, item) in zip(given, pairs, strict=True)]
    retagged = retagged_items(compress(entries, shared))
    if retagged:
        findings.notes.append(
            f"The skill map tags {quoted(retagged)} differently on different assessments, so there "
            "each is a question of its own. Any other item is one question wherever it appears."
        )
    names = []
    for (assessment, item), name, entry in zip(pairs, given, entries, strict=True):
        own = question_name(assessment, item)
        if folded(entry.item) == folded(own):
            names.append(entry.item)
        elif name not in ("", item):
            names.append(name)
        elif entry.item in retagged:
            names.append(own)
        else:
            names.append(item if LINKED in entry.item else entry.item)
    members = defaultdict(set)
    for name, entry in zip(names, entries, strict=True):
        members[folded(entry.link)].add(name)
    link_of = {name: e.link for name, e in zip(names, entries, strict=True) if e.link}
    return [
        name if not (link := link_of.get(name)) else link if LINKED in link
        else LINKED.join(sorted(members[folded(link)]))
        for name in names
    ]  # fmt: skip


def retagged_items(entries: Iterable[Entry]) -> list[str]:
    """Items whose skills or link change from one assessment to another."""
    versions = defaultdict(set)
    for entry in entries:
        if entry.skills and IGNORE not in entry.skills:
            versions[entry.item].add((frozenset(entry.skills), folded(entry.link)))
    return [item for item, tags in versions.items() if len(tags) > 1]


def past_limits(needs: Mapping[str, frozenset[str]]) -> str:
    """How one assessment's questions, with their skills, pass the limits; "" if they do not."""
    if crowded := [name for name, skills in needs.items() if len(skills) > MAX_SKILLS_ON_QUESTION]:
        return f"more than {MAX_SKILLS_ON_QUESTION} skills on {quoted(crowded)}"
    if (joined := max(map(len, _connected(needs.values())))) > MAX_CONNECTED_SKILLS:
        return (
            f"{joined} skills joined by questions that need several, "
            f"and the limit is {MAX_CONNECTED_SKILLS}"
        )
    return ""


def _connected(tag_sets: Iterable[frozenset[str]]) -> list[frozenset[str]]:
    """The groups of skills that questions on several skills join together."""
    groups: list[frozenset[str]] = []
    for skills in set(tag_sets):
        touching = [group for group in groups if group & skills]
        groups = [group for group in groups if not group & skills] + [skills.union(*touching)]
    return groups
