"""`mldcm simulate`."""

import argparse

from mldcm_core.cli.arguments import Commands, add_command, folder, whole_number
from mldcm_core.data.limits import MAX_SKILLS, MAX_STUDENTS


def add_simulate_command(commands: Commands) -> None:
    parser = commands.add_parser("simulate", help="write a simulated class, and its truth")
    designs = parser.add_subparsers(required=True, metavar="DESIGN")

    paper = add_command(designs, "paper", "the design of Pan, Qin & Kingston (2020)", _paper)
    _add_size(paper, "--students", 300, MAX_STUDENTS)
    _add_size(paper, "--occasions", 5, 100)
    paper.add_argument("--uneven-growth", action="store_true", help="skill A1 does not grow")
    paper.add_argument(
        "--unequal-correlations", action="store_true", help="skill A1 is less tied to the others"
    )

    classroom = add_command(designs, "class", "a realistic class with weekly quizzes", _classroom)
    _add_size(classroom, "--students", 28, MAX_STUDENTS)
    _add_size(classroom, "--skills", 3, MAX_SKILLS)
    _add_size(classroom, "--quizzes", 4, 200)
    _add_size(classroom, "--questions-a-skill", 4, 50)

    for design in (paper, classroom):
        design.add_argument("--seed", type=whole_number(0), default=0, metavar="N")
        design.add_argument("--out", type=folder, required=True, metavar="DIR")


def _add_size(parser: argparse.ArgumentParser, flag: str, default: int, most: int) -> None:
    parser.add_argument(
        flag, type=whole_number(1, most), default=default, metavar="N", help=f"default: {default}"
    )


def _paper(args: argparse.Namespace) -> None:
    from mldcm_core.study.paper import simulate_paper

    simulation = simulate_paper(
        args.students,
        args.occasions,
        args.seed,
        even_growth=not args.uneven_growth,
        equal_correlations=not args.unequal_correlations,
    )
    print(*simulation.write(args.out), sep="\n")


def _classroom(args: argparse.Namespace) -> None:
    from mldcm_core.study.classroom import simulate_classroom

    simulation = simulate_classroom(
        args.students,
        args.skills,
        args.quizzes,
        args.seed,
        questions_a_skill=args.questions_a_skill,
    )
    print(*simulation.write(args.out), sep="\n")
