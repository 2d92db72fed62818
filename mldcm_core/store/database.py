"""One class's SQLite database: its format, its version, and all-or-nothing access to it."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

from mldcm_core.errors import MldcmError

FORMAT_VERSION = 2
APPLICATION_ID = int.from_bytes(b"mDCM")

_SCHEMA = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
    "CREATE TABLE settings (name TEXT PRIMARY KEY, json TEXT NOT NULL)",
    "CREATE TABLE parts (name TEXT PRIMARY KEY, sha256 TEXT NOT NULL, data BLOB NOT NULL)",
    """CREATE TABLE snapshots (id INTEGER PRIMARY KEY AUTOINCREMENT, taken TEXT NOT NULL,
        basis TEXT NOT NULL, json TEXT NOT NULL, sittings BLOB NOT NULL)""",
    "CREATE TABLE results (name TEXT PRIMARY KEY, data BLOB NOT NULL)",
)


class StoreError(MldcmError):
    """A saved class could not be opened or changed. It is as it was."""


class Deleted(StoreError):
    def __init__(self) -> None:
        super().__init__("This class has been deleted.")


def version_of(connection: sqlite3.Connection) -> int:
    return connection.execute("PRAGMA user_version").fetchone()[0]


def _check_format(connection: sqlite3.Connection) -> None:
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    version = version_of(connection)
    kinds = {kind for (kind,) in connection.execute("SELECT type FROM sqlite_master")}
    if not kinds:
        raise Deleted
    if application == APPLICATION_ID and version > FORMAT_VERSION:
        raise StoreError(
            f"This class was saved by a newer mldcm (format {version}; this one reads up to "
            f"{FORMAT_VERSION}). It has not been changed. Update mldcm to open it."
        )
    if application != APPLICATION_ID or not kinds <= {"table", "index"}:
        raise StoreError("This is not a class saved by mldcm.")


class Database:
    """A file, open only while in use, or with no `path` a database that lives in memory."""

    def __init__(self, path: Path | None, contents: bytes | None = None) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._memory = None if path else self._configured(":memory:")
        if self._memory and contents:
            self._memory.deserialize(contents)

    @staticmethod
    def _configured(target: str) -> sqlite3.Connection:
        return sqlite3.connect(
            target, uri=True, timeout=30, isolation_level=None, check_same_thread=False
        )

    @contextmanager
    def _connection(self, create: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            if self._memory:
                with self._lock:
                    yield self._memory
            elif self.path and (create or self.path.exists()):
                # `as_uri` would make a host of a network drive's server, which SQLite refuses.
                uri = f"file:{quote(str(self.path.resolve()))}?mode={'rwc' if create else 'rw'}"
                with closing(self._configured(uri)) as connection:
                    connection.execute("PRAGMA secure_delete = ON")
                    connection.execute("PRAGMA temp_store = MEMORY")
                    yield connection
            else:
                raise Deleted
        except sqlite3.DatabaseError as error:
            raise StoreError(f"This class could not be read or saved: {error}.") from error

    @contextmanager
    def transaction(self, write: bool = False, new: bool = False) -> Iterator[sqlite3.Connection]:
        """Everything inside happens, or nothing does, even if the process is killed."""
        with self._connection(create=new) as connection, connection:
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            for statement in _SCHEMA if new else ():
                connection.execute(statement)
            _check_format(connection)
            yield connection

    def compact(self) -> None:
        """Rewrite the file from what it now holds, so that no page keeps anything older."""
        with self._connection() as connection:
            connection.execute("VACUUM")

    def contents(self) -> bytes:
        with self.transaction() as connection:
            return connection.serialize()

    def copy_to(self, target: "Database") -> None:
        with self._connection() as source, target._connection(create=True) as copy:
            source.backup(copy)

    def delete(self) -> None:
        with self._lock:
            if self._memory:
                self._memory.close()
                self._memory = None
        if self.path:
            self.path.unlink(missing_ok=True)
            self.path.with_name(f"{self.path.name}-journal").unlink(missing_ok=True)
