"""Remember what was worked out from a fit, for as long as the fit itself is in use."""

import weakref
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from mldcm_core.results.fit import Fit

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def per_fit(
    function: Callable[Concatenate[Fit, Arguments], Result],
) -> Callable[Concatenate[Fit, Arguments], Result]:
    """Cache by the fit's identity. Callers share the result, so they must not change it."""
    caches: weakref.WeakKeyDictionary[Fit, Callable[..., Result]] = weakref.WeakKeyDictionary()

    @wraps(function)
    def cached(fit: Fit, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if fit not in caches:
            # A strong reference from the cache to its key would keep every fit alive.
            reference: Callable[[], Any] = weakref.ref(fit)
            caches[fit] = lru_cache(32)(lambda *a, **k: function(reference(), *a, **k))
        return caches[fit](*args, **kwargs)

    return cached
