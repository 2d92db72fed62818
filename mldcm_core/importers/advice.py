"""Help with tagging: questions that look like repeats, and skills that will be hard to judge."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import permutations
from typing import Literal

import pandas as pd

from mldcm_core.data.limits import MAX_SKILLS
from mldcm_core.data.problems import counted, quoted
from mldcm_core.data.questions import past_limits
from mldcm_core.data.skill_map import IGNORE
from mldcm_core.data.text import folded

ENOUGH_QUESTIONS = 3
"""With fewer, one lucky guess or slip decides a student's label."""

_NUMBERED = re.compile(r"(q|question|item|untitled question|problem)?\W*\d*\W*[a-z]?\W*")


@dataclass(frozen=True)
class Advice:
    kind: Literal["limit", "inseparable", "never alone", "few questions"]
    skills: tuple[str, ...]
    text: str


def suggest_links(questions: pd.DataFrame) -> list[tuple[str, ...]]:
    """Groups of questions on different assessments with the same wording, or the same Canvas ID.

    `questions` has `assessment, item, question, text`. A wording that one assessment uses twice,
    such as "Solve for x", says too little to suggest anything.
    """
    groups = defaultdict(list)
    for row in questions.drop_duplicates("question").to_dict("records"):
        wording = folded(row["text"])
        if not _NUMBERED.fullmatch(wording):
            groups[wording.replace(" ", "").rstrip(".?")].append(row)
        elif re.fullmatch(r"\d{5,}", row["item"]):
            groups[row["item"]].append(row)
    return [
        tuple(row["question"] for row in rows)
        for rows in groups.values()
        if 1 < len(rows) == len({row["assessment"] for row in rows})
    ]


def advise(tags: pd.DataFrame) -> list[Advice]:
    """What would make these `assessment, question, skill` tags serve better, the gravest first."""
    ignored = tags.loc[tags["skill"] == IGNORE, "question"]
    tags = tags[~tags["question"].isin(ignored) & (tags["skill"] != "")]
    questions: dict[str, set[tuple[str, str]]] = defaultdict(set)
    needs: dict[str, dict[str, frozenset[str]]] = defaultdict(dict)
    for quiz, question, skill in tags[["assessment", "question", "skill"]].itertuples(index=False):
        questions[skill].add((quiz, question))
        needs[quiz][question] = needs[quiz].get(question, frozenset()) | {skill}
    return [*_limits(needs, len(questions)), *_entangled(questions), *_thin(questions)]


def _limits(needs: dict[str, dict[str, frozenset[str]]], skills: int) -> list[Advice]:
    advice = [
        Advice("limit", (), f"{quoted([quiz])} has {why}. Use fewer tags, or it must be set aside.")
        for quiz, asked in needs.items()
        if (why := past_limits(asked))
    ]
    if skills > MAX_SKILLS:
        text = f"There are {skills} skills, and the limit is {MAX_SKILLS}. Merge related ones."
        advice.append(Advice("limit", (), text))
    return advice


def _entangled(questions: dict[str, set[tuple[str, str]]]) -> list[Advice]:
    twins = defaultdict(list)
    for skill, asked in questions.items():
        twins[frozenset(asked)].append(skill)
    advice = [
        Advice(
            "inseparable",
            tuple(skills),
            f"{' and '.join(quoted([skill]) for skill in skills)} always come together, so they "
            "can't be told apart. Merge them, or add a question that needs only one.",
        )
        for skills in twins.values()
        if len(skills) > 1
    ]
    within = {a: b for a, b in permutations(questions, 2) if questions[a] < questions[b]}
    return advice + [
        Advice(
            "never alone",
            (skill, other),
            f"Every question on {quoted([skill])} also needs {quoted([other])}, so it is hard to "
            "judge for students who lack that. Add a question on it alone.",
        )
        for skill, other in within.items()
    ]


def _thin(questions: dict[str, set[tuple[str, str]]]) -> list[Advice]:
    advice = []
    for skill, asked in questions.items():
        most = max(Counter(quiz for quiz, _ in asked).values())
        if most < ENOUGH_QUESTIONS:
            count = (
                f"only {counted(most, 'question')}"
                if most == len(asked)
                else f"at most {counted(most, 'question')} on any one quiz"
            )
            text = (
                f"{quoted([skill])} has {count}, so expect many close calls. "
                f"Ask {ENOUGH_QUESTIONS} or more on a quiz, or merge it with a related skill."
            )
            advice.append(Advice("few questions", (skill,), text))
    return advice
