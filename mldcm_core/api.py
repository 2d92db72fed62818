"""The Python interface: `read` a class, `fit` or `score` it, then `classify` or `write`."""

from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd

from mldcm_core.data.classroom import EPOCH, Classroom
from mldcm_core.data.problems import quoted
from mldcm_core.data.setting_words import forgetting_is_a_choice
from mldcm_core.data.settings import DEFAULTS, Settings
from mldcm_core.data.skill_map import calibrated_map
from mldcm_core.errors import InputError, Problem
from mldcm_core.importers import read
from mldcm_core.importers.files import load
from mldcm_core.inference import jobs
from mldcm_core.inference.calibration import read_calibration
from mldcm_core.inference.contest import start_contest
from mldcm_core.inference.fitting import CALIBRATE_ON
from mldcm_core.inference.jobs import Outcome
from mldcm_core.inference.messages import Progress
from mldcm_core.reports.folder import write_folder
from mldcm_core.reports.printing.documents import write_report
from mldcm_core.results import tables
from mldcm_core.results.cuts import Cuts
from mldcm_core.results.fit import Fit
from mldcm_core.results.plan import Plan
from mldcm_core.results.ranking import Ranking
from mldcm_core.results.view import GROUP_SIZE, View

cohort = tables.cohort
curves = tables.curves
growth = tables.growth
groups = tables.groups
group_differences = tables.group_differences
predictions = tables.predictions

Watcher = Callable[[Progress], object] | None


def fit(
    classroom: Classroom,
    seed: int = 0,
    *,
    settings: Settings = DEFAULTS,
    calibrate_on: int = CALIBRATE_ON,
    progress: Watcher = None,
) -> Fit:
    """Estimate the model from this class. The same class and seed give the same fit.

    With more than `calibrate_on` students, the model is fitted to a random sample of that many and
    everyone is then scored.
    """
    if calibrate_on < 2:
        what = f"A sample of {calibrate_on} is too small to calibrate on."
        raise InputError([Problem(what, f"The usual size is {CALIBRATE_ON:,}.")])
    if not (settings.forgetting or forgetting_is_a_choice(settings)):
        what = f"The {settings.model} model cannot rule out forgetting."
        raise InputError([Problem(what, "Choose the transition model, or allow forgetting.")])
    job = jobs.start_fit(classroom, _seed(seed), settings=settings, calibrate_on=calibrate_on)
    return _wait(job, progress)


def score(
    answers: Any,
    calibration: str | Path | bytes | Fit,
    *,
    course_start: date | str | float | None = None,
    progress: Watcher = None,
    **options: Any,
) -> Fit:
    """Score students without refitting, from a calibration file or an earlier fit.

    `answers` is a class, or what `read` takes along with its `options`; the calibration supplies
    the skills. `course_start` is when the first assessment fell due, for all students. By default
    each student's is worked out from their own dates.
    """
    if isinstance(calibration, Fit):
        calibration = calibration.calibration or b""
    file = calibration if isinstance(calibration, bytes) else load(Path(calibration))
    if not isinstance(answers, Classroom):
        answers = read(answers, calibrated_map(read_calibration(file).tags), **options)
    start = None if course_start is None else _time(course_start, answers.dated)
    return _wait(jobs.start_scoring(answers, file, course_start=start), progress)


def compare(
    classroom: Classroom, seed: int = 0, *, settings: Settings = DEFAULTS, progress: Watcher = None
) -> Ranking:
    """Rank the structural models by how well each predicts sittings that were hidden from it."""
    return _wait(start_contest(classroom, _seed(seed), settings=settings), progress)


def plan(
    fit: Fit,
    cut: float | Cuts = 0.5,
    *,
    group_size: int = GROUP_SIZE,
    skills: Sequence[str] = (),
    by: date | str | float | None = None,
) -> Plan:
    """What to do next, over these skills or all; and who is unlikely to get there `by` a date."""
    focus = (skills,) if isinstance(skills, str) else tuple(skills)
    view = View(fit, _cuts(cut, fit), group_size=group_size, focus=focus)
    return Plan.of(view, None if by is None else _time(by, fit.classroom.dated))


def classify(fit: Fit, cut: float | Cuts = 0.5) -> pd.DataFrame:
    """A label for every sitting and skill that it tested."""
    return tables.classifications(fit, _cuts(cut, fit))


def current_status(fit: Fit, cut: float | Cuts = 0.5) -> pd.DataFrame:
    """Each student's latest label on each skill."""
    return tables.current_status(fit, _cuts(cut, fit))


def write(
    fit: Fit, folder: str | Path, cut: float | Cuts = 0.5, *, predictions: bool = False
) -> list[Path]:
    """Write the files that `mldcm fit` does."""
    return write_folder(fit, _cuts(cut, fit), folder, predictions)


def report(
    results: Fit | str | Path,
    out: str | Path,
    kind: str = "students",
    *,
    cut: float | Cuts = 0.5,
    **options: Any,
) -> int:
    """Print "students", "summary" or "groups", and return how many students that covers.

    `results` is a fit, or a folder that `write` made, which has its own cut.
    """
    source = View(results, _cuts(cut, results)) if isinstance(results, Fit) else results
    return write_report(source, out, kind, **options)


def _seed(seed: int) -> int:
    if seed < 0:
        raise InputError([Problem(f"The seed is {seed}.", "Give a whole number from 0.")])
    return seed


def _cuts(cut: float | Cuts, fit: Fit) -> Cuts:
    cuts, skills = cut if isinstance(cut, Cuts) else Cuts(cut), fit.classroom.skills
    if unknown := [skill for skill in cuts.by_skill if skill not in skills]:
        what = f"There is a cut for {quoted(unknown)}, which is not among this class's skills."
        raise InputError([Problem(what, f"Its skills are {quoted(skills)}.")])
    return cuts


def _time(start: date | str | float, dated: bool) -> float:
    try:
        if dated:
            return float((pd.Timestamp(date.fromisoformat(str(start)[:10])) - EPOCH).days)
        return float(str(start))
    except ValueError:
        form = "a date such as 2026-09-07" if dated else "a number, like the answers' times"
        what = f'The time "{start}" cannot be read.'
        raise InputError([Problem(what, f"Give {form}.")]) from None


def _wait(job: jobs.Job[Outcome], progress: Watcher) -> Outcome:
    try:
        while not job.wait(0.1):
            if progress:
                progress(job.progress)
    except BaseException:
        job.cancel()
        raise
    return job.result()
