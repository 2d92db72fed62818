"""Bringing a class that was saved in an earlier format up to the present one."""

import sqlite3
from dataclasses import asdict

from mldcm_core.data.scoring import part_marks
from mldcm_core.data.settings import DEFAULTS
from mldcm_core.store.basis import basis_of, write_settings
from mldcm_core.store.database import FORMAT_VERSION, version_of
from mldcm_core.store.encoding import decode_table


def is_current(db: sqlite3.Connection) -> bool:
    return version_of(db) == FORMAT_VERSION


def upgrade(db: sqlite3.Connection) -> None:
    """Format 1 had no choice of model, and counted part marks as wrong.

    The class takes the default settings. Its results stay, and go out of date only if those
    settings would change them.
    """
    if is_current(db):
        return
    before = basis_of(db, ("ignored", "set_aside", "credit"))
    write_settings(db, model=asdict(DEFAULTS))
    if not _ignored_part_marks(db):
        db.execute("UPDATE snapshots SET basis = ? WHERE basis = ?", (basis_of(db), before))
    db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _ignored_part_marks(db: sqlite3.Connection) -> bool:
    """A class that is scored from a calibration goes on as that says."""
    row = db.execute("SELECT data FROM results WHERE name = 'class/answers.parquet'").fetchone()
    scored = db.execute("SELECT 1 FROM parts WHERE name = 'calibration.mldcm'").fetchone()
    return bool(row) and not scored and bool(part_marks(decode_table(row[0])).any())
