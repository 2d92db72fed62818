"""Replications that are written down as they finish, so that a long run can stop and resume."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm import tqdm

Record = dict[str, Any]


def replicate(path: Path, cases: Sequence[Record], run: Callable[..., Record]) -> pd.DataFrame:
    """A row for each case: its fields and those of `run(**case)`, unless already on file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        file.seek(0)
        # A run that was killed may have left half a line.
        whole = (stored := file.read())[: stored.rfind(b"\n") + 1]
        file.truncate(len(whole))
        done = {json.dumps(case): found for case, found in map(json.loads, whole.splitlines())}
        waiting = [case for case in cases if json.dumps(case) not in done]
        for case in tqdm(waiting, desc=path.stem, unit="fit", leave=False, disable=None):
            done[json.dumps(case)] = found = run(**case)
            file.write(json.dumps([case, found]).encode() + b"\n")
            file.flush()
    return pd.DataFrame([case | done[json.dumps(case)] for case in cases])
