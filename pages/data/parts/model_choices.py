"""The controls for a class's settings. Each saves as it is changed."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from mldcm_core.data import setting_words
from mldcm_core.data.limits import SMALLEST_GROUP
from mldcm_core.data.settings import DEFAULTS, MODELS, RULES
from mldcm_core.store import choosing
from mldcm_core.store.gradebook import Gradebook
from pages.data.parts import controls

ALLOWANCES = {
    "partial_credit": (
        "Count part marks as evidence",
        "2 out of 3 then says more than 0 does. Switched off, it counts as wrong.",
    ),
    "groups": (
        "Let groups differ in start and growth",
        f"Needed to measure the gaps between the roster's groups of {SMALLEST_GROUP} or more. "
        "A student's group then has some say in their labels.",
    ),
    "repeats": (
        "Allow for earlier answers to a repeated question",
        "Students tend to repeat their answer, right or wrong, whatever they have learnt since.",
    ),
}


def model(book: Gradebook) -> None:
    st.subheader("How students change", anchor=False)
    _radio(book, "model", MODELS, setting_words.model_title)
    if setting_words.forgetting_is_a_choice(book.settings):
        about = "Switched off, a skill is kept for good once it is mastered."
        _switch(book, "forgetting", "Allow for forgetting", about)


def rule(book: Gradebook) -> None:
    st.subheader("Questions with several skills", anchor=False)
    _radio(book, "rule", RULES, setting_words.rule_title)
    if note := choosing.why_idle(book, "rule"):
        st.caption(f":material/info: {note}")


def allowances(book: Gradebook) -> None:
    st.subheader("What to allow for", anchor=False)
    for name, (label, about) in ALLOWANCES.items():
        _switch(book, name, label, about)


def reset(book: Gradebook) -> None:
    if book.settings != DEFAULTS:
        back = controls.saver(
            lambda b: replace(b, settings=DEFAULTS), "Standard settings restored."
        )
        st.button(
            "Back to the standard settings",
            icon=":material/restart_alt:",
            type="tertiary",
            on_click=back,
        )


def _radio(
    book: Gradebook, name: str, meanings: dict[str, str], title: Callable[[str], str]
) -> None:
    standard = getattr(DEFAULTS, name)
    st.radio(
        name.capitalize(),
        meanings,
        list(meanings).index(getattr(book.settings, name)),
        lambda option: f"**{title(option)}**" + " :gray-badge[Standard]" * (option == standard),
        captions=list(meanings.values()),
        label_visibility="collapsed",
        **_saving(book, name),
    )


def _switch(book: Gradebook, name: str, label: str, about: str) -> None:
    note = choosing.why_idle(book, name)
    with st.container(gap=None):
        st.toggle(f"**{label}**", getattr(book.settings, name), **_saving(book, name))
        st.caption(f"{about}  \n:material/info: {note}" if note else about)


def _saving(book: Gradebook, name: str) -> dict[str, Any]:
    def choose(book: Gradebook, value: object) -> Gradebook:
        return choosing.choose(book, **{name: value})

    return controls.saving_choice(name, getattr(book.settings, name), choose, "Settings saved.")
