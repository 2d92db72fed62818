"""`mldcm app`."""

import argparse

from mldcm_core.cli.arguments import Commands, add_command, whole_number


def add_app_command(commands: Commands) -> None:
    parser = add_command(commands, "app", "open the dashboard", _run)
    parser.add_argument("--port", type=whole_number(1, 65535), metavar="N", help="default: 8501")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def _run(args: argparse.Namespace) -> None:
    from streamlit.web.cli import main as streamlit

    from mldcm_core.home import shipped

    flags = [f"--server.port={args.port}"] if args.port else []
    if args.no_browser:
        flags.append("--server.headless=true")
    streamlit(["run", str(shipped("app.py")), *flags], prog_name="mldcm app")
