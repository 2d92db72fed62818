"""The `mldcm` command. Each command imports what it needs when it runs, to start quickly."""

import io
import sys
from collections.abc import Sequence

from mldcm_core.cli.arguments import Parser
from mldcm_core.cli.comparing import add_compare_command
from mldcm_core.cli.dashboard import add_app_command
from mldcm_core.cli.fitting import add_fit_command, add_score_command
from mldcm_core.cli.hints import hints
from mldcm_core.cli.importing import add_import_command
from mldcm_core.cli.reporting import add_report_command
from mldcm_core.cli.simulating import add_simulate_command
from mldcm_core.cli.studying import add_study_command
from mldcm_core.errors import FitFailed, MldcmError

_BAD_INPUT, _FAILED, _INTERRUPTED = 2, 1, 130


def main(arguments: Sequence[str] | None = None) -> int:
    parser = Parser(
        prog="mldcm", description="Skill mastery and growth from the quizzes a class already takes."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    add_app_command(commands)
    add_fit_command(commands)
    add_score_command(commands)
    add_compare_command(commands)
    add_report_command(commands)
    add_import_command(commands)
    add_simulate_command(commands)
    add_study_command(commands)
    # Output sent to a file on Windows has a local encoding, which may lack a name's letters.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        args, unknown = parser.parse_known_args(arguments or ["--help"])
        if unknown:
            args.parser.error(f"unrecognized arguments: {' '.join(unknown)}")
        with hints():
            args.run(args)
    except MldcmError as error:
        print(error, file=sys.stderr)
        return _FAILED if isinstance(error, FitFailed) else _BAD_INPUT
    except BrokenPipeError:
        return _FAILED
    except OSError as error:
        print(f"{error.filename or 'mldcm'}: {error.strerror or error}.", file=sys.stderr)
        return _BAD_INPUT
    except KeyboardInterrupt:
        print("Cancelled.", file=sys.stderr)
        return _INTERRUPTED
    return 0
