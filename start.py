"""Set mldcm up in a folder of its own, then open the dashboard or run the tests.

python start.py         the dashboard; takes the options of `mldcm app`
python start.py test    the tests; takes the options of pytest
python start.py check   says why this Python or computer cannot run mldcm, if it cannot

This file has to run on old Pythons too, to say that they are too old.
"""

from __future__ import annotations

import platform
import subprocess
import sys
import sysconfig
from pathlib import Path

PROJECT = Path(__file__).resolve().parent
ENVIRONMENT = PROJECT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
PYTHONS = [(3, 15), (3, 14), (3, 13), (3, 12), (3, 11)]
"""Those for which every library in requirements.txt is built, newest first."""


def machine_problem() -> str | None:
    """Why JAX cannot be installed here, whatever the version of Python."""
    elsewhere = (
        "JAX, the library that does its arithmetic, is not made for it.\n"
        "Use a Windows PC with an Intel or AMD processor, a Mac with an M-series chip, or Linux. "
        "Or ask your school to host mldcm: see docs/privacy.md."
    )
    if sys.platform == "darwin" and platform.machine() != "arm64":
        # Under Rosetta, only the kernel's name gives the real processor away.
        if "ARM64" in platform.version():
            return f"This Python is made for Intel Macs, which mldcm cannot use. {get_python()}"
        return f"mldcm cannot run on a Mac with an Intel processor: {elsewhere}"
    if sysconfig.get_platform() == "win-arm64":
        return f"mldcm cannot run on Windows with an ARM (Snapdragon) processor: {elsewhere}"
    if sys.maxsize < 2**32:
        if platform.machine().endswith("64"):
            return f"This Python is 32-bit, and mldcm needs a 64-bit one. {get_python()}"
        return f"mldcm cannot run on a 32-bit computer: {elsewhere}"
    return None


def version_problem() -> str | None:
    version = sys.version_info[:2]
    if version in PYTHONS:
        return None
    fault = "too old for mldcm" if version < PYTHONS[-1] else "too new for mldcm's libraries"
    return f"Python {version[0]}.{version[1]} is {fault}. {get_python()}"


def get_python() -> str:
    return (
        f"Install Python 3.{PYTHONS[0][1]} from https://www.python.org/downloads/ and start mldcm "
        "again. Your present Python can stay."
    )


def suits(python: list[str]) -> bool:
    try:
        return subprocess.run([*python, __file__, "check"], capture_output=True).returncode == 0
    except OSError:
        return False


def suitable_python() -> list[str]:
    """The command for this Python, or else for another that is installed and will do."""
    problem = machine_problem() or version_problem()
    if not problem:
        return [sys.executable]
    for _, minor in PYTHONS:
        python = ["py", f"-3.{minor}"] if sys.platform == "win32" else [f"python3.{minor}"]
        if suits(python):
            return python
    sys.exit(problem)


def set_up(*command: str | Path, stdout: int | None = None) -> None:
    if subprocess.call(command, stdout=stdout):
        sys.exit(
            "The set-up did not finish; the lines above say why. It needs an internet connection "
            "and 2 GB of free space. Start mldcm again to resume it."
        )


def install(requirements: Path) -> None:
    """Does nothing when this very list was installed before, so later starts need no network."""
    installed = ENVIRONMENT / f"installed-{requirements.name}"
    if installed.exists() and installed.read_bytes() == requirements.read_bytes():
        return
    print("Setting up. This takes a few minutes, the first time only.", flush=True)
    set_up(PYTHON, "-m", "ensurepip", stdout=subprocess.DEVNULL)
    quietly = ("--quiet", "--disable-pip-version-check")
    # A library with no build for this computer would otherwise fail deep inside a compiler.
    set_up(PYTHON, "-m", "pip", "install", *quietly, "--only-binary=:all:", "-r", requirements)
    installed.write_bytes(requirements.read_bytes())


def main(arguments: list[str]) -> int:
    if arguments == ["check"]:
        sys.exit(machine_problem() or version_problem())
    # The environment is missing at first, and breaks when the Python that made it is removed.
    if not suits([str(PYTHON)]):
        set_up(*suitable_python(), "-m", "venv", "--clear", "--without-pip", ENVIRONMENT)
    install(PROJECT / "requirements.txt")
    if arguments[:1] == ["test"]:
        install(PROJECT / "requirements-dev.txt")
        command = ["pytest", *arguments[1:]]
    else:
        print("Starting. Keep this window open while you use mldcm; close it to stop.", flush=True)
        command = ["mldcm_core", "app", *arguments]
    return subprocess.call([PYTHON, "-m", *command], cwd=PROJECT)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
