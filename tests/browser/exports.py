"""Four weekly quizzes of an invented class, each as a different tool exports it.

Questions 1 to 3 are on one skill and 4 to 6 on another. Students master them week by week.
"""

import csv
import io
import itertools

import numpy as np

FIRST = ["Ada", "Bram", "Cleo", "Dov", "Esme", "Finn", "Gita"]
LAST = ["Quillan", "Oakhollow", "Brûlemarre", "Fenwold"]
STUDENTS = [(f"{n:04}", *name) for n, name in enumerate(itertools.product(FIRST, LAST), 1)]
QUESTIONS = range(1, 7)


def _papers(week):
    mastered = np.random.default_rng(0).integers(0, 6, (len(STUDENTS), 2)) <= week
    chance = np.where(mastered.repeat(3, axis=1), 0.9, 0.15)
    right = np.random.default_rng(week).random(chance.shape) < chance
    return zip(STUDENTS, right.astype(int).tolist(), strict=True)


def _csv(header, rows):
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    return text.getvalue()


def canvas():
    header = ["name", "id", "sis_id", "section", "submitted", "attempt"]
    header += [cell for q in QUESTIONS for cell in (f"9041{q}: Simplify {q}/{q * 4}", "1.0")]
    rows = [
        [f"{first} {last}", 5000 + int(id_), id_, "7B", "2026-10-02 14:00:00 UTC", 1]
        + [cell for score in scores for cell in ("x", float(score))]
        + [sum(scores), 6 - sum(scores), sum(scores)]
        for (id_, first, last), scores in _papers(1)
    ]
    name = "Week 1 Quiz Student Analysis Report.csv"
    return {name: _csv([*header, "n correct", "n incorrect", "score"], rows)}


def google_forms():
    """Names only, and Ada Quillan has misspelt hers."""
    titles = ["Name", *(f"Share {q * 12} in the ratio 1:{q}" for q in QUESTIONS)]
    header = [title + end for title in titles for end in ("", " [Score]", " [Feedback]")]
    rows = [
        ["2026/10/09 9:12:07 AM GMT-4", f"{sum(scores)}.00 / 6"]
        + ["Ada Quilan" if id_ == "0001" else f"{first} {last}", "-- / 0", ""]
        + [cell for score in scores for cell in ("x", f"{score}.00 / 1", "")]
        for (id_, first, last), scores in _papers(2)
    ]
    return {"Week 2.csv": _csv(["Timestamp", "Total score", *header], rows)}


def zipgrade():
    """No date."""
    header = ["Quiz Name", "Class", "ZipGrade ID", "External Id", "First Name", "Last Name"]
    header += ["Num Questions", "Num Correct", "Percent Correct", "Key Version"]
    rows = [
        ["Week 3", "7B", 7000 + int(id_), id_, first, last, 6, sum(scores), "", "A", *scores]
        for (id_, first, last), scores in _papers(3)
    ]
    return {"quiz-Week3-standard20180510.csv": _csv(header + [f"Q{q}" for q in QUESTIONS], rows)}


def gradescope():
    header = ["First Name", "Last Name", "SID", "Email", "Total Score", "Max Points", "Status"]
    header += ["Submission ID", "Submission Time", *(f"{q}: Part {q} (2.0 pts)" for q in QUESTIONS)]
    rows = [
        [first, last, id_, "", 2 * sum(scores), 12, "Graded", id_, "2026-10-23 09:12:07 -0400"]
        + [2.0 * score for score in scores]
        for (id_, first, last), scores in _papers(4)
    ]
    return {"Week_4_scores.csv": _csv(header, rows)}
