"""Tables, arrays and fits as bytes: Parquet, NumPy's `.npy` and JSON. Nothing here runs code."""

import io
import json
from collections.abc import Mapping
from dataclasses import asdict, fields

import numpy as np
import pandas as pd

from mldcm_core.data.classroom import Classroom
from mldcm_core.data.settings import Settings
from mldcm_core.data.timeline import Timeline
from mldcm_core.results.curves import Curves
from mldcm_core.results.fit import Diagnostics, Fit

_CLASS_TABLES = ("answers", "tags", "roster")
_LESSONS = "class/lessons.parquet"
_FIT_TABLES = ("sittings", "occasions", "chances", "parameters", "correlations")
_FIT_ARRAYS = ("p_correct", "mastery_bits")
_CURVE_ARRAYS = ("terms", "knots", "delays")


def encode_table(table: pd.DataFrame) -> bytes:
    return table.to_parquet(index=False)


def decode_table(data: bytes) -> pd.DataFrame:
    return pd.read_parquet(io.BytesIO(data))


def _encode_array(array: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def _decode_array(data: bytes) -> np.ndarray:
    return np.load(io.BytesIO(data), allow_pickle=False)


def encode_fit(fit: Fit) -> dict[str, bytes]:
    """A fit as named files."""
    classroom = fit.classroom
    details = {
        "settings": asdict(fit.settings),
        "dated": classroom.dated,
        "notes": classroom.notes,
        "diagnostics": asdict(fit.diagnostics),
    }
    files = {
        "fit.json": json.dumps(details, default=np.generic.item).encode(),
        **{f"class/{n}.parquet": encode_table(getattr(classroom, n)) for n in _CLASS_TABLES},
        **{f"{n}.parquet": encode_table(getattr(fit, n)) for n in _FIT_TABLES},
        **{f"{n}.npy": _encode_array(getattr(fit, n)) for n in _FIT_ARRAYS},
        **{f"curves/{n}.npy": _encode_array(getattr(fit.curves, n)) for n in _CURVE_ARRAYS},
        **{f"curves/{n}.npy": _encode_array(a) for n, a in asdict(fit.curves.timeline).items()},
    }
    if classroom.lessons is not None:
        files[_LESSONS] = encode_table(classroom.lessons)
    if fit.calibration is not None:
        files["calibration.mldcm"] = fit.calibration
    return files


def decode_fit(files: Mapping[str, bytes]) -> Fit:
    details = json.loads(files["fit.json"])
    diagnostics = details["diagnostics"]
    return Fit(
        classroom=Classroom(
            **{n: decode_table(files[f"class/{n}.parquet"]) for n in _CLASS_TABLES},
            dated=details["dated"],
            notes=tuple(details["notes"]),
            lessons=decode_table(files[_LESSONS]) if _LESSONS in files else None,
        ),
        curves=_decode_curves(files),
        diagnostics=Diagnostics(**diagnostics | {"warnings": tuple(diagnostics["warnings"])}),
        calibration=files.get("calibration.mldcm"),
        settings=Settings(**details.get("settings", {"partial_credit": False})),
        **{n: decode_table(files[f"{n}.parquet"]) for n in _FIT_TABLES},
        **{n: _decode_array(files[f"{n}.npy"]) for n in _FIT_ARRAYS},
    )


def _decode_curves(files: Mapping[str, bytes]) -> Curves:
    def arrays(*names: str) -> list[np.ndarray]:
        return [_decode_array(files[f"curves/{name}.npy"]) for name in names]

    if "curves/level.npy" in files:  # Format 1 had lines on the calendar, and nothing else.
        terms = np.stack(arrays("level", "slope"))
        knots, delays = np.zeros((0, *terms.shape[1:3]), np.float32), np.zeros(terms.shape[2])
        return Curves(terms, knots, Timeline.calendar(*arrays("centre", "scale")), delays)
    terms, knots, delays = arrays(*_CURVE_ARRAYS)
    timeline = Timeline(*arrays(*(field.name for field in fields(Timeline))))
    return Curves(terms, knots, timeline, delays)
