"""One person's classes: a folder with a file for each, or memory that lasts for one visit."""

import uuid
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from mldcm_core.store.class_file import ClassFile
from mldcm_core.store.database import Database, Deleted, StoreError
from mldcm_core.store.gradebook import Gradebook, unused

SUFFIX = ".sqlite"


@dataclass(frozen=True)
class Listing:
    id: str
    name: str
    sample: bool = False
    problem: str | None = None
    """Why the class cannot be opened."""


class Shelf:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._files: dict[str, ClassFile] = {}

    def _file(self, class_id: str) -> ClassFile:
        if class_id not in self._files:
            path = self._folder / f"{class_id}{SUFFIX}" if self._folder else None
            self._files[class_id] = ClassFile(class_id, Database(path))
        return self._files[class_id]

    def _ids(self) -> list[str]:
        if self._folder is None:
            return list(self._files)
        return [path.stem for path in self._folder.glob(f"*{SUFFIX}")]

    def classes(self) -> list[Listing]:
        """By name. One that cannot be opened is listed with the reason, and hides no other."""
        listings = []
        for class_id in self._ids():
            try:
                settings = self._file(class_id).settings()
                listings.append(Listing(class_id, settings["name"], settings["sample"]))
            except Deleted:
                continue
            except StoreError as error:
                listings.append(Listing(class_id, f"{class_id}{SUFFIX}", problem=str(error)))
        return sorted(listings, key=lambda listing: (listing.name.casefold(), listing.id))

    def open(self, class_id: str) -> ClassFile:
        """The class, which the next visit then starts with."""
        if class_id not in self._ids():
            raise Deleted
        if self._folder:
            with suppress(OSError):
                (self._folder / "last-opened").write_text(class_id, encoding="utf-8")
        return self._file(class_id)

    def last_opened(self) -> str | None:
        usable = [listing.id for listing in self.classes() if not listing.problem]
        if self._folder:
            with suppress(OSError):
                last = (self._folder / "last-opened").read_text(encoding="utf-8")
                if last in usable:
                    return last
        return usable[0] if usable else None

    def unused_name(self, name: str) -> str:
        return unused(name, {listing.name for listing in self.classes()})

    def create(self, book: Gradebook) -> ClassFile:
        book = replace(book, name=self.unused_name(book.name))
        file = self._file(uuid.uuid4().hex)
        file.create(book)
        return file

    def restore(self, backup: bytes) -> ClassFile:
        """Add the class in a backup, beside any class of the same name and never over it."""
        if not backup.startswith(b"SQLite format 3\0"):
            raise StoreError("This is not a backup made by mldcm. Choose a .mldcm-class file.")
        copy = ClassFile("", Database(None, backup))
        copy.verify()
        book, state = copy.load()
        copy.save(replace(book, name=self.unused_name(book.name)), book, state)
        file = self._file(uuid.uuid4().hex)
        copy.database.copy_to(file.database)
        return file

    def delete(self, class_id: str) -> None:
        self._file(class_id).database.delete()
        del self._files[class_id]
