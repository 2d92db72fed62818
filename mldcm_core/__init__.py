"""mldcm: skill mastery and growth from the quizzes a class already takes.

The names of `mldcm_core.api` are available here. They load on first use, so that the worker
process and `mldcm --help` do not pay for pandas.
"""

from importlib import import_module
from typing import Any

from mldcm_core.errors import InputError, MldcmError

__version__ = "0.1.0"
__all__ = [
    "Cuts",
    "InputError",
    "MldcmError",
    "Settings",
    "classify",
    "cohort",
    "compare",
    "current_status",
    "curves",
    "fit",
    "group_differences",
    "groups",
    "growth",
    "plan",
    "predictions",
    "read",
    "report",
    "score",
    "write",
]


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(import_module("mldcm_core.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
