"""Set mldcm up in a folder of its own, then open the dashboard or run the tests.

python start.py         the dashboard; takes the options of `mldcm app`
python start.py test    the tests; takes the options of pytest
"""

import subprocess
import sys
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parent
ENVIRONMENT = PROJECT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
OLDEST_PYTHON = (3, 11)


def install(requirements: Path) -> None:
    """Does nothing when this very list was installed before, so later starts need no network."""
    installed = ENVIRONMENT / f"installed-{requirements.name}"
    if installed.exists() and installed.read_bytes() == requirements.read_bytes():
        return
    print("Setting up. This takes a few minutes, the first time only.", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=sys.platform != "win32")
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "-r", requirements]):
        sys.exit("The set-up did not finish. The lines above say why; running it again resumes it.")
    installed.write_bytes(requirements.read_bytes())


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("mldcm needs Python 3.11 or later, from https://www.python.org/downloads/")
    install(PROJECT / "requirements.txt")
    command = ["mldcm_core", "app", *arguments]
    if arguments[:1] == ["test"]:
        install(PROJECT / "requirements-dev.txt")
        command = ["pytest", *arguments[1:]]
    try:
        return subprocess.call([PYTHON, "-m", *command], cwd=PROJECT)
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
