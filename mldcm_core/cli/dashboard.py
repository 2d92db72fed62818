"""`mldcm app`."""

import argparse
from pathlib import Path

from mldcm_core.cli.arguments import Commands, add_command, whole_number


def add_app_command(commands: Commands) -> None:
    parser = add_command(commands, "app", "open the dashboard", _run)
    parser.add_argument("--port", type=whole_number(1, 65535), metavar="N", help="default: 8501")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def _run(args: argparse.Namespace) -> None:
    from streamlit.web.cli import main as streamlit

    package = Path(__file__).parents[1]
    # A checkout has the script beside the package; a wheel carries it inside.
    installed = package / "dashboard" / "app.py"
    script = installed if installed.exists() else package.parent / "app.py"
    flags = [f"--server.port={args.port}"] if args.port else []
    if args.no_browser:
        flags.append("--server.headless=true")
    streamlit(["run", str(script), *flags], prog_name="mldcm app")
