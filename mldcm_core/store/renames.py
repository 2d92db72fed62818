"""Results go on using the names of skills and students that the class has since changed."""

from collections import Counter
from dataclasses import replace

import pandas as pd

from mldcm_core.results.cuts import Cuts
from mldcm_core.results.fit import Fit
from mldcm_core.results.records import positions
from mldcm_core.store.gradebook import Gradebook


def renamed_since(book: Gradebook, fit: Fit) -> dict[str, dict[str, str]]:
    """By column, what the class now calls those students and skills of `fit` that it lacks."""
    merged = book.former_ids[positions(book.former_ids["former"], book.roster["student"]) < 0]
    skills = {}
    for skill in set(fit.classroom.skills) - set(book.skills):
        then = fit.classroom.tags
        asked = then.loc[then["skill"] == skill, "question"]
        now = book.tags[book.tags["question"].isin(book.linked(list(asked)))]
        heirs = _on_every_question(now) - _on_every_question(then[then["question"].isin(asked)])
        if len(heirs) == 1:
            skills[skill] = heirs.pop()
    return {"student": dict(merged.to_numpy()), "skill": skills}


def cuts_for_fit(book: Gradebook, fit: Fit) -> Cuts:
    """The class's cuts, under the names that these results use."""
    return book.cuts.renamed(_former_skills(book, fit))


def with_cuts(book: Gradebook, fit: Fit, cuts: Cuts) -> Gradebook:
    """The gradebook with cuts that were chosen on these results."""
    present = {then: now for now, then in _former_skills(book, fit).items()}
    return replace(book, cuts=cuts.renamed(present))


def sittings_for_fit(book: Gradebook, fit: Fit, sittings: pd.DataFrame) -> pd.DataFrame:
    """A snapshot's sittings, under the names that these results use."""
    merged = book.former_ids
    merged = merged[positions(merged["former"], fit.classroom.roster["student"]) < 0]
    names = {"student": dict(merged.to_numpy()), "skill": _former_skills(book, fit)}
    return sittings.replace(names)


def _former_skills(book: Gradebook, fit: Fit) -> dict[str, str]:
    """What the results call each skill that has been renamed, and not merged with another."""
    renamed = renamed_since(book, fit)["skill"]
    sources = Counter([*renamed.values(), *fit.classroom.skills])
    return {now: then for then, now in renamed.items() if sources[now] == 1}


def _on_every_question(tags: pd.DataFrame) -> set[str]:
    counts = tags["skill"].value_counts()
    return set(counts.index[counts == tags["question"].nunique()])
