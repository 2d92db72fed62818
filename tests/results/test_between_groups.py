import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from mldcm_core.charts.growth import gaps_chart
from mldcm_core.data.settings import Settings
from mldcm_core.reports.folder import write_folder
from mldcm_core.results import growth
from mldcm_core.results.between_groups import THE_OTHERS, comparable, group_differences, groups
from mldcm_core.results.cuts import Cuts
from mldcm_core.results.selection import Selection
from mldcm_core.results.shares import cohort, share_draws
from tests.results.known import fit_of

MARKS = {"Risers": ("0000", "1111"), "Ahead": ("1111", "1111"), "Behind": ("0000", "0000")}
MARKS |= {"Few": ("1111", "0000"), "": ("0000", "0000")}


def grouped(sizes, modelled=True):
    """Only the first nine of each group are tested on Halve, and classes alternate."""
    people = [(f"{group}{n}", group, n) for group, size in sizes.items() for n in range(size)]
    sheets = [
        (student, f"Q{quiz + 1}", quiz, skill, MARKS[group][quiz])
        for student, group, n in people
        for quiz in (0, 1)
        for skill in ("Add", "Halve")[: 1 + (n < 9)]
    ]
    roster = pd.DataFrame(people, columns=["student", "group", "class"])
    fit = fit_of(sheets, roster.assign(**{"class": roster["class"] % 2}))
    return replace(fit, settings=Settings(groups=modelled))


@pytest.fixture(scope="module")
def fit():
    return grouped({"Risers": 20, "Ahead": 10, "Behind": 30, "Few": 9})


def test_a_difference_is_taken_within_each_draw_against_the_other_large_groups(fit):
    row = group_differences(fit).set_index("group").loc["Risers"]
    own, ahead, behind = (share_draws(fit, Selection(group=g))[:2] for g in list(MARKS)[:3])
    start, end = own - (10 * ahead + 30 * behind) / 40
    for name, draws in (("start", start), ("end", end), ("change", end - start)):
        found = row[[f"{name}_difference{side}" for side in ("", "_low", "_high")]]
        expected = [draws.mean(), *np.quantile(draws, [0.05, 0.95], method="nearest")]
        assert list(found) == pytest.approx(expected, abs=1e-4)
    assert row["start_difference_high"] < 0 < row["end_difference_low"]
    assert list(row[["against", "n_students", "n_against"]]) == [THE_OTHERS, 20, 40]


def test_rates_are_those_of_the_group_filter(fit):
    own = groups(fit, Selection(group="Ahead")).drop(columns=["group", "pooled"])
    expected = cohort(fit, Selection(group="Ahead")).query("skill == 'Add'")
    pd.testing.assert_frame_equal(own, expected)


def test_small_groups_are_in_no_comparison(fit):
    for table in (groups(fit), group_differences(fit)):
        assert set(table["group"]) == {"Risers", "Ahead", "Behind"}
        assert set(table["skill"]) == {"Add"}
    one_class = group_differences(fit, Selection("0"))
    assert one_class[["group", "against"]].to_numpy().tolist() == [
        ["Behind", "Risers"],
        ["Risers", "Behind"],
    ]
    parts = {name: Selection(group=name) for name in MARKS}
    assert growth.large_enough(fit, "Add", parts) == ["Risers", "Ahead", "Behind"]
    rates, changes = growth.side_by_side(fit, "Add", parts)
    assert rates.groupby("part")["n_students"].first().to_dict() == {
        "Risers": 20,
        "Ahead": 10,
        "Behind": 30,
    }
    assert changes.set_index("part")["trend"]["Risers"] == "rising"
    assert all(table.empty for table in growth.side_by_side(fit, "Halve", parts))


def test_students_without_a_group_make_one():
    table = group_differences(grouped({"Ahead": 10, "": 12}))
    assert list(table.loc[0, ["group", "against", "n_against"]]) == ["Ahead", "No group", 12]


def test_a_calibration_must_know_these_groups(fit):
    scored = replace(fit, diagnostics=replace(fit.diagnostics, method="scored"))
    assert group_differences(scored).empty
    effects = pd.DataFrame({"name": [f"group[{group},start:Add]" for group in MARKS]})
    assert len(group_differences(replace(scored, parameters=effects))) == 3


def test_the_chart_has_a_panel_for_each_measure(fit):
    figure = gaps_chart(group_differences(fit), "group")
    assert sorted(trace.xaxis for trace in figure.data for _ in trace.x) == sorted(
        ["x", "x2", "x3"] * 3
    )


def test_the_folder_has_differences_only_from_a_model_with_groups(fit, tmp_path):
    write_folder(fit, Cuts(), tmp_path)
    assert len(pd.read_csv(tmp_path / "group_differences.csv")) == 3
    assert json.loads((tmp_path / "fit.json").read_text())["settings"]["groups"] is True

    write_folder(replace(fit, settings=Settings()), Cuts(), tmp_path)
    assert not (tmp_path / "group_differences.csv").exists()
    assert pd.read_csv(tmp_path / "groups.csv")["pooled"].all()

    alone = grouped({"Risers": 10, "Few": 9})
    write_folder(alone, Cuts(), tmp_path)
    assert not comparable(alone) and not list(tmp_path.glob("group*"))
