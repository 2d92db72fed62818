"""Small example tables to fill in. Together they make a class that can be fitted."""

from dataclasses import dataclass

import pandas as pd

_STUDENTS = [("1001", "Ada Example"), ("1002", "Ben Example"), ("1003", "Cleo Example")]
_SCORES = [(1, 1, 2), (1, 0, 1), (0, 1, 2)]


@dataclass(frozen=True, eq=False)
class Template:
    title: str
    table: pd.DataFrame


def templates() -> dict[str, Template]:
    """Each template by its file name."""
    people = pd.DataFrame(_STUDENTS, columns=["Student ID", "Name"])
    dated = people.assign(Date="2026-10-05")
    scores = pd.DataFrame(_SCORES, columns=["Q1 (1 pt)", "Q2 (1 pt)", "Q3 (2 pts)"])
    choices = pd.DataFrame(map(list, ["BAD", "BAD", "BCD", "AAD"]), columns=["Q1", "Q2", "Q3"])
    keyed = pd.concat([pd.DataFrame({"Student ID": ["Key"]}), dated], ignore_index=True)
    tidy = pd.DataFrame(
        [
            (student, "Quiz 1", "2026-10-05", f"Q{number}", score, maximum)
            for (student, _), row in zip(_STUDENTS, _SCORES, strict=True)
            for number, score, maximum in zip((1, 2, 3), row, _SCORES[0], strict=True)
        ],
        columns=["student", "assessment", "date", "item", "score", "max_score"],
    )
    skills = pd.DataFrame(
        [("Q1", "Fractions"), ("Q2", "Ratio"), ("Q3", "Fractions"), ("Q3", "Ratio")],
        columns=["item", "skill"],
    )
    lessons = pd.DataFrame(
        [("Fractions", "2026-10-01", 1.5), ("Ratio", "2026-10-02", 0.75)],
        columns=["skill", "date", "hours"],
    )
    emails = [f"{name.split()[0].lower()}@example.org" for _, name in _STUDENTS]
    return {
        "quiz-scores.csv": Template("One quiz, marked", dated.join(scores)),
        "quiz-choices.csv": Template(
            "One quiz, with an answer key", keyed.join(choices).fillna("")
        ),
        "answers.csv": Template("Many quizzes, a row for each answer", tidy),
        "skill-map.csv": Template("Skill map", skills),
        "hours.csv": Template("Hours of teaching", lessons),
        "roster.csv": Template("Roster", people.assign(Email=emails, Class="7B", Group="")),
    }
