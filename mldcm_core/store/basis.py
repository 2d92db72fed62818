"""A saved class's named settings, and the hash of all in it that results depend on."""

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from typing import Any

_PARTS = ("answers", "roster", "tags", "links", "lessons", "calibration")
_SETTINGS = ("ignored", "set_aside", "credit", "model")


def read_settings(db: sqlite3.Connection) -> dict[str, Any]:
    return {name: json.loads(text) for name, text in db.execute("SELECT name, json FROM settings")}


def write_settings(db: sqlite3.Connection, **settings: object) -> None:
    rows = [(name, json.dumps(value)) for name, value in settings.items()]
    db.executemany("INSERT OR REPLACE INTO settings VALUES (?, ?)", rows)


def basis_of(db: sqlite3.Connection, names: Sequence[str] = _SETTINGS) -> str:
    settings = read_settings(db)
    parts = db.execute("SELECT name, sha256 FROM parts ORDER BY name")
    digests = [digest for name, digest in parts if name.startswith(_PARTS)]
    basis = json.dumps([digests, *(settings[name] for name in names)])
    return hashlib.sha256(basis.encode()).hexdigest()
