"""Compiled programs, kept on disk by the shapes of their arguments and never by their values.

JAX's own cache saves only the compiling. This one also saves importing NumPyro and tracing the
model, which take longer than sampling a class does.
"""

import hashlib
import importlib
import os
import pickle
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jax
import numpy as np
from jax.experimental.serialize_executable import deserialize_and_load, serialize

from mldcm_core.home import private_folder
from mldcm_core.model.design import Variant

_COMPILED = ("chain", "effects", "levels", "messages", "nuts", "posterior", "programs")
"""Besides the model, the modules whose code goes into a program."""
_MOST_ON_DISK = 300
_tracing = threading.Lock()
"""NumPyro's handlers are not thread-safe."""


def load(name: str, variant: Variant, *arguments: Any) -> Callable[..., Any]:
    """`module.function` of this package, compiled for further arguments shaped like these."""
    leaves, tree = jax.tree.flatten(arguments)
    shapes = tuple(jax.ShapeDtypeStruct(x.shape, x.dtype) for x in leaves)
    return _load(name, variant, tree, shapes)


@lru_cache(maxsize=24)
def _load(name: str, variant: Variant, tree: Any, shapes: tuple[Any, ...]) -> Callable[..., Any]:
    key = hashlib.sha256(repr((_environment(), variant, tree, shapes)).encode()).hexdigest()
    path = private_folder("programs") / f"{name}-{key[:32]}"
    # Whatever is wrong with a stored program, compiling it afresh is the remedy.
    with suppress(Exception):
        program = deserialize_and_load(*pickle.loads(path.read_bytes()))
        path.touch()
        return program
    module, function = name.split(".")
    with _tracing:
        source = getattr(importlib.import_module(f"{__package__}.{module}"), function)
        lowered = jax.jit(partial(source, variant)).lower(*tree.unflatten(shapes))
    program = lowered.compile()
    with suppress(OSError):
        _store(path, pickle.dumps(serialize(program)))
    return program


def _store(path: Path, content: bytes) -> None:
    unfinished = path.with_name(f"{path.name}.{os.getpid()}")
    unfinished.write_bytes(content)
    unfinished.replace(path)
    by_last_use = sorted(path.parent.iterdir(), key=lambda stored: stored.stat().st_mtime)
    for stale in by_last_use[:-_MOST_ON_DISK]:
        stale.unlink()


@cache
def _environment() -> str:
    """All that machine code depends on besides shapes: our source, the libraries, the processor."""
    package = Path(__file__).parents[1]
    sources = sorted(package.glob("model/*.py"))
    sources += [package / "inference" / f"{module}.py" for module in _COMPILED]
    code = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    libraries = [version(library) for library in ("jax", "jaxlib", "numpyro")]
    processor = np.show_config(mode="dicts")["SIMD Extensions"]
    return repr((code, libraries, processor, sys.version, sys.platform))
