"""Classes that are hard to print."""

import pandas as pd

from tests.results.known import fit_of

MARKS = ["0000", "0100", "1100", "1110", "1111"]


def class_of(names, skills, quizzes=3, converged=True):
    """Everyone sits every skill on every quiz, and the marks differ from student to student."""
    sheets = [
        (f"s{s}", f"Quiz {q}", f"2026-{q + 1:02}-10", skill, MARKS[(s + q + k) % len(MARKS)])
        for s in range(len(names))
        for q in range(quizzes)
        for k, skill in enumerate(skills)
    ]
    roster = pd.DataFrame({"student": [f"s{s}" for s in range(len(names))], "name": names})
    return fit_of(sheets, roster, converged)
