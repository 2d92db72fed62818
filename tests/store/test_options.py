"""A class's settings and hours: keeping them, and upgrading classes from before there were any."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from mldcm_core.data.setting_words import summary
from mldcm_core.data.settings import DEFAULTS, Settings
from mldcm_core.errors import InputError
from mldcm_core.results import tables
from mldcm_core.store import choosing, hours, runs, students, tagging
from mldcm_core.store.database import FORMAT_VERSION
from mldcm_core.store.encoding import decode_table, encode_table
from mldcm_core.store.gradebook import Gradebook
from tests.store.test_class_file import assert_same, change

FORMAT_1 = Path(__file__).parent / "format-1.mldcm-class"


def with_hours(book):
    return hours.use_grid(book, hours.grid(book) + 2)


def test_settings_and_hours_are_kept_and_results_depend_on_them(fitted, book):
    edits = (lambda b: choosing.choose(b, model="transition", forgetting=False), with_hours)
    for edit in edits:
        state = change(fitted, edit)
        assert state.basis != state.fitted_basis
        assert_same(fitted.load()[0], edit(book))
        state = change(fitted, lambda b: replace(hours.use_calendar(b), settings=DEFAULTS))
        assert state.basis == state.fitted_basis


def test_a_run_is_given_the_settings_and_the_hours(shelf, book, sample_fit, monkeypatch):
    def start_fit(classroom, settings):
        return runs.jobs.Job(lambda _: replace(sample_fit, classroom=classroom, settings=settings))

    monkeypatch.setattr(runs.jobs, "start_fit", start_fit)
    book = with_hours(choosing.choose(book, groups=True))
    file = shelf.create(book)
    runs.start(file, file.state(), book).finished.wait(30)
    fit = file.fit()
    assert fit.settings == Settings(groups=True)
    assert fit.classroom.lessons["hours"].sum() == 2 * 4 * 6
    assert_same(hours.grid(Gradebook.of(fit.classroom, "Again")), hours.grid(book))


def test_hours_follow_their_skills(book):
    first, second, third, _ = book.skills
    book = tagging.merge_skills(with_hours(book), [first, second], "Both")
    assert list(hours.grid(book).sum()) == [24, 12, 12]
    questions = book.tags.loc[book.tags["skill"] == third, "question"]
    book = tagging.tag(tagging.remove_skills(book, [third]), questions, ["New"])
    with pytest.raises(InputError, match='"New" has none yet'):
        _ = book.classroom
    assert set(with_hours(book).classroom.lessons["skill"]) == set(book.skills)


def test_a_new_quiz_waits_for_its_hours(book):
    earlier = hours.use_grid(book, hours.grid(book)[:-1] + 2)
    with pytest.raises(InputError, match='stop before "Quiz 6"'):
        _ = earlier.classroom
    assert list(hours.grid(earlier).sum(axis=1)) == [8] * 5 + [0]
    assert hours.use_grid(earlier, hours.grid(earlier)).classroom.lessons["hours"].sum() == 40


def test_a_grid_that_cannot_be_used_is_refused(book):
    grid = hours.grid(book)
    undated = (grid + 1).set_axis([pd.NaT, *grid.index[1:]])
    for bad, message in ((grid, "All the hours are 0"), (undated, "no date"), (grid - 1, "below")):
        with pytest.raises(InputError, match=message):
            hours.use_grid(book, bad)


def test_groups_cannot_be_asked_for_without_two_large_ones(book):
    few = students.describe(book, {s: {"group": ""} for s in book.roster["student"][18::2]})
    with pytest.raises(InputError, match="two groups of 10"):
        choosing.choose(few, groups=True)


def test_a_comparison_outlives_only_a_change_of_model(book):
    assert choosing.same_but_for_model(book, choosing.choose(book, model="transition"))
    for other in (choosing.choose(book, rule="dina"), with_hours(book), replace(book, credit=0.5)):
        assert not choosing.same_but_for_model(book, other)


@pytest.mark.parametrize("part_marks", [False, True])
def test_format_1_results_go_out_of_date_only_if_they_ignored_part_marks(
    shelf, tmp_path, part_marks
):
    path = tmp_path / "old.sqlite"
    path.write_bytes(FORMAT_1.read_bytes())
    place = "WHERE name = 'class/answers.parquet'"
    with closing(sqlite3.connect(path)) as db, db:
        answers = decode_table(db.execute(f"SELECT data FROM results {place}").fetchone()[0])
        answers["score"] = answers["score"].mask(answers["correct"] == 0, 0.25 * part_marks)
        db.execute(f"UPDATE results SET data = ? {place}", [encode_table(answers)])
    file = shelf.open("old")
    (book, state), fit = file.load(), file.fit()
    assert book.settings == DEFAULTS and book.lessons.empty and book.overrides.empty
    assert (state.basis != state.fitted_basis) == part_marks
    assert ("part marks counted as wrong" in summary(fit.settings, fit.classroom)) == part_marks
    assert len(file.snapshots()) == 2 and file.state() == state
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (FORMAT_VERSION,)


def test_format_2_still_opens(shelf):
    file = shelf.restore(FORMAT_1.with_name("format-2.mldcm-class").read_bytes())
    (book, state), fit = file.load(), file.fit()
    assert book.settings == fit.settings == Settings("transition", forgetting=False, groups=True)
    assert hours.grid(book).to_numpy().tolist() == [[2, 0], [0.5, 3]]
    assert list(book.overrides.loc[0, ["student", "note"]]) == ["S0001", "Seen in class"]
    assert book.classroom.fingerprint == fit.classroom.fingerprint
    assert state.basis == state.fitted_basis
    assert list(tables.group_differences(fit)["group"].unique()) == ["Red", "No group"]
    assert tables.curves(fit)["p_curve"].between(0, 1).all()
