"""Where benchmarks find outside material and leave their results."""

import os
import sys
from pathlib import Path

import pandas as pd

RESULTS = Path(os.environ.get("MLDCM_RESULTS") or Path(__file__).parent / "results")


def outside(setting: str, what: str) -> Path:
    if not Path(os.environ.get(setting, "missing")).is_dir():
        sys.exit(f"Set {setting} to the folder of {what}.")
    return Path(os.environ[setting])


def data_set(name: str) -> tuple[pd.DataFrame, pd.DataFrame, Path]:
    """A public data set's answers, skill map and folder."""
    folder = outside("MLDCM_DATA", "public data sets") / name
    return pd.read_csv(folder / "responses.csv"), pd.read_csv(folder / "skills.csv"), folder


def show(title: str, table: pd.DataFrame | pd.Series, decimals: int = 3) -> None:
    print(f"\n## {title}\n{table.round(decimals).to_string()}", flush=True)
