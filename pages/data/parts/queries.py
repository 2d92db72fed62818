"""The questions that a file leaves open, as widgets. Each returns the reply so far, or None."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from mldcm_core.data.problems import quoted
from mldcm_core.importers import Query, Reading
from pages.shared.text import escape

_FEW = 4
_USUAL_ROLES = ("student", "name", "date", "item", "score")


def ask(reading: Reading, key: str) -> dict[str, Any]:
    """The replies so far, by reading option."""
    replies = {}
    distinct = {query.option: query for query in reading.queries}.values()
    for query in sorted(distinct, key=lambda query: query.kind != "columns"):
        own = f"{key}/{query.option}"
        if query.kind == "columns":
            # Turning the table gives it other columns.
            reply = _columns(query, reading.preview, f"{own}/{hash(tuple(reading.preview))}")
        else:
            with st.container(gap="xsmall"):
                st.markdown(f"**{escape(query.text)}**")
                reply = _WIDGETS[query.kind](query, own)
        if reply is not None:
            replies[query.option] = reply
    return replies


def _given(replies: dict[str, Any]) -> dict[str, Any] | None:
    return {subject: reply for subject, reply in replies.items() if pd.notna(reply)} or None


def _dates(query: Query, key: str) -> Any:
    replies = {}
    with st.container(horizontal=True):
        for place, (quiz, label) in enumerate(query.subjects.items()):
            hint = st.session_state.setdefault(f"{key}/{place}/hint", query.suggested.get(quiz))
            date = st.date_input(
                f"Date of {escape(label)}",
                hint,
                key=f"{key}/{place}",
                format="YYYY-MM-DD",
                width=220,
            )
            replies[quiz] = date if query.required or date != hint else None
    return _given(replies)


def _radio(query: Query, label: str, key: str, show_label: bool) -> Any:
    return st.radio(
        escape(label),
        list(query.choices),
        None,
        lambda value: escape(query.choices[value]),
        key,
        horizontal=True,
        label_visibility="visible" if show_label else "collapsed",
    )


def _choice(query: Query, key: str) -> Any:
    """Nothing is chosen for the teacher where a reply is needed. Elsewhere the usual one stands."""
    if not query.subjects:
        usual = None if query.required else query.suggested
        # A roster added later can settle a question that was open.
        if usual is not None and st.session_state.get(key) is None:
            st.session_state[key] = usual
        reply = _radio(query, query.text, key, show_label=False)
        return None if reply == usual else reply
    if not query.required and len(query.choices) == 2:
        usual, other = query.choices
        kept = query.choices[usual]
        exceptions = st.pills(
            escape(f'Click any that are "{query.choices[other]}". Otherwise: "{kept}".'),
            query.subjects,
            selection_mode="multi",
            format_func=lambda subject: escape(query.subjects[subject]),
            key=key,
            wrap=True,
        )
        return dict.fromkeys(exceptions, other) or None
    if len(query.subjects) > _FEW and not st.toggle("Answer one by one", key=f"{key}/each"):
        st.caption(escape(quoted(query.subjects.values(), 12)))
        return _radio(query, query.text, key, show_label=False)
    return _given(
        {
            subject: _radio(query, label, f"{key}/{subject}", show_label=True)
            for subject, label in query.subjects.items()
        }
    )


def _grid(query: Query, values: pd.Series, column: Any, key: str) -> dict[str, Any]:
    edited = st.data_editor(
        pd.DataFrame({"subject": pd.Series(query.subjects), "reply": values}, [*query.subjects]),
        key=f"{key}/grid",
        hide_index=True,
        disabled=["subject"],
        placeholder="",
        width=640,
        height=min(len(query.subjects) + 1, 9) * 30 + 3,
        row_height=30,
        column_config={
            "subject": st.column_config.TextColumn("Question", width=420),
            "reply": column,
        },
    )
    return edited["reply"].to_dict()


def _numbers(query: Query, key: str) -> Any:
    column = st.column_config.NumberColumn("Out of", min_value=0, required=True)
    points = _grid(query, pd.Series(query.suggested or {}, dtype=float), column, key)
    if query.required and not st.checkbox("These points are right", key=key):
        return None
    return _given(points)


def _texts(query: Query, key: str) -> Any:
    column = st.column_config.TextColumn("Right answer")
    answers = _given(_grid(query, pd.Series(dtype="str"), column, key))
    st.caption("Type or paste a column. Write a|b to accept either. A blank is left out.")
    if not st.checkbox("The key is complete", key=key, disabled=not answers):
        return None
    return dict.fromkeys(query.subjects, "") | (answers or {})


def _columns(query: Query, preview: pd.DataFrame, key: str) -> Any:
    # What was first recognised stays the baseline, whatever later readings suggest.
    found = st.session_state.setdefault(f"{key}/found", dict(query.suggested or {}))
    needed = st.session_state.setdefault(f"{key}/needed", query.required)
    headers = list(preview.columns)
    chosen: dict[str, Any] = {}
    with st.expander(
        "Which column is which?", expanded=needed, type="default" if needed else "compact"
    ):
        st.markdown(escape(query.text))
        st.dataframe(preview.head(5), hide_index=True, placeholder="", row_height=28)
        roles = {role: label for role, label in query.subjects.items() if role != "questions"}
        usual = st.container(horizontal=True, vertical_alignment="bottom")
        rare = st.expander("More kinds of column", type="compact").container(horizontal=True)
        for role, label in roles.items():
            index = headers.index(found[role]) if found.get(role) in headers else None
            chosen[role] = (usual if role in _USUAL_ROLES or role in found else rare).selectbox(
                label, headers, index, key=f"{key}/{role}", placeholder="None", width=150
            )
        if "questions" in query.subjects:
            default = [header for header in found.get("questions", ()) if header in headers]
            label = query.subjects["questions"]
            chosen["questions"] = st.multiselect(
                label,
                headers,
                default,
                key=f"{key}/questions",
                placeholder="Every column of scores",
            )
    changed = {r: pick for r, pick in chosen.items() if (pick or None) != (found.get(r) or None)}
    return changed or None


_WIDGETS: dict[str, Callable[[Query, str], Any]] = {
    "date": _dates,
    "choice": _choice,
    "number": _numbers,
    "text": _texts,
}
