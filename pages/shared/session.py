"""The class that this browser tab has open. Pages read and change it only through here."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import pandas as pd
import streamlit as st

from mldcm_core.errors import MldcmError
from mldcm_core.results.cuts import Cuts
from mldcm_core.results.fit import Fit
from mldcm_core.results.overrides import no_overrides
from mldcm_core.store import overriding, quizzes, renames, runs
from mldcm_core.store.class_file import ChangedElsewhere, ClassFile, State
from mldcm_core.store.database import StoreError
from mldcm_core.store.gradebook import Gradebook
from mldcm_core.store.shelf import Shelf
from mldcm_core.store.snapshots import Snapshot
from pages.shared import access, screens


@dataclass
class OpenClass:
    file: ClassFile
    book: Gradebook
    state: State
    fit: Fit | None = None
    earlier: list[Snapshot] = field(default_factory=list)
    results_seen: tuple[int | None, int] | None = None
    run: runs.Run | None = None
    overtaken: bool = False
    """The page that the user just acted on showed the class before another tab changed it."""
    undo: tuple[Gradebook, str] | None = None
    """The gradebook before the last change, and what the user was told of that change."""


@dataclass
class Desk:
    mode: access.Mode
    shelf: Shelf
    open: OpenClass | None = None
    error: MldcmError | None = None
    """Shown once, at the top of the next page drawn."""
    notice: str | None = None
    destination: str | None = None
    """The page to show next, for callbacks, which cannot switch pages themselves."""


def desk() -> Desk:
    mode = access.mode()
    if "desk" not in st.session_state or st.session_state["desk"].mode is not mode:
        st.session_state["desk"] = Desk(mode, access.open_shelf(mode))
        shelf = desk().shelf
        if last := shelf.last_opened():
            open_class(last)
    return st.session_state["desk"]


def open_class(class_id: str) -> None:
    try:
        file = desk().shelf.open(class_id)
        desk().open = OpenClass(file, *file.load())
    except StoreError as error:
        desk().error = error


def create_class(book: Gradebook) -> bool:
    """Save a new class and open it. If that fails, the next page drawn says why."""
    try:
        file = desk().shelf.open(desk().shelf.create(book).id)
        desk().open = OpenClass(file, replace(book, name=file.settings()["name"]), file.state())
    except StoreError as error:
        desk().error = error
        return False
    return True


def delete_class(class_id: str) -> None:
    here = desk()
    if here.open and here.open.file.id == class_id:
        if run := runs.running(here.open.file):
            run.job.cancel()
        here.open = None
    here.shelf.delete(class_id)
    if here.open is None and (last := here.shelf.last_opened()):
        open_class(last)


@contextmanager
def page_view() -> Iterator[None]:
    """Draw a page from what is saved now, by this tab, another tab or a finished fit."""
    here = desk()
    catch_up()
    try:
        yield
    finally:
        if here.open:
            here.open.overtaken = False


def catch_up() -> None:
    here = desk()
    if (opened := here.open) is None:
        return
    try:
        state = opened.file.state()
        if state.revision != opened.state.revision:
            opened.overtaken = True
            opened.book, state = opened.file.load()
            opened.undo = None
        opened.state = state
    except StoreError as error:
        here.open, here.error = None, error
        return
    if opened.results_seen != (state.snapshot, state.erasures):
        opened.results_seen, opened.fit = (state.snapshot, state.erasures), None
        outcome = opened.run.outcome if opened.run else None
        try:
            opened.fit = outcome[0] if outcome and outcome[1] == state else opened.file.fit()
            opened.earlier = opened.file.snapshots()[1 if opened.fit else 0 :]
        except StoreError as error:
            here.error = error


def edit(
    change: Callable[[Gradebook], Gradebook],
    done: str | None = None,
    renamed_skills: Mapping[str, str] | None = None,
    erased: Collection[str] = (),
) -> bool:
    """Change the open class and save it. If that fails, the next page drawn says why.

    `done` tells the user what happened, and makes the change one that they can undo.
    """
    here = desk()
    if (opened := here.open) is None:
        return False
    try:
        if opened.overtaken:
            raise ChangedElsewhere
        book = change(opened.book)
        opened.state = opened.file.save(book, opened.book, opened.state, renamed_skills, erased)
    except MldcmError as error:
        here.error = error
        return False
    opened.undo = (opened.book, done) if done and not erased and not renamed_skills else None
    opened.book, here.notice = book, done
    return True


def gradebook() -> Gradebook | None:
    opened = desk().open
    return opened.book if opened else None


def current_fit() -> Fit | None:
    """The same object on every rerun, until there are new results."""
    opened = desk().open
    return opened.fit if opened else None


def is_stale() -> bool:
    """Whether the class has changed since its results were worked out."""
    opened = desk().open
    return bool(opened and opened.fit and opened.state.basis != opened.state.fitted_basis)


def previous_snapshots() -> list[Snapshot]:
    """Newest first, without the current results."""
    opened = desk().open
    return opened.earlier if opened else []


def class_name() -> str:
    book = gradebook()
    return book.name if book else ""


def is_sample() -> bool:
    book = gradebook()
    return bool(book and book.sample)


def cuts() -> Cuts:
    """Under the names that the current results use."""
    book, fit = gradebook(), current_fit()
    return renames.cuts_for_fit(book, fit) if book and fit else Cuts()


def sittings_of(snapshot: Snapshot) -> pd.DataFrame:
    """Under the names that the current results use."""
    book, fit, sittings = gradebook(), current_fit(), snapshot.sittings
    return renames.sittings_for_fit(book, fit, sittings) if book and fit else sittings


def overrides() -> pd.DataFrame:
    """The teacher's own labels, under the names that the current results use."""
    book, fit = gradebook(), current_fit()
    return overriding.for_fit(book, fit) if book and fit else no_overrides()


def worded(table: pd.DataFrame, columns: Collection[str] = ("item",)) -> pd.DataFrame:
    """With the questions in these columns as the teacher wrote them."""
    book = gradebook()
    return quizzes.worded(book, table, columns) if book else table


def set_cuts(new: Cuts) -> None:
    if (fit := current_fit()) and new != cuts():
        edit(lambda book: renames.with_cuts(book, fit, new))


def open_student(student: str, skill: str | None = None) -> None:
    st.session_state["student"] = student
    st.session_state["first_skill"] = skill
    st.switch_page(screens.STUDENT)


def undo() -> None:
    opened = desk().open
    if opened is None or opened.undo is None:
        return
    before, _ = opened.undo
    if edit(lambda _: before):
        desk().notice = "Undone."
