"""`mldcm import`."""

import argparse
import codecs
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from mldcm_core.cli.arguments import Commands, add_command
from mldcm_core.cli.hints import hinted
from mldcm_core.cli.reading import add_file_options, file_options
from mldcm_core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from mldcm_core.importers import Options


def add_import_command(commands: Commands) -> None:
    parser = add_command(commands, "import", "print a file as the tidy table", _run)
    parser.add_argument("file", type=Path, metavar="FILE", help="an export, workbook or OneRoster")
    add_file_options(parser)


def _run(args: argparse.Namespace) -> None:
    """The table goes to standard output, and all that is unknown or assumed to standard error."""
    from mldcm_core.reports.csv_file import to_csv

    table, notes = _imported(args.file, file_options(args))
    for note in notes:
        print(note, file=sys.stderr)
    sys.stdout.buffer.write(to_csv(table).removeprefix(codecs.BOM_UTF8))
    sys.stdout.flush()


def _imported(path: Path, options: "Options") -> tuple["pd.DataFrame", list[str]]:
    from mldcm_core.importers import read_file, rosters
    from mldcm_core.importers.files import load

    if path.is_dir() or path.name == "users.csv" or path.suffix.lower() == ".zip":
        enrolled = rosters.read_enrolments(rosters.roster_files(path))
        if enrolled is not None:
            return enrolled, ["Read as a OneRoster roster."]
    reading = read_file(load(path), path.name, options)
    if not reading.has_scores:
        raise InputError(reading.undecided)
    table = reading.table
    idle = [name for name in ("name", "email", "class", "group") if (table[name] == "").all()]
    idle += ["question"] if table["question"].equals(table["item"]) else []
    unknown = [str(hinted(problem)) for problem in (*reading.problems, *reading.undecided)]
    return table.drop(columns=idle), [f"Read as: {reading.layout}.", *reading.notes, *unknown]
