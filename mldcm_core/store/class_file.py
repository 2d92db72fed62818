"""A saved class: its gradebook, its latest results and its snapshots."""

import hashlib
import json
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any

import pandas as pd

from mldcm_core.data.settings import Settings
from mldcm_core.results.cuts import Cuts
from mldcm_core.results.fit import Fit
from mldcm_core.store.basis import basis_of, read_settings, write_settings
from mldcm_core.store.database import Database, StoreError
from mldcm_core.store.encoding import decode_fit, decode_table, encode_fit, encode_table
from mldcm_core.store.erasing import fit_without, rows_without
from mldcm_core.store.gradebook import Gradebook
from mldcm_core.store.snapshots import Snapshot
from mldcm_core.store.upgrading import is_current, upgrade

_TABLES = ("answers", "wording", "roster", "matches", "former_ids", "tags", "links", "plan")
_SOMETIMES = ("lessons", "overrides")
"""Tables that are stored only when they have rows."""
_CALIBRATION = "calibration.mldcm"
_DAMAGED = "This class's file is damaged. Restore a backup."


class ChangedElsewhere(StoreError):
    def __init__(self) -> None:
        super().__init__(
            "This class was changed in another tab, so your last change was not saved. "
            "You now see the class as it stands. Make the change again if you still want it."
        )


@contextmanager
def _decoding(message: str) -> Iterator[None]:
    try:
        yield
    except (KeyError, ValueError, TypeError, OSError, EOFError) as error:
        raise StoreError(message) from error


@dataclass(frozen=True)
class State:
    """Where a class stands. Cheap to read, so that every page view can check it."""

    revision: int
    """Counts changes to the gradebook."""
    erasures: int
    """Counts deletions of students."""
    basis: str
    """A hash of all that results depend on."""
    snapshot: int | None
    """The snapshot that the latest results are."""
    fitted_basis: str | None


class ClassFile:
    def __init__(self, class_id: str, database: Database) -> None:
        self.id = class_id
        self.database = database

    def create(self, book: Gradebook) -> None:
        with self.database.transaction(write=True, new=True) as db:
            write_settings(db, revision=0, erasures=0)
            _write_book(db, book, None)

    def settings(self) -> dict[str, Any]:
        with self.database.transaction() as db:
            return read_settings(db)

    def state(self) -> State:
        self._upgrade()
        with self.database.transaction() as db:
            return _state(db)

    def _upgrade(self) -> None:
        with self.database.transaction() as db:
            current = is_current(db)
        if not current:
            with _decoding(_DAMAGED), self.database.transaction(write=True) as db:
                upgrade(db)

    @_decoding(_DAMAGED)
    def load(self) -> tuple[Gradebook, State]:
        self._upgrade()
        with self.database.transaction() as db:
            settings, state = read_settings(db), _state(db)
            parts = dict(db.execute("SELECT name, data FROM parts"))
        tables = [*_TABLES, *(name for name in _SOMETIMES if f"{name}.parquet" in parts)]
        book = Gradebook(
            name=settings["name"],
            sample=settings["sample"],
            skills=tuple(settings["skills"]),
            ignored=frozenset(settings["ignored"]),
            set_aside=frozenset(settings["set_aside"]),
            credit=settings["credit"],
            settings=Settings(**settings["model"]),
            cuts=Cuts.from_dict(settings["cuts"]),
            calibration=parts.get(_CALIBRATION),
            **{name: decode_table(parts[f"{name}.parquet"]) for name in tables},
        )
        return book, state

    def save(
        self,
        book: Gradebook,
        before: Gradebook,
        seen: State,
        renamed_skills: Mapping[str, str] | None = None,
        erased: Collection[str] = (),
    ) -> State:
        """Write what differs from `before`, unless the class has changed since it was `seen`.

        Snapshots follow `renamed_skills`, and the `erased` students leave all results.
        """
        with self.database.transaction(write=True) as db:
            state = _state(db)
            if state.revision != seen.revision:
                raise ChangedElsewhere
            _write_book(db, book, before)
            write_settings(db, revision=state.revision + 1, erasures=state.erasures + bool(erased))
            if renamed_skills or erased:
                _rewrite_snapshots(db, renamed_skills or {}, erased)
            if erased and (fit := _fit(db)):
                _write_fit(db, fit_without(fit, erased))
            state = _state(db)
        if erased:
            self.database.compact()
        return state

    def fit(self) -> Fit | None:
        with self.database.transaction() as db:
            return _fit(db)

    def save_fit(self, fit: Fit, started: State) -> State:
        """Make `fit` the latest results. `started` is the class as it stood when the fit began."""
        with self.database.transaction(write=True) as db:
            state = _state(db)
            if state.erasures != started.erasures:
                raise StoreError(
                    "A student was deleted while these results were being worked out, so they "
                    "were not kept. Update the results again."
                )
            if state.fitted_basis == started.basis:
                db.execute("DELETE FROM snapshots WHERE id = ?", (state.snapshot,))
            details = {
                "assessments": list(fit.classroom.assessments.index),
                "converged": bool(fit.diagnostics.converged),
            }
            taken = datetime.now(UTC).isoformat(timespec="seconds")
            db.execute(
                "INSERT INTO snapshots (taken, basis, json, sittings) VALUES (?, ?, ?, ?)",
                (taken, started.basis, json.dumps(details), encode_table(fit.sittings)),
            )
            _write_fit(db, fit)
            return _state(db)

    def snapshots(self) -> list[Snapshot]:
        """Newest first, the latest results among them."""
        with self.database.transaction() as db:
            rows = db.execute("SELECT id, taken, json FROM snapshots ORDER BY id DESC").fetchall()
        return [
            Snapshot(
                taken=datetime.fromisoformat(taken).astimezone(),
                assessments=tuple(details["assessments"]),
                converged=details["converged"],
                load_sittings=partial(self._sittings, snapshot),
            )
            for snapshot, taken, text in rows
            for details in [json.loads(text)]
        ]

    def _sittings(self, snapshot: int) -> pd.DataFrame:
        with self.database.transaction() as db:
            return _sittings(db, snapshot)

    def backup(self) -> bytes:
        return self.database.contents()

    @_decoding("This file is damaged. Try an earlier backup.")
    def verify(self) -> None:
        """Read everything once, and refuse a class that is damaged anywhere."""
        with self.database.transaction() as db:
            for stated, data in db.execute("SELECT sha256, data FROM parts"):
                if hashlib.sha256(data).hexdigest() != stated:
                    raise ValueError("checksum")
        self.load()
        self.fit()
        for snapshot in self.snapshots():
            snapshot.load_sittings()


