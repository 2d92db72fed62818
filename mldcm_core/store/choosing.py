"""Edits to a gradebook's settings, and which of them its data gives something to act on."""

from dataclasses import replace
from typing import Any

from mldcm_core.data.limits import SMALLEST_GROUP
from mldcm_core.store.gradebook import Gradebook, refusal


def choose(book: Gradebook, /, **choices: Any) -> Gradebook:
    if choices.get("groups") and (why := why_idle(book, "groups")):
        raise refusal(why, "Give students their groups on the Roster page.")
    return replace(book, settings=replace(book.settings, **choices))


def same_but_for_model(one: Gradebook, other: Gradebook) -> bool:
    """Whether these would be fitted alike, were both given the same model."""
    tables = ("answers", "roster", "tags", "links", "lessons")
    settings = replace(other.settings, model=one.settings.model)
    return (
        all(getattr(one, name) is getattr(other, name) for name in tables)
        and (one.ignored, one.set_aside) == (other.ignored, other.set_aside)
        and (one.credit, one.settings) == (other.credit, settings)
    )


def why_idle(book: Gradebook, setting: str) -> str:
    """What the class lacks for this setting to matter; usually nothing."""
    asked, answers = book.counted_questions, book.answers
    match setting:
        case "rule" if not (asked["skills"].map(len) > 1).any():
            return "No question in this class has several skills."
        case "partial_credit" if (
            not answers["score"].between(0, book.credit * answers["max_score"], "neither").any()
        ):
            return "This class has no part marks."
        case "groups" if _large_groups(book) < 2:
            return f"This class does not have two groups of {SMALLEST_GROUP} students."
        case "repeats" if not (
            asked["question"].duplicated().any()
            or (asked["link"] != "").any()
            or (answers["attempt"] > 1).any()
        ):
            return "No question in this class has been repeated."
    return ""


def _large_groups(book: Gradebook) -> int:
    sizes = book.roster["group"].str.casefold().value_counts()
    return int((sizes >= SMALLEST_GROUP).sum())
