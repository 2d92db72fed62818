import gc
import json
import weakref
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mldcm_core.errors import InputError
from mldcm_core.results import changes, overview
from mldcm_core.results.cuts import Cuts, close_call_range, whole_percent
from mldcm_core.results.names import conceal, display_names
from mldcm_core.results.selection import Selection
from mldcm_core.results.tables import classifications, current_status
from mldcm_core.results.trust import verdict
from mldcm_core.results.view import View
from tests.results.known import fit_of, small_fit


@pytest.fixture(scope="module")
def fit():
    return small_fit()


def status_of(fit, cuts=None, **options):
    return current_status(fit, cuts or Cuts(), **options).set_index(["student", "skill"])


def test_cuts_survive_json():
    cuts = Cuts(0.6, {"Add": 0.8}, "curve")
    assert Cuts.from_dict(json.loads(json.dumps(cuts.to_dict()))) == cuts


@pytest.mark.parametrize("cut", [0, 1, 80, float("nan")])
def test_a_cut_must_be_a_chance(cut):
    with pytest.raises(InputError, match="between 0 and 1"):
        Cuts(cut)


def test_a_skill_moved_back_to_the_common_cut_follows_it_again():
    assert Cuts().moved(0.8, "Add").moved(0.5, "Add").moved(0.7).of("Add") == 0.7


def test_close_calls_have_odds_within_a_factor_of_three():
    assert close_call_range(0.5) == pytest.approx((0.25, 0.75))
    assert close_call_range(0.75) == pytest.approx((0.5, 0.9))


@settings(derandomize=True, max_examples=200)
@given(st.floats(0, 1), st.integers(5, 95))
def test_a_shown_percentage_is_on_the_same_side_of_the_cut_as_the_chance(chance, percent):
    shown = whole_percent(chance, percent / 100)
    assert (shown >= percent) == (chance >= percent / 100)
    assert abs(shown - 100 * chance) <= 1


def test_a_chance_equal_to_the_cut_is_mastered(fit):
    chance = status_of(fit).loc[("ana", "Halve"), "p_mastery"]
    assert status_of(fit, Cuts(chance)).loc[("ana", "Halve"), "status"] == "mastered"
    assert status_of(fit, Cuts(chance + 1e-4)).loc[("ana", "Halve"), "status"] == "not yet"


def test_status_comes_from_the_latest_sitting_with_an_answer(fit):
    status = status_of(fit)
    assert status["status"].unstack().loc[["ana", "ben", "cy", "di"]].to_numpy().tolist() == [
        ["mastered", "not yet"],
        ["not yet", "not yet"],
        ["mastered", "not assessed"],
        ["not assessed", "not assessed"],
    ]
    assert status.loc[("cy", "Add"), "date"] == pd.Timestamp("2026-09-01")
    assert status.index[status["close_call"]].tolist() == [("ana", "Halve")]


def test_a_sitting_of_empty_scores_gets_no_label(fit):
    rows = classifications(fit, Cuts(0.3)).set_index(["student", "assessment", "skill"])
    assert rows.loc[("cy", "Q2", "Add"), ["status", "close_call"]].tolist() == [
        "not assessed",
        False,
    ]


def test_looking_back_counts_a_late_make_up_but_not_a_later_retake():
    on_time = [(s, q, t, "Add", "11") for s in "xyz" for q, t in (("Q1", 1), ("Q2", 2), ("Q3", 3))]
    late = [("a", "Q2", 9, "Add", "11"), ("b", "Q1", 1, "Add", "00"), ("b", "Q1", 9, "Add", "11")]
    status = status_of(fit_of(on_time + late), as_of="Q2")
    assert status["time"].xs("Add", level="skill")[["a", "b", "x"]].tolist() == [9, 1, 2]


def test_a_late_retake_or_make_up_is_not_read_backwards():
    sheets = [(s, f"Q{n}", 10 * n, "Add", "11") for s in "vwxyz" for n in (1, 2, 3)]
    sheets += [("retook", "Q1", t, "Add", marks) for t, marks in ((10, "00"), (25, "11"))]
    sheets += [("retook", "Q2", 20, "Add", "00"), ("retook", "Q3", 30, "Add", "--")]
    sheets += [("prompt", "Q1", t, "Add", marks) for t, marks in ((10, "00"), (12, "11"))]
    sheets += [("late", "Q2", 20, "Add", "00"), ("late", "Q1", 25, "Add", "11")]
    fit = fit_of(sheets)
    times = status_of(fit, as_of="Q1")["time"].xs("Add", level="skill")
    assert times[["retook", "prompt", "late"]].tolist() == [10, 12, 25]
    assert changes.who_moved(fit, Cuts(), "Q1", "Q2").empty
    moved = changes.who_moved(fit, Cuts(), "Q1", "Q3").iloc[0]
    assert (moved["student"], moved["change"]) == ("retook", "now mastered")
    assert moved["p_moved"] == pytest.approx((1 - moved["p_mastery_before"]) * moved["p_mastery"])


