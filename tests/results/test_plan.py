from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom

from benchmarks.rechecks import wrong_calls
from mldcm_core.data.timeline import Timeline
from mldcm_core.errors import InputError
from mldcm_core.reports.downloads import RETEACHING
from mldcm_core.results.cuts import Cuts, close_call_range
from mldcm_core.results.forecast import horizons
from mldcm_core.results.groups import groups_table, reteaching_groups
from mldcm_core.results.outlook import maybe_slipping, slipping, unlikely_by
from mldcm_core.results.plan import Plan
from mldcm_core.results.readiness import without_gaps
from mldcm_core.results.rechecks import SETTLES, rechecks
from mldcm_core.results.selection import Selection
from mldcm_core.results.view import View
from tests.results.known import WITH, WITHOUT, fit_of, small_fit

MARKS = {"+": "1111", "-": "0000", "?": "110", " ": "----"}


def fit_with(profiles, classes=None):
    """A student a profile, with a character of MARKS for each of the skills A, B, C…"""
    students = [f"s{n:02}" for n in range(len(profiles))]
    sheets = [
        (student, "Q1", 1, "ABCDE"[k], MARKS[mark])
        for student, profile in zip(students, profiles, strict=True)
        for k, mark in enumerate(profile)
    ]
    return fit_of(sheets, pd.DataFrame({"student": students, "class": classes or "7A"}))


def seating(view):
    return [(group.skills, {m.student for m in group.members}) for group in reteaching_groups(view)]


@settings(max_examples=15, derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(st.text("+-? ", min_size=4, max_size=4), st.sampled_from("xy")), max_size=30
    ),
    st.integers(2, 7),
    st.sampled_from([0.5, 0.9]),
)
def test_each_student_with_a_gap_is_in_one_group_of_their_class_that_shares_it(pupils, size, cut):
    profiles, classes = zip(("+-+-", "x"), *pupils, strict=True)
    view = View(fit_with(profiles, classes), Cuts(cut), group_size=size)
    gaps = view.status.query("status == 'not yet'").groupby("student")["skill"].agg(set)
    class_of = view.fit.classroom.roster.set_index("student")["class"]
    placed = []
    for group in reteaching_groups(view):
        students = [member.student for member in group.members]
        assert 0 < len(students) <= size and set(class_of[students]) == {group.class_name}
        assert group.skills and set(group.skills) == set.intersection(*gaps[students])
        assert all({*group.skills, *m.other_gaps} == gaps[m.student] for m in group.members)
        placed += students
    assert sorted(placed) == sorted(gaps.index)
    assert sorted([*placed, *without_gaps(view)["student"]]) == sorted(class_of.index)


def test_students_with_the_same_gaps_sit_together_in_groups_of_even_size():
    found = seating(View(fit_with(["--+", "-++", "++-"] * 3), group_size=3))
    assert found == [
        (("A", "B"), {"s00", "s03", "s06"}),
        (("A",), {"s01", "s04", "s07"}),
        (("C",), {"s02", "s05", "s08"}),
    ]
    assert [len(members) for _, members in seating(View(fit_with(["-"] * 6)))] == [3, 3]


def test_nobody_is_left_alone_while_a_classmate_with_that_gap_can_be_spared():
    found = seating(View(fit_with(["-+", "-+", "--", "+-"])))
    assert found == [(("A",), {"s00", "s01"}), (("B",), {"s02", "s03"})]


def test_groups_follow_the_chosen_skills_and_students():
    fit = fit_with(["--", "+-", "-+", "-+"], ["x", "x", "x", "y"])
    assert seating(View(fit, focus=("B",))) == [(("B",), {"s00", "s01"})]
    assert seating(View(fit, selection=Selection("y"))) == [(("A",), {"s03"})]
    with pytest.raises(InputError, match='no skill called "Z"'):
        seating(View(fit, focus=("Z",)))
    with pytest.raises(InputError, match="size is 1"):
        seating(View(fit, group_size=1))


def test_hiding_names_moves_nobody_and_keeps_a_group_together_in_the_file():
    view = View(fit_with(["--+", "-++", "++-", "-+-"] * 4), group_size=3)
    hidden = replace(view, hide_names=True)
    assert seating(hidden) == seating(view)
    table = RETEACHING.table(hidden)
    assert table["reteaching_group"].equals(groups_table(view)["reteaching_group"])
    assert table["student"].str.startswith("Student ").all()


def test_ready_means_firmly_mastered_on_all_that_the_class_has_met():
    fit = fit_with(["++ ", "+? ", "+  ", "   ", "+- ", "+++"], [*"xxxxx", "y"])
    assert without_gaps(View(fit))[["student", "standing", "skills"]].to_numpy().tolist() == [
        ["s00", "ready", ""],
        ["s05", "ready", ""],
        ["s01", "recheck first", "B"],
        ["s02", "assess first", "B"],
        ["s03", "assess first", "A + B + C"],
    ]


