"""Where mldcm keeps saved classes and compiled programs, and where its own files are."""

import os
from pathlib import Path

import platformdirs


def private_folder(name: str) -> Path:
    """A folder under `MLDCM_HOME`, or the user's data folder, that only this user can open."""
    home = Path(os.environ.get("MLDCM_HOME") or platformdirs.user_data_dir("mldcm", False))
    folder = home / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    return folder


def shipped(name: str) -> Path:
    """`app.py` or `assets`: a checkout has them beside the package, and a wheel inside it."""
    package = Path(__file__).parent
    installed = package / "dashboard" / name
    return installed if installed.exists() else package.parent / name
