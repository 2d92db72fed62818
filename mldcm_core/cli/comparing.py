"""`mldcm compare`."""

import argparse

from mldcm_core.cli.arguments import Commands, add_command
from mldcm_core.cli.modelling import add_model_options, progress_bar, settings_of
from mldcm_core.cli.reading import add_reading_options, read_classroom
from mldcm_core.inference.process import start_worker


def add_compare_command(commands: Commands) -> None:
    about = "rank the three models by how well they predict hidden sittings"
    parser = add_command(commands, "compare", about, _compare)
    add_model_options(parser)
    add_reading_options(parser)


def _compare(args: argparse.Namespace) -> None:
    start_worker()
    from mldcm_core import api

    classroom = read_classroom(args, args.skills)
    with progress_bar(classroom) as show:
        ranking = api.compare(classroom, args.seed, settings=settings_of(args), progress=show)
    table = ranking.table.drop(columns="reason").round(4)
    print(table.to_string(index=False, na_rep=""), ranking.sentence, sep="\n\n")
