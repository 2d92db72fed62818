"""Starting a fit, and what every page shows while one runs or is due."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from mldcm_core.errors import FitCancelled, MldcmError
from mldcm_core.inference import jobs
from mldcm_core.store import choosing, runs
from mldcm_core.store.gradebook import Gradebook
from mldcm_core.study.classroom import sample_class
from pages.shared import screens, session

_REFRESH_SECONDS = 0.4


def update() -> None:
    """Start working out the open class's results."""
    here = session.desk()
    if (opened := here.open) is None:
        return
    try:
        opened.run = runs.start(opened.file, opened.state, opened.book)
    except MldcmError as error:
        here.error = error


def start() -> None:
    """Update the open class's results, and wait for them on the Class page.

    Going there once they came could leave the screen blank: a refresh of the progress bar that is
    still on its way takes Streamlit back to the page that sent it.
    """
    update()
    here = session.desk()
    if here.open and here.open.run:
        here.destination = screens.CLASS


def change_and_update(change: Callable[[Gradebook], Gradebook], done: str) -> None:
    if session.edit(change, done):
        update()


def choose_and_update(**choices: object) -> None:
    change_and_update(partial(choosing.choose, **choices), "Settings saved.")


def open_sample() -> None:
    saved = [listing for listing in session.desk().shelf.classes() if listing.sample]
    if saved:
        session.open_class(saved[0].id)
    else:
        session.create_class(
            Gradebook.of(sample_class().classroom, "Sample (simulated)", sample=True)
        )
    opened = session.desk().open
    if opened and opened.state.fitted_basis != opened.state.basis:
        start()
    else:
        session.desk().destination = screens.CLASS


def warm_up() -> None:
    """Have the worker ready for the fit that is likely to come next."""
    if not st.session_state.get("worker_started"):
        st.session_state["worker_started"] = True
        jobs.warm_up()
    opened = session.desk().open
    if opened and opened.state.fitted_basis != opened.state.basis and not opened.run:
        warm_up_for(opened.book)


def warm_up_for_sample() -> None:
    """The worker compiles one thing at a time, so this is only for someone with no class yet."""
    if not st.session_state.get("warmed_for_sample"):
        st.session_state["warmed_for_sample"] = True
        jobs.warm_up(sample_class().classroom)


def warm_up_for(book: Gradebook) -> None:
    if st.session_state.get("warmed_for") is not book and book.is_ready and not book.calibration:
        st.session_state["warmed_for"] = book
        runs.prepare(book)


def follow() -> None:
    """Pick up a fit that another tab started, and announce one that has ended."""
    here = session.desk()
    if (opened := here.open) is None:
        return
    run = opened.run = opened.run or runs.running(opened.file)
    if run is None or not run.finished.is_set():
        return
    session.catch_up()
    kept = "Your last results are still here." if opened.fit else "Your class is as it was."
    if isinstance(run.error, FitCancelled):
        here.notice = f"Cancelled. {kept}"
    elif run.error:
        here.error = MldcmError(f"{run.error}\n{kept}")
    else:
        here.notice = "Results are ready."
    opened.run = None


def status(on_data_page: bool) -> None:
    opened = session.desk().open
    if opened and opened.run:
        st.session_state["progress_drawn"] = False
        _progress(opened.run)
    elif session.is_stale() and not on_data_page:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(
                "These results are out of date: the class has changed.", icon=":material/update:"
            )
            st.button("Update results", type="primary", on_click=update)


@st.fragment(run_every=_REFRESH_SECONDS)
def watch(job: jobs.Job) -> None:
    """Follow a check that runs beside the results, and draw the page again when it ends."""
    if job.done:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        _bar(job)
        if st.button("Cancel", key="cancel_trial"):
            job.cancel()
            st.rerun()


def _bar(job: jobs.Job) -> None:
    progress = job.progress
    so_far = f"{progress.fraction:.0%}" if progress.fraction else "this takes longer the first time"
    st.progress(progress.fraction, f"{progress.stage} · {so_far}")


@st.fragment(run_every=_REFRESH_SECONDS)
def _progress(run: runs.Run) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center", gap="medium"):
        _bar(run.job)
        st.button("Cancel", on_click=run.job.cancel)
    # Waiting out the interval here shows results the moment they come. The first drawing is part
    # of a whole page, which must not wait.
    if st.session_state["progress_drawn"] and run.finished.wait(_REFRESH_SECONDS):
        st.rerun()
    st.session_state["progress_drawn"] = True
