"""The questions that a file leaves open, as widgets. Each returns the reply so far, or None."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from mldcm_core.importers import Query, Reading
from pages.shared.text import escape

_FEW = 6


def ask(reading: Reading, key: str) -> dict[str, Any]:
    """The replies so far, by reading option."""
    replies = {}
    for query in {query.option: query for query in reading.queries}.values():
        own = f"{key}/{query.option}"
        if query.kind == "columns":
            reply = _columns(query, reading.preview, own)
        else:
            st.markdown(f"**{escape(query.text)}**")
            reply = _WIDGETS[query.kind](query, own)
        if reply is not None:
            replies[query.option] = reply
    return replies


def _given(replies: dict[str, Any]) -> dict[str, Any] | None:
    return {subject: reply for subject, reply in replies.items() if pd.notna(reply)} or None


def _default(query: Query, subject: str | None = None) -> Any:
    """What has been applied already. Nothing is chosen for the teacher where a reply is needed."""
    if query.required or subject is None:
        return None if query.required else query.suggested
    return (query.suggested or {}).get(subject)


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
                label_visibility="visible" if len(query.subjects) > 1 else "collapsed",
            )
            replies[quiz] = date if query.required or date != hint else None
    return _given(replies)


def _radio(query: Query, label: str, default: Any, key: str, **options: Any) -> Any:
    values = list(query.choices)
    index = values.index(default) if default in values else None
    return st.radio(
        escape(label),
        values,
        index,
        lambda value: escape(query.choices[value]),
        key,
        horizontal=True,
        **options,
    )


def _choice(query: Query, key: str) -> Any:
    if not query.subjects:
        return _radio(query, query.text, _default(query), key, label_visibility="collapsed")
    if len(query.subjects) <= _FEW:
        return _given(
            {
                subject: _radio(query, label, _default(query, subject), f"{key}/{subject}")
                for subject, label in query.subjects.items()
            }
        )
    usual = _radio(query, f"For all {len(query.subjects):,}", None, key)
    values = {s: _default(query, s) if usual is None else usual for s in query.subjects}
    column = st.column_config.SelectboxColumn("Or one by one", options=list(query.choices.values()))
    labels = {subject: query.choices.get(value) for subject, value in values.items()}
    chosen = _grid(query, "Name", pd.Series(labels, dtype="str"), column, f"{key}/{usual}")
    value_of = {label: value for value, label in query.choices.items()}
    return _given({subject: value_of.get(label) for subject, label in chosen.items()})


def _grid(query: Query, title: str, values: pd.Series, column: Any, key: str) -> dict[str, Any]:
    edited = st.data_editor(
        pd.DataFrame({"subject": pd.Series(query.subjects), "reply": values}, [*query.subjects]),
        key=f"{key}/grid",
        hide_index=True,
        disabled=["subject"],
        placeholder="",
        width=640,
        height=min(len(query.subjects) + 1, 9) * 30 + 3,
        row_height=30,
        column_config={"subject": st.column_config.TextColumn(title, width=420), "reply": column},
    )
    return edited["reply"].to_dict()


def _numbers(query: Query, key: str) -> Any:
    column = st.column_config.NumberColumn("Out of", min_value=0, required=True)
    points = _grid(query, "Question", pd.Series(query.suggested or {}, dtype=float), column, key)
    if query.required and not st.checkbox("These points are right", key=key):
        return None
    return _given(points)


def _texts(query: Query, key: str) -> Any:
    column = st.column_config.TextColumn("Right answer")
    answers = _given(_grid(query, "Question", pd.Series(dtype="str"), column, key))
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
    with st.expander("Which column is which?", expanded=needed):
        st.caption(escape(query.text))
        st.dataframe(preview.head(5), hide_index=True, placeholder="", row_height=28)
        roles = {role: label for role, label in query.subjects.items() if role != "questions"}
        with st.container(horizontal=True):
            for role, label in roles.items():
                index = headers.index(found[role]) if found.get(role) in headers else None
                chosen[role] = st.selectbox(
                    label, headers, index, key=f"{key}/{role}", placeholder="None", width=170
                )
        if "questions" in query.subjects:
            default = [header for header in found.get("questions", ()) if header in headers]
            label = query.subjects["questions"]
            chosen["questions"] = st.multiselect(label, headers, default, key=f"{key}/questions")
    changed = {r: pick for r, pick in chosen.items() if (pick or None) != (found.get(r) or None)}
    return changed or None


_WIDGETS: dict[str, Callable[[Query, str], Any]] = {
    "date": _dates,
    "choice": _choice,
    "number": _numbers,
    "text": _texts,
}
