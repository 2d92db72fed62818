"""start.py and the launchers. Other systems are stood in for; no library is installed."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import start

MAC, WINDOWS = start.PROJECT / "Start on Mac.command", start.PROJECT / "Start on Windows.bat"
needs_sh = pytest.mark.skipif(sys.platform == "win32", reason="The Mac launcher needs a shell.")


def pretend(
    monkeypatch, system="linux", processor="x86_64", build="", kernel="", bits=64, minor=12
):
    python = SimpleNamespace(
        platform=system, maxsize=2 ** (bits - 1) - 1, version_info=(3, minor, 0)
    )
    monkeypatch.setattr(
        start, "sys", SimpleNamespace(**vars(python), exit=sys.exit, executable="me")
    )
    monkeypatch.setattr(start, "sysconfig", SimpleNamespace(get_platform=lambda: build))
    monkeypatch.setattr(
        start, "platform", SimpleNamespace(machine=lambda: processor, version=lambda: kernel)
    )


@pytest.mark.parametrize(
    ("computer", "message"),
    [
        ({"system": "darwin", "kernel": "RELEASE_X86_64"}, "a Mac with an Intel processor"),
        ({"system": "darwin", "kernel": "RELEASE_X86_64", "minor": 9}, "an Intel processor"),
        ({"system": "darwin", "kernel": "RELEASE_ARM64_T6000"}, "Python is made for Intel Macs"),
        ({"system": "win32", "processor": "ARM64", "build": "win-arm64"}, "Windows with an ARM"),
        ({"system": "win32", "processor": "AMD64", "bits": 32}, "This Python is 32-bit"),
        ({"processor": "armv7l", "bits": 32}, "a 32-bit computer"),
        ({"system": "darwin", "processor": "arm64", "minor": 9}, "Python 3.9 is too old"),
        ({"minor": 40}, "Python 3.40 is too new"),
    ],
)
def test_what_cannot_work_is_said_before_anything_is_installed(monkeypatch, computer, message):
    pretend(monkeypatch, **computer)
    monkeypatch.setattr(start, "suits", lambda python: False)
    monkeypatch.setattr(start, "set_up", pytest.fail)
    with pytest.raises(SystemExit, match=message):
        start.main([])


@pytest.mark.parametrize(
    ("computer", "chosen"),
    [
        ({"system": "darwin", "processor": "arm64"}, ["me"]),
        ({"system": "win32", "processor": "AMD64", "build": "win-amd64"}, ["me"]),
        ({"system": "darwin", "processor": "arm64", "minor": 9}, ["python3.13"]),
        ({"system": "win32", "processor": "AMD64", "minor": 40}, ["py", "-3.13"]),
    ],
)
def test_another_installed_python_is_used_when_this_one_will_not_do(monkeypatch, computer, chosen):
    pretend(monkeypatch, **computer)
    monkeypatch.setattr(start, "suits", lambda python: python[-1].endswith(("3.13", "3.11")))
    assert start.suitable_python() == chosen


def test_a_python_is_asked_whether_it_suits(tmp_path):
    assert start.suits([sys.executable])
    assert not start.suits([str(tmp_path / "removed")])
    assert not start.suits([sys.executable, "-c", "raise SystemExit(1)"])


def test_old_pythons_can_read_the_script():
    ast.parse(Path(start.__file__).read_bytes(), feature_version=(3, 7))


def test_the_launchers_have_their_systems_line_endings():
    batch = WINDOWS.read_bytes()
    assert batch.isascii() and batch.count(b"\n") == batch.count(b"\r\n") > 0
    assert b"\r" not in MAC.read_bytes() and os.access(MAC, os.X_OK)


@needs_sh
@pytest.mark.parametrize(
    ("script", "python", "message", "fails"),
    [
        ("import sys; print(sys.argv[1:])", True, "['--port', 'a b']", False),
        ("raise SystemExit('No good.')", True, "No good.", True),
        ("", False, "mldcm needs Python", True),
        (None, True, "rest of the mldcm folder", True),
    ],
)
def test_the_mac_launcher_starts_from_anywhere_and_waits_on_failure(
    tmp_path, script, python, message, fails
):
    folder, tools = tmp_path / "Zoë's mldcm (1) & co", tmp_path / "my tools"
    folder.mkdir()
    tools.mkdir()
    (tools / "dirname").symlink_to(shutil.which("dirname"))
    if python:
        (tools / "python3").symlink_to(Path(sys.executable).resolve())
    if script is not None:
        (folder / "start.py").write_text(script, encoding="utf-8")
    done = subprocess.run(
        [shutil.copy(MAC, folder), "--port", "a b"],
        env={"PATH": str(tools)},
        input="\n",
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    assert message in done.stdout
    assert (done.returncode != 0, "Press Return" in done.stdout) == (fails, fails)