def _state(db: sqlite3.Connection) -> State:
    settings = read_settings(db)
    latest = db.execute(
        "SELECT id, basis FROM snapshots WHERE EXISTS (SELECT 1 FROM results) ORDER BY id DESC"
    ).fetchone()
    return State(
        settings["revision"],
        settings["erasures"],
        basis_of(db),
        *(latest or (None, None)),
    )


def _write_book(db: sqlite3.Connection, book: Gradebook, before: Gradebook | None) -> None:
    write_settings(
        db,
        name=book.name,
        sample=book.sample,
        skills=book.skills,
        ignored=sorted(book.ignored),
        set_aside=sorted(book.set_aside),
        credit=book.credit,
        model=asdict(book.settings),
        cuts=book.cuts.to_dict(),
    )
    filled = [name for name in _SOMETIMES if len(getattr(book, name))]
    for name in set(_SOMETIMES) - set(filled):
        db.execute("DELETE FROM parts WHERE name = ?", (f"{name}.parquet",))
    parts = {
        f"{name}.parquet": encode_table(getattr(book, name))
        for name in (*_TABLES, *filled)
        if getattr(book, name) is not getattr(before, name, None)
    }
    if book.calibration is None:
        db.execute("DELETE FROM parts WHERE name = ?", (_CALIBRATION,))
    elif before is None or book.calibration is not before.calibration:
        parts[_CALIBRATION] = book.calibration
    rows = [(name, hashlib.sha256(data).hexdigest(), data) for name, data in parts.items()]
    db.executemany("INSERT OR REPLACE INTO parts VALUES (?, ?, ?)", rows)


@_decoding("The saved results can't be read. Your scores are safe: work the results out again.")
def _fit(db: sqlite3.Connection) -> Fit | None:
    files = dict(db.execute("SELECT name, data FROM results"))
    return decode_fit(files) if files else None


def _write_fit(db: sqlite3.Connection, fit: Fit | None) -> None:
    db.execute("DELETE FROM results")
    db.executemany("INSERT INTO results VALUES (?, ?)", encode_fit(fit).items() if fit else ())


def _sittings(db: sqlite3.Connection, snapshot: int) -> pd.DataFrame:
    row = db.execute("SELECT sittings FROM snapshots WHERE id = ?", (snapshot,)).fetchone()
    if row is None:
        raise ChangedElsewhere
    return decode_table(row[0])


def _rewrite_snapshots(
    db: sqlite3.Connection, renamed: Mapping[str, str], erased: Collection[str]
) -> None:
    for (snapshot,) in db.execute("SELECT id FROM snapshots").fetchall():
        sittings = rows_without(_sittings(db, snapshot), erased).replace({"skill": dict(renamed)})
        row = encode_table(sittings), snapshot
        db.execute("UPDATE snapshots SET sittings = ? WHERE id = ?", row)
