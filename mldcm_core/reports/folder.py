"""The folder of results that the command line writes."""

import hashlib
import json
import math
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from mldcm_core.data.setting_words import summary
from mldcm_core.errors import InputError
from mldcm_core.inference.calibration import read_calibration
from mldcm_core.reports.csv_file import to_csv
from mldcm_core.results import tables
from mldcm_core.results.cuts import Cuts
from mldcm_core.results.fit import Fit
from mldcm_core.results.records import ever_tested
from mldcm_core.results.trust import marked


def write_folder(fit: Fit, cuts: Cuts, folder: str | Path, predictions: bool = False) -> list[Path]:
    """Write every result file into `folder`, and return their paths."""
    results = {
        "classifications.csv": tables.classifications(fit, cuts),
        "current_status.csv": tables.current_status(fit, cuts),
        "curves.csv": tables.curves(fit),
        "cohort.csv": tables.cohort(fit),
        "growth.csv": tables.growth(fit),
        "parameters.csv": tables.parameters(fit),
    }
    optional = {
        "groups.csv": tables.groups(fit),
        "group_differences.csv": tables.group_differences(fit),
        "predictions.csv": tables.predictions(fit) if predictions else pd.DataFrame(),
    }
    results |= {name: table for name, table in optional.items() if len(table)}
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    for name in optional:  # One left by an earlier run would pass for this fit's.
        (folder / name).unlink(missing_ok=True)
    for name, table in results.items():
        (folder / name).write_bytes(to_csv(marked(table, fit)))
    others = {"fit.json": json.dumps(_summary(fit, cuts), indent=2).encode() + b"\n"}
    if fit.calibration is not None:
        others["calibration.mldcm"] = fit.calibration
    else:
        _set_aside_unless_used(folder / "calibration.mldcm", fit)
    for name, data in others.items():
        (folder / name).write_bytes(data)
    return [folder / name for name in (*results, *others)]


def _set_aside_unless_used(path: Path, scored: Fit) -> None:
    """Another run's calibration must not pass for this one's. It cost a fit, so it is kept."""
    if not path.is_file():
        return
    data = path.read_bytes()
    with suppress(InputError):
        if read_calibration(data).parameters.equals(scored.parameters):
            return
    path.replace(path.with_stem(f"earlier-calibration-{hashlib.sha256(data).hexdigest()[:8]}"))


def _summary(fit: Fit, cuts: Cuts) -> dict[str, Any]:
    """The contents of `fit.json`."""
    classroom = fit.classroom
    diagnostics = {
        # JSON has no NaN or infinity.
        name: None if isinstance(value, float) and not math.isfinite(value) else value
        for name, value in asdict(fit.diagnostics).items()
    }
    return {
        **diagnostics,
        "settings": asdict(fit.settings) | {"hours": classroom.lessons is not None},
        "model_summary": summary(fit.settings, classroom),
        "input_hash": classroom.fingerprint,
        "students": int(ever_tested(fit).any(axis=1).sum()),
        "skills": len(classroom.skills),
        "assessments": len(classroom.assessments),
        "answers": int(classroom.answers["correct"].count()),
        "cuts": cuts.to_dict(),
        "notes": classroom.notes,
    }
