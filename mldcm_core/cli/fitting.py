"""`mldcm fit` and `mldcm score`."""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mldcm_core.cli.arguments import Commands, add_command, folder, whole_number
from mldcm_core.cli.modelling import add_model_options, progress_bar, settings_of
from mldcm_core.cli.reading import add_reading_options, read_classroom
from mldcm_core.data.settings import DEFAULTS, MODELS
from mldcm_core.inference.process import start_worker, stop_worker

if TYPE_CHECKING:
    from mldcm_core.data.classroom import Classroom
    from mldcm_core.results.fit import Fit


def add_fit_command(commands: Commands) -> None:
    parser = add_command(commands, "fit", "fit the model and write its results", _fit)
    _add_output_options(parser)
    parser.add_argument(
        "--model",
        type=str.lower,
        choices=MODELS,
        default=DEFAULTS.model,
        help="how mastery changes over time (default: growth)",
    )
    add_model_options(parser)
    parser.add_argument(
        "--calibrate-on",
        type=whole_number(2),
        metavar="N",
        help="with more students, fit a random N and then score everyone (default: 5000)",
    )
    add_reading_options(parser)


def add_score_command(commands: Commands) -> None:
    parser = add_command(commands, "score", "score students from a calibration", _score)
    parser.add_argument(
        "--calibration", type=Path, required=True, metavar="FILE", help="from an earlier fit"
    )
    _add_output_options(parser)
    parser.add_argument(
        "--course-start",
        metavar="DATE",
        help="when the first assessment fell due (default: from each student's own dates)",
    )
    add_reading_options(parser)


def _add_output_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=folder, required=True, metavar="DIR", help="for the results")
    parser.add_argument(
        "--cut", type=float, default=0.5, help="the chance that counts as mastered (default: 0.5)"
    )
    parser.add_argument(
        "--predictions", action="store_true", help="also write each answer's chance of being right"
    )


def _fit(args: argparse.Namespace) -> None:
    start_worker()
    from mldcm_core import api

    settings = settings_of(args)
    size = args.calibrate_on or api.CALIBRATE_ON
    work = partial(api.fit, seed=args.seed, settings=settings, calibrate_on=size)
    _run(args, read_classroom(args, args.skills), work)


def _score(args: argparse.Namespace) -> None:
    start_worker()
    from mldcm_core import api
    from mldcm_core.data.skill_map import calibrated_map

    file = api.load(args.calibration)
    classroom = read_classroom(args, calibrated_map(api.read_calibration(file).tags))
    _run(args, classroom, partial(api.score, calibration=file, course_start=args.course_start))


def _run(args: argparse.Namespace, classroom: "Classroom", work: Callable[..., "Fit"]) -> None:
    from mldcm_core import api

    # A bad cut or folder should be found before the wait, not after it.
    cuts = api.Cuts(args.cut)
    args.out.mkdir(parents=True, exist_ok=True)
    with progress_bar(classroom) as show:
        fit = work(classroom, progress=show)
    stop_worker()  # Writing a large class's files needs the memory.
    api.write(fit, args.out, cuts, predictions=args.predictions)
    report = fit.diagnostics
    for warning in report.warnings:
        print(f"{'Note' if report.converged else 'Warning'}: {warning}", file=sys.stderr)
    verdict = "converged" if report.converged else "NOT CONVERGED, so do not rely on them"
    print(
        f"Students: {fit.sittings['student'].nunique():,}. Skills: {len(classroom.skills)}. "
        f"Assessments: {len(classroom.assessments)}.\n"
        f"Results are in {args.out} ({report.seconds:.1f} s; {verdict})."
    )
