"""What the commands that fit a model have in common."""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from mldcm_core.cli.arguments import whole_number
from mldcm_core.data.settings import DEFAULTS, RULES, Settings

if TYPE_CHECKING:
    from mldcm_core.data.classroom import Classroom
    from mldcm_core.inference.messages import Progress

_SWITCHES = {
    "--no-forgetting": ("forgetting", "in the transition model, a skill is never lost"),
    "--right-or-wrong": ("partial_credit", "count part marks as wrong"),
    "--groups": ("groups", "let the roster's groups predict start and growth, and compare them"),
    "--repeats": ("repeats", "allow for a student's earlier answer to the same question"),
}


def add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--skills", type=Path, required=True, metavar="FILE", help="the skill map")
    parser.add_argument("--seed", type=whole_number(0), default=0, metavar="N", help="default: 0")
    parser.add_argument(
        "--rule",
        type=str.lower,
        choices=RULES,
        default=DEFAULTS.rule,
        help="how a question's skills combine (default: lcdm)",
    )
    for flag, (name, meaning) in _SWITCHES.items():
        action = "store_false" if getattr(DEFAULTS, name) else "store_true"
        parser.add_argument(flag, dest=name, action=action, help=meaning)
    parser.add_argument(
        "--hours",
        type=Path,
        metavar="FILE",
        help="lessons as skill, date and hours: students grow by these, not by the calendar",
    )


def settings_of(args: argparse.Namespace) -> Settings:
    return Settings(
        **{name: getattr(args, name, usual) for name, usual in asdict(DEFAULTS).items()}
    )


@contextmanager
def progress_bar(classroom: "Classroom") -> Iterator[Callable[["Progress"], None]]:
    """After the notes on how the class was read."""
    from tqdm import tqdm

    for note in classroom.notes:
        print(f"Note: {note}", file=sys.stderr)
    layout = "{desc:<22} {percentage:3.0f}% |{bar}| {elapsed}"
    with tqdm(total=1.0, bar_format=layout, leave=False, disable=None) as bar:

        def show(progress: "Progress") -> None:
            bar.n = progress.fraction
            bar.set_description_str(progress.stage)

        yield show
