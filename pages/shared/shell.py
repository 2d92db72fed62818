"""What surrounds every page: the class picker, and news of the last action."""

import streamlit as st

from mldcm_core.data.problems import Undecided
from mldcm_core.errors import InputError, MldcmError
from pages.shared import access, screens, session
from pages.shared.text import escape


def show_error(error: MldcmError) -> None:
    if isinstance(error, InputError) and len(error.problems) > 1:
        lines = [f"- {escape(problem)}" for problem in error.problems]
        text = "\n".join([f"**{len(lines)} things need fixing**\n", *lines])
    else:
        text = escape(error)
    st.error(text, icon=":material/error:")
    problems = error.problems if isinstance(error, InputError) else ()
    if any(isinstance(p, Undecided) and p.option == "set_aside" for p in problems):
        st.page_link(screens.QUIZZES, label="Set a quiz aside", icon=":material/event_note:")


def sidebar() -> None:
    here = session.desk()
    names = {each.id: each.name for each in here.shelf.classes() if not each.problem}
    with st.sidebar:
        if names:
            st.session_state["open_class"] = here.open.file.id if here.open else None
            st.selectbox(
                "Open class",
                names,
                format_func=lambda class_id: names.get(class_id, ""),
                key="open_class",
                label_visibility="collapsed",
                on_change=lambda: session.open_class(st.session_state["open_class"]),
            )
        if session.is_sample():
            st.badge("Simulated: no real students", icon=":material/science:", color="violet")
        if here.mode is access.Mode.SIGN_IN:
            st.caption(f"Signed in as {escape(st.user.get('email') or st.user.get('name', ''))}")
            st.button("Sign out", on_click=st.logout)


def news() -> None:
    here = session.desk()
    if here.destination:
        destination, here.destination = here.destination, None
        st.switch_page(destination)
    if here.mode is access.Mode.VISIT:
        st.caption(
            ":orange-badge[This visit only] This server saves nothing: your classes go when you "
            "refresh or close the tab. To keep one, download a backup from My classes."
        )
    if here.error:
        show_error(here.error)
        st.toast("That did not go through. The top of the page says why.", icon=":material/error:")
    if here.notice:
        st.toast(escape(here.notice), icon=":material/check:")
    here.error = here.notice = None
