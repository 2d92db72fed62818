from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from mldcm_core.results import growth, tables
from mldcm_core.results.forecast import horizons
from mldcm_core.results.intervals import trend
from mldcm_core.results.selection import EVERYONE, Selection
from mldcm_core.results.shares import period
from tests.results.known import fit_of, small_fit


@pytest.fixture(scope="module")
def fit():
    return small_fit()


def test_shares_follow_everyone_ever_tested_and_nobody_else(fit):
    row = tables.cohort(fit).set_index(["skill", "assessment"]).loc[("Add", "Q2")]
    ana_ben_and_absent_cy = fit.mastery_draws(1)[:3].mean(axis=0)
    assert row["n_students"] == 3
    assert row["rate"] == pytest.approx(ana_ben_and_absent_cy.mean(), abs=1e-4)
    interval = np.quantile(ana_ben_and_absent_cy, [0.05, 0.95])
    assert [row["rate_low"], row["rate_high"]] == pytest.approx(interval, abs=1e-4)


def test_growth_is_first_to_last_and_per_month(fit):
    row = tables.growth(fit).set_index("skill").loc["Add"]
    change = fit.mastery_draws(1)[:3].mean() - fit.mastery_draws(0)[:3].mean()
    assert row["change"] == pytest.approx(change, abs=1e-4)
    assert row["change_per_month"] == pytest.approx(change / 60 * 30.4375, rel=5e-4)
    between = growth.change_between(fit, "Q1", "Q2", EVERYONE)
    assert between["skill"].tolist() == ["Add"] and between["change"].item() == pytest.approx(
        change
    )


def test_a_skill_tested_once_has_no_growth_whatever_its_make_up_dates():
    fit = fit_of(
        [("a", "Q1", 1, "Add", "00"), ("b", "Q1", 1, "Add", "00"), ("c", "Q1", 30, "Add", "11")]
    )
    row = tables.growth(fit).iloc[0]
    assert row.filter(regex="change|gamma").isna().all() and row["trend"] == "tested once"
    assert horizons(fit).empty and growth.rate_spread(fit, EVERYONE).empty


def test_a_trend_is_called_only_when_its_interval_supports_it():
    assert trend([0.01, -0.3, -0.02, -0.02, 0], [0.3, -0.01, 0.03, 0.3, 0.3]).tolist() == [
        "rising",
        "falling",
        "steady",
        "too early to tell",
        "too early to tell",
    ]


def test_curves_span_each_skills_assessments_for_students_with_answers(fit):
    curves = tables.curves(fit)
    spans = curves.groupby(["skill", "student"])["date"].agg(["min", "max", "size"])
    assert spans.loc["Add"].index.tolist() == ["ana", "ben", "cy"]
    assert spans.loc[("Add", "cy")].tolist() == [*pd.to_datetime(["2026-09-01", "2026-10-31"]), 11]
    assert spans.loc["Halve", "size"].to_dict() == {"ana": 1, "ben": 1}
    first = fit.curves.draws(0, 0, fit.occasions["time"].min()).mean()
    assert curves["p_curve"].iloc[0] == pytest.approx(first, abs=1e-4)


def test_the_spread_of_rates_is_taken_within_draws(fit):
    first, last = (fit.curves.draws(0, [0, 1, 2], at) for at in fit.occasions["time"][:2])
    expected = np.quantile(last - first, 0.9, axis=0).mean() / 60 * 30.4375
    assert growth.rate_spread(fit, EVERYONE)["p90"].item() == pytest.approx(expected, rel=1e-4)


def test_skill_links_read_either_order_and_do_without_correlations(fit):
    assert growth.skill_links(fit, "start", "start").empty
    pairs = [
        ("growth:Add", "start:Halve", -0.5, -0.8, -0.1),
        ("growth:Add", "growth:Halve", 0.5, 0.1, 0.8),
        ("start:Add", "start:Never answered", 0.5, 0.1, 0.8),
        ("start:Add", "start:Halve", 0, -1, 1),
    ]
    linked = replace(fit, correlations=pd.DataFrame(pairs, columns=fit.correlations.columns))
    links = growth.skill_links(linked, "start", "growth")
    assert links[["a", "b", "clear"]].to_numpy().tolist() == [["Halve", "Add", True]]
    assert growth.skill_links(linked, "start", "start")["clear"].tolist() == [False, False]
    assert growth.skill_links(linked, "growth", "growth").empty


def test_advice_to_repeat_questions_is_for_skills_that_never_did(fit):
    assert growth.skills_without_repeats(fit) == ["Add"]
    answers = fit.classroom.answers.replace({"question": {"Q2 Add 0": "Q1 Add 0"}})
    repeated = replace(fit, classroom=replace(fit.classroom, answers=answers))
    assert growth.skills_without_repeats(repeated) == []
    scored = replace(fit, diagnostics=replace(fit.diagnostics, method="scored"))
    assert growth.skills_without_repeats(scored) == []


def test_one_quiz_for_each_of_two_classes_is_not_growth():
    fit = fit_of([("a", "Monday", 1, "Add", "0000"), ("b", "Tuesday", 2, "Add", "1111")])
    assert tables.growth(fit)["trend"].item() == "tested once" and horizons(fit).empty
    assert growth.change_between(fit, "Monday", "Tuesday", EVERYONE).empty


def test_a_class_is_given_no_share_or_growth_from_quizzes_that_only_others_sat():
    sheets = [("a", f"Q{n}", n, "Add", "11") for n in (1, 2, 3)]
    sheets += [("b", "Q2", 2, "Add", "00"), ("b", "Q3", 3, "Add", "11"), ("c", "Q1", 1, "Add", "0")]
    fit = fit_of(sheets, pd.DataFrame({"student": list("abcd"), "class": list("ABCD")}))
    parts = [Selection(name) for name in "ABCD"]
    sat = [" ".join(tables.cohort(fit, part)["assessment"]) for part in parts]
    assert sat == ["Q1 Q2 Q3", "Q2 Q3", "Q1", ""]
    _, late, once, never = (tables.growth(fit, part).iloc[0] for part in parts)
    assert (late["first_assessment"], late["change_per_unit"]) == ("Q2", late["change"])
    assert (once["trend"], never["trend"]) == ("tested once", "not assessed")
    for part in parts[2:]:
        assert growth.rate_spread(fit, part).empty
        assert growth.change_between(fit, "Q1", "Q3", part).empty


def test_a_fortnights_growth_is_shown_by_the_week(fit):
    short = fit_of([("a", "Q1", "2026-09-01", "Add", "00"), ("a", "Q2", "2026-09-15", "Add", "11")])
    row = tables.growth(short).iloc[0]
    assert (period(fit), period(short)) == ("month", "week")
    assert row["change_per_week"] == pytest.approx(row["change"] / 2, rel=5e-4)