def test_looking_back_asks_for_no_skill_that_the_class_met_later():
    assert without_gaps(View(small_fit()))["standing"].tolist()[0] == "assess first"
    then = without_gaps(View(small_fit(), as_of="Q1"))
    assert then.query("standing == 'ready'")["student"].tolist() == ["ben", "cy"]


def test_a_slip_needs_firm_evidence_at_both_ends():
    papers = {
        "lost": ["1111", "1100", "0000"],
        "wobbled": ["110", "110", "1100"],
        "never had it": ["1100", "0000", "0000"],
        "one bad day": ["1111", "0000", "1111"],
        "doubtful now": ["1111", "1111", "1100"],
    }
    sheets = [(s, f"Q{n}", n, "A", m) for s, own in papers.items() for n, m in enumerate(own, 1)]
    fit = fit_of(sheets)
    (slip,) = slipping(View(fit)).itertuples()
    assert (slip.student, slip.assessment_before, slip.assessment) == ("lost", "Q1", "Q3")
    assert maybe_slipping(View(fit))["student"].tolist() == ["doubtful now"]
    first, _, last = fit.sittings.query("student == 'lost'")["p_mastery"]
    assert slip.p_slipped == pytest.approx(first * (1 - last), abs=0.01)


def test_unlikely_follows_the_forecast_and_stops_at_its_horizon():
    slopes = {"flat": 0.0, "climbing": 0.4}
    fit = fit_of([(s, f"Q{t}", t, "A", "0000") for s in slopes for t in (0, 10)])
    slope = fit.classroom.roster["student"].map(slopes).to_numpy()[None, :, None].repeat(64, -1)
    timeline = Timeline.calendar(np.array([10.0]), np.ones(1))
    curves = replace(fit.curves, terms=np.stack([slope * 0 - 3, slope]), timeline=timeline)
    view = View(replace(fit, curves=curves))

    def listed(by, cut=0.5):
        return unlikely_by(replace(view, cuts=Cuts(cut)), by)["student"].tolist()

    assert horizons(fit)["A"] == 15
    assert (listed(11), listed(15), listed(15, 0.9)) == (["flat", "climbing"], ["flat"], ["flat"])
    assert listed(16) == listed(9) == []
    with pytest.raises(InputError, match="No skill can be forecast"):
        Plan.of(view, 16)


@pytest.mark.parametrize("cut", [0.2, 0.5, 0.8, 0.95])
def test_a_recheck_settles_as_often_as_it_says_and_its_pass_mark_reaches_the_cut(cut):
    marks = ["1", "0", "10", "11", "110", "1100", "1110", "11100", "1111", "0000"]
    view = View(fit_of([(m, "Q1", 1, "A", m) for m in marks]), Cuts(cut))
    table = rechecks(view)
    assert len(table) and set(table["student"]) == set(view.status.query("close_call")["student"])
    low, high = close_call_range(cut)
    for row in table.itertuples():
        right = np.arange(row.questions + 1)
        held = row.p_mastery * binom.pmf(right, row.questions, WITH)
        likely = held + (1 - row.p_mastery) * binom.pmf(right, row.questions, WITHOUT)
        after = held / likely
        assert after[row.pass_mark - 1] < cut <= after[row.pass_mark]
        assert row.p_settled == pytest.approx(
            likely[(after < low) | (after > high)].sum(), abs=1e-4
        )
        assert row.p_settled >= SETTLES


def test_questions_that_tell_little_are_not_promised_to_settle_anything():
    fit = fit_with(["?"])
    weak = replace(fit, chances=fit.chances.assign(p_right=0.5 + 0.05 * fit.chances["pattern"]))
    (row,) = rechecks(View(weak)).itertuples()
    assert row.questions == 12 and row.p_settled < SETTLES


@pytest.mark.parametrize(
    "view",
    [
        View(fit_with(["+"])),
        View(fit_with(["-?", "  "], ["x", "y"]), selection=Selection("y")),
        View(small_fit(), selection=Selection("nobody")),
        View(small_fit(), Cuts(0.05, rule="curve"), as_of="Q1", hide_names=True),
    ],
    ids=["one quiz", "no answers", "nobody", "looking back"],
)
def test_a_plan_with_little_to_say_has_the_same_columns(view):
    usual = vars(Plan.of(View(small_fit())))
    for name, table in vars(Plan.of(view)).items():
        assert table.columns.equals(usual[name].columns)
    assert Plan.of(view).slipping.empty


def test_suggested_rechecks_remove_twice_the_wrong_calls_that_random_ones_do(
    sample, sample_fit, small, small_fit
):
    classes = (sample_fit, sample), (small_fit, small)
    total = pd.DataFrame([wrong_calls(*each, cut=0.5, seed=0) for each in classes]).sum()
    assert total["suggested"] > 2 * max(total["scattered"], total["random students"], 0)
