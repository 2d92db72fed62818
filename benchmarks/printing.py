"""How long `mldcm report` takes, from the start of its process to the finished file.

python -m benchmarks.printing [--students 150] [--skills 4 24 60]

The results are worked out exactly from made-up marks, since printing does not depend on how a class
was fitted. Every skill is on six quizzes.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import timed
from mldcm_core import api
from mldcm_core.study.names import invented_names
from tests.results.known import fit_of

QUIZZES, CLASS_SIZE = 6, 30
REPORTS = {
    "A page each": ["--out", "all.pdf"],
    "A file each": ["--out", "all.zip"],
    "One student": ["--out", "one.pdf", "--student", "s0"],
    "Summary": ["--out", "summary.pdf", "--summary"],
    "Groups": ["--out", "groups.pdf", "--groups"],
}


def write_results(students: int, skills: int, folder: Path) -> None:
    marks = np.random.default_rng(0).choice(["110", "000", "111"], (students, QUIZZES, skills))
    sheets = [
        (f"s{student}", f"Quiz {quiz}", f"2026-{quiz + 1:02}-15", f"Skill {k + 1}", str(marked))
        for (student, quiz, k), marked in np.ndenumerate(marks)
    ]
    roster = {
        "student": [f"s{student}" for student in range(students)],
        "name": invented_names(students),
        "class": [f"Period {student // CLASS_SIZE + 1}" for student in range(students)],
    }
    api.write(fit_of(sheets, pd.DataFrame(roster)), folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=150)
    parser.add_argument("--skills", type=int, nargs="+", default=[4, 24, 60])
    args = parser.parse_args()
    timings = {}
    for skills in args.skills:
        with tempfile.TemporaryDirectory() as folder:
            write_results(args.students, skills, Path(folder))
            for name, (flag, file, *rest) in REPORTS.items():
                command = ["mldcm_core", "report", folder, flag, Path(folder) / file, *rest]
                timings[skills, name] = timed([sys.executable, "-m", *command])
    table = (
        pd.DataFrame(timings).T[["seconds", "gb"]].astype(float).rename_axis(["skills", "report"])
    )
    print(f"{args.students:,} students\n{table.round(2).to_string()}")


if __name__ == "__main__":
    main()
