"""How long reading takes, whether it is linear, and how files past the limits are refused.

python -m benchmarks.reading [--quick]

Each case runs in a process of its own. Seconds leave out Python's start and its imports.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import xlsxwriter

from mldcm_core.data.limits import MAX_FILE_BYTES, MAX_STUDENTS
from mldcm_core.errors import InputError
from mldcm_core.importers import read
from mldcm_core.reports.csv_file import to_csv

QUIZZES, QUESTIONS = 5, 30
MEMORY_CAP = 2 * 2**30
ITEMS = [f"Q{number}" for number in range(1, QUESTIONS + 1)]


@dataclass(frozen=True)
class Timing:
    case: str
    answers: int
    """How many were read; 0 for a file that was refused."""
    file_mb: float
    seconds: float
    cpu_seconds: float
    peak_mb: float
    outcome: str


def wide_table(students: int, quizzes: int = QUIZZES) -> pd.DataFrame:
    student, quiz = np.divmod(np.arange(students * quizzes), quizzes)
    scores = np.random.default_rng(0).integers(2, size=(len(student), QUESTIONS), dtype=np.int8)
    sittings = pd.DataFrame({"student": student, "assessment": quiz, "time": quiz * 8})
    return sittings.join(pd.DataFrame(scores, columns=ITEMS))


def write_long(path: Path, students: int, quizzes: int = QUIZZES) -> None:
    table = wide_table(students, quizzes).melt(
        ["student", "assessment", "time"], ITEMS, "item", "score"
    )
    table = table.sort_values("student", kind="stable")
    path.write_bytes(to_csv(table).replace(b'"', b""))


def write_wide(path: Path, students: int) -> None:
    path.write_bytes(to_csv(wide_table(students)))


def write_workbook(
    path: Path, students: int, quizzes: int = QUIZZES, questions: int = QUESTIONS
) -> None:
    table = wide_table(students, quizzes)
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        for quiz, rows in table.groupby("assessment"):
            sheet = book.add_worksheet(f"Quiz {quiz}")
            sheet.write_row(0, 0, ["Student ID", "Date", *ITEMS[:questions]])
            for number, (student, _, _, *scores) in enumerate(rows.to_numpy().tolist(), start=1):
                sheet.write_row(number, 0, [student, f"2026-10-1{quiz}", *scores[:questions]])


def write_oversized(path: Path) -> None:
    with path.open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)


def write_packed(path: Path) -> None:
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/workbook.xml", "w") as member,
    ):
        for _ in range(1000):
            member.write(bytes(2**20))


def write_crowd(path: Path, students: int) -> None:
    """As many students as will fit in a file, with one answer each."""
    table = pd.DataFrame({"student": np.arange(students), "assessment": 1, "time": 0})
    path.write_bytes(to_csv(table.assign(item="Q1", score=1)))


def cases(folder: Path, quick: bool) -> Iterator[tuple[str, Path, bool]]:
    """Each case's name, its file, and whether memory is capped."""
    text, book = folder / "answers.csv", folder / "answers.xlsx"
    large = () if quick else (5_000, 25_000, 50_000)
    for layout, write, path, sizes in (
        ("tidy CSV", write_long, text, (150, 1_500, *large, *(() if quick else (85_000,)))),
        ("wide CSV", write_wide, text, (150, 1_500, *large, *(() if quick else (MAX_STUDENTS,)))),
        ("workbook", write_workbook, book, (150, 1_500, *large[:2])),
    ):
        for students in sizes:
            write(path, students)
            yield f"{layout}, {students:,} students", path, False
    if quick:
        return
    write_oversized(text)
    yield "CSV of over 200 MB", text, True
    write_packed(book)
    yield "workbook of 1,000 MB unpacked", book, True
    write_crowd(text, 10_000_000)
    yield "tidy CSV, 10,000,000 students", text, True
    write_long(text, MAX_STUDENTS + 1, quizzes=4)
    yield "tidy CSV, 100,001 students", text, True
    write_wide(text, 5 * MAX_STUDENTS)
    yield "wide CSV, 500,000 students", text, True
    write_workbook(book, MAX_STUDENTS + 1, quizzes=1, questions=5)
    yield "workbook, 100,001 students", book, True


def timings(quick: bool = False) -> list[Timing]:
    """With `quick`, only the usual size (150 students, 5 quizzes of 30) and ten times that."""
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for case, path, capped in cases(Path(folder), quick):
            command = [sys.executable, "-m", "benchmarks.reading", "--one", str(path)]
            done = subprocess.run(
                command + ["--capped"] * capped,
                cwd=Path(__file__).parents[1],
                capture_output=True,
                check=False,
            )
            size = path.stat().st_size / 2**20
            died = dict.fromkeys(("seconds", "cpu_seconds", "peak_mb"), np.nan)
            failure = died | {"answers": 0, "outcome": f"CRASHED with status {done.returncode}"}
            figures = failure if done.returncode else json.loads(done.stdout)
            results.append(Timing(case, file_mb=size, **figures))
    return results


def measure(path: Path, capped: bool) -> dict[str, object]:
    """Read one file here. Only Linux enforces the cap, which is on address space."""
    if capped and sys.platform == "linux":
        psutil.Process().rlimit(psutil.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    skills = pd.DataFrame({"item": ITEMS, "skill": ["a", "b", "c"] * (QUESTIONS // 3)})
    start, cpu_start = time.perf_counter(), time.process_time()
    try:
        answers, outcome = len(read(path, skills).answers), "read"
    except InputError as error:
        answers, outcome = 0, error.problems[0].what
    return {
        "answers": answers,
        "seconds": time.perf_counter() - start,
        "cpu_seconds": time.process_time() - cpu_start,
        "peak_mb": peak_bytes() / 2**20,
        "outcome": outcome,
    }


def peak_bytes() -> int:
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset
    if sys.platform == "linux":  # Here ru_maxrss would carry over the parent's peak.
        status = Path("/proc/self/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only the two smallest sizes")
    parser.add_argument("--one", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--capped", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.one:
        print(json.dumps(measure(args.one, args.capped)))
        return
    table = pd.DataFrame(timings(args.quick))
    table.insert(
        5, "cpu_per_million", table["cpu_seconds"] / table["answers"].replace(0, np.nan) * 1e6
    )
    print(table.to_string(index=False, float_format="{:.2f}".format, na_rep=""))


if __name__ == "__main__":
    main()