def test_no_chance_is_given_on_a_skill_that_a_student_never_answered_on():
    fit = fit_of(
        [("a", "Q1", 1, "Add", "1"), ("a", "Q2", 2, "Add", "-"), ("b", "Q1", 1, "Add", "-")]
    )
    chances = classifications(fit, Cuts(rule="curve")).set_index("student").filter(regex="^p_")
    assert chances.loc["a"].notna().all(axis=None) and chances.loc["b"].isna().all()


def test_the_curve_rule_cuts_the_curve_and_says_how_sure_that_is(fit):
    row = status_of(fit, Cuts(0.4, rule="curve")).loc[("ben", "Add")]
    draws = fit.curves.draws(0, 1, fit.occasions["time"].max())
    assert row["status"] == "mastered" and row["p_mastery"] < 0.1
    assert row["p_curve_above_cut"] == pytest.approx((draws >= 0.4).mean(), abs=1e-4)


def test_a_selection_keeps_only_its_students(fit):
    assert set(current_status(fit, Cuts(), selection=Selection("7A"))["student"]) == {"ana", "cy"}


def test_the_overview_puts_the_weakest_first_and_counts_only_the_assessed(fit):
    status = View(fit).status
    summary = overview.skill_summary(status)[["skill", "mastered", "assessed", "action"]]
    assert summary.to_numpy().tolist() == [["Halve", 0, 2, "reteach"], ["Add", 2, 3, "small group"]]
    assert overview.needing_help(status)["student"].tolist() == ["ben", "ana"]


def test_moving_one_skills_cut_changes_exactly_the_labels_that_it_passes(fit):
    changed = changes.changed_by_cuts(fit, Cuts(), Cuts(0.5, {"Add": 0.95}))
    assert changed[["student", "skill", "change"]].to_numpy().tolist() == [
        ["cy", "Add", "no longer mastered"]
    ]


def test_who_moved_and_how_surely(fit):
    moved = changes.who_moved(fit, Cuts(), "Q1", "Q2").set_index("student")
    assert moved["change"].to_dict() == {"ana": "now mastered", "ben": "no longer mastered"}
    ben = moved.loc["ben"]
    assert ben["p_moved"] == pytest.approx(
        ben["p_mastery_before"] * (1 - ben["p_mastery"]), abs=0.02
    )
    assert changes.who_moved(fit, Cuts(), "Q1", "Q1").empty


def test_changes_since_an_earlier_fit(fit):
    earlier = fit.sittings[fit.sittings["assessment"] == "Q1"]
    gone = earlier.assign(skill="A skill since removed")
    changed = changes.changed_since(fit, Cuts(), pd.concat([earlier, gone]))
    assert changed.set_index(["student", "skill"])["change"].to_dict() == {
        ("ana", "Add"): "now mastered",
        ("ana", "Halve"): "first result",
        ("ben", "Add"): "no longer mastered",
        ("ben", "Halve"): "first result",
    }
    assert changes.changed_since(fit, Cuts(), fit.sittings).empty


def test_namesakes_are_told_apart():
    roster = pd.DataFrame({"student": ["1", "2"], "name": ["Sam", "Sam"]})
    fit = fit_of([(student, "Q1", 1, "Add", "10") for student in "12"], roster)
    assert display_names(fit, False).tolist() == ["Sam (1)", "Sam (2)"]


def test_hidden_names_leave_no_name_or_id(fit):
    table = conceal(fit, current_status(fit, Cuts()))
    assert set(table["student"]) == set(table["name"]) == {f"Student {n}" for n in range(1, 5)}


def test_the_verdict(fit):
    assert verdict(fit).headline == "Results look sound"
    assert verdict(small_fit(converged=False)).headline == "Provisional results"
    thin = verdict(fit_of([("a", "Q1", 1, "Add", "10")]))
    assert (thin.headline, thin.thin_skills) == ("Thin evidence so far", ("Add",))


def test_remembered_tables_do_not_keep_a_fit_alive(fit):
    other = replace(fit)
    current_status(other, Cuts())
    reference = weakref.ref(other)
    del other
    gc.collect()
    assert reference() is None
