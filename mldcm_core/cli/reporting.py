"""`mldcm report`."""

import argparse
from pathlib import Path

from mldcm_core.cli.arguments import Commands, add_command, whole_number
from mldcm_core.errors import InputError, Problem


def add_report_command(commands: Commands) -> None:
    about = "print a page for each student's family, a class summary or the groups"
    parser = add_command(commands, "report", about, _run)
    parser.add_argument("folder", type=Path, metavar="DIR", help="written by fit or score")
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="FILE",
        help="a .pdf, or a .zip for a file for each student",
    )
    parser.add_argument("--title", default="", metavar="TEXT", help="such as the course or school")
    parser.add_argument("--paper", type=str.lower, choices=["a4", "letter"], default="a4")

    what = parser.add_argument_group("what to print (default: a page for each student)")
    kinds = what.add_mutually_exclusive_group()
    for kind, about in (("summary", "the class summary"), ("groups", "the reteaching groups")):
        kinds.add_argument(f"--{kind}", action="store_const", dest="kind", const=kind, help=about)
    what.add_argument(
        "--group-size", type=whole_number(2), metavar="N", help="with --groups (default: 5)"
    )
    what.add_argument(
        "--skill",
        action="append",
        dest="skills",
        metavar="NAME",
        help="with --groups: plan for this skill alone; may be repeated",
    )

    who = parser.add_argument_group("whom to print (default: everyone)")
    who.add_argument("--class", dest="class_name", metavar="NAME", help="one class of the roster")
    who.add_argument("--roster-group", dest="group", metavar="NAME", help="one group of the roster")
    who.add_argument("--student", metavar="ID", help="one student, by ID or name")


def _run(args: argparse.Namespace) -> None:
    from mldcm_core.reports.printing.documents import write_report

    if args.kind != "groups" and (args.group_size or args.skills):
        what = "--group-size and --skill are about the reteaching groups."
        raise InputError([Problem(what, "Add --groups.")])
    names = ("kind", "class_name", "group", "student", "title", "paper", "group_size", "skills")
    given = {name: value for name in names if (value := getattr(args, name)) is not None}
    students = write_report(args.folder, args.out, **given)
    print(f"Students: {students:,}. The report is in {args.out}.")
