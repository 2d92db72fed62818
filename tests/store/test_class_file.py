import io
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mldcm_core.results.cuts import Cuts
from mldcm_core.results.tables import current_status, growth
from mldcm_core.store import quizzes, students, tagging
from mldcm_core.store.class_file import ChangedElsewhere
from mldcm_core.store.database import FORMAT_VERSION, Deleted, StoreError
from mldcm_core.store.gradebook import Gradebook
from mldcm_core.store.shelf import Shelf


def assert_same(a, b):
    if isinstance(a, pd.DataFrame):
        pd.testing.assert_frame_equal(a.reset_index(drop=True), b.reset_index(drop=True))
    elif isinstance(a, np.ndarray):
        np.testing.assert_array_equal(a, b, strict=True)
    elif hasattr(a, "__dataclass_fields__"):
        for field in fields(a):
            assert_same(getattr(a, field.name), getattr(b, field.name))
    else:
        assert a == b


def change(file, edit, **options):
    book, state = file.load()
    return file.save(edit(book), book, state, **options)


def everything_in(path):
    """The file's bytes, and the text of every table that is compressed inside it."""
    found = [path.read_bytes().decode("latin-1")]
    with closing(sqlite3.connect(path)) as db:
        for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type='table'").fetchall():
            for row in db.execute(f"SELECT * FROM {table}"):
                blobs = [c for c in row if isinstance(c, bytes) and c.startswith(b"PAR1")]
                found += [pd.read_parquet(io.BytesIO(blob)).to_csv() for blob in blobs]
    return "\n".join(found)


def test_a_class_and_its_fit_come_back_whole(tmp_path, shelf, book, sample_fit):
    book = replace(book, cuts=Cuts(0.7, {book.skills[0]: 0.9}), credit=0.5, calibration=b"\0\1")
    book = tagging.ignore(students.remember(book, {"Zed": "007"}), [book.tags["question"][0]])
    file = shelf.create(book)
    file.save_fit(sample_fit, file.state())
    again = Shelf(tmp_path).open(file.id)
    assert_same(again.load()[0], book)
    assert_same(again.fit(), sample_fit)


def test_a_gradebook_gives_back_the_class_it_was_made_of(book, sample_fit):
    assert book.classroom.fingerprint == sample_fit.classroom.fingerprint
    assert book.classroom.skills == sample_fit.classroom.skills


def test_results_go_out_of_date_only_with_what_they_depend_on(fitted, book):
    state = change(fitted, lambda b: tagging.add_skills(replace(b, cuts=Cuts(0.8)), ["Unused"]))
    assert state.basis == state.fitted_basis
    state = change(fitted, lambda b: quizzes.remove(b, b.answers["assessment"][0]))
    assert state.basis != state.fitted_basis
    state = change(fitted, lambda _: book)
    assert state.basis == state.fitted_basis


def test_a_second_tab_cannot_overwrite_the_first(tmp_path, fitted):
    other = Shelf(tmp_path).open(fitted.id)
    book, seen = other.load()
    change(fitted, lambda b: replace(b, name="First"))
    with pytest.raises(ChangedElsewhere):
        other.save(replace(book, name="Second"), book, seen)
    assert other.load()[0].name == "First"


def test_earlier_results_stay_as_snapshots_and_follow_a_rename(fitted, book, sample_fit):
    fitted.save_fit(sample_fit, fitted.state())
    assert len(fitted.snapshots()) == 1
    old = book.skills[0]
    fitted.save_fit(sample_fit, change(fitted, lambda b: replace(b, credit=0.5)))
    change(fitted, lambda b: tagging.merge_skills(b, [old], "New"), renamed_skills={old: "New"})
    _, earlier = fitted.snapshots()
    assert_same(earlier.sittings, sample_fit.sittings.replace({"skill": {old: "New"}}))


def test_a_deleted_student_leaves_no_trace(tmp_path, fitted, book, sample_fit):
    student, name = book.roster.loc[5, ["student", "name"]]
    details = {student: {"email": "leaver@school.example"}}
    state = change(
        fitted, lambda b: students.remember(students.describe(b, details), {"Zq9x": student})
    )
    fitted.save_fit(sample_fit, state)
    traces = (f"{student},", name, "leaver@school.example", "Zq9x")
    assert all(trace in everything_in(fitted.database.path) for trace in traces)

    state = change(fitted, lambda b: students.delete(b, student), erased={student})

    assert not [trace for trace in traces if trace in everything_in(fitted.database.path)]
    assert [path.name for path in tmp_path.iterdir()] == [fitted.database.path.name]
    assert state.basis != state.fitted_basis
    before = current_status(sample_fit, Cuts())
    assert_same(current_status(fitted.fit(), Cuts()), before[before["student"] != student])
    stays = (sample_fit.classroom.roster["student"] != student).to_numpy()
    assert_same(fitted.fit().mastery_draws(0), sample_fit.mastery_draws(0)[stays])


def test_a_fit_in_progress_cannot_bring_a_deleted_student_back(fitted, book, sample_fit):
    started, student = fitted.state(), book.roster["student"][0]
    change(fitted, lambda b: students.delete(b, student), erased={student})
    with pytest.raises(StoreError, match="deleted"):
        fitted.save_fit(sample_fit, started)


def test_a_deleted_class_is_gone_and_stays_gone(tmp_path, shelf, fitted, sample_fit):
    started = fitted.state()
    shelf.delete(fitted.id)
    with pytest.raises(Deleted):
        fitted.save_fit(sample_fit, started)
    assert not list(tmp_path.iterdir())


def test_a_kill_in_mid_write_loses_nothing(fitted, book, sample_fit):
    size = fitted.database.path.stat().st_size
    writer = f"""
import pathlib, sys
from mldcm_core.store.database import Database
with Database(pathlib.Path({str(fitted.database.path)!r})).transaction(write=True) as db:
    db.execute("UPDATE parts SET data = zeroblob(3000000)")
    db.execute("DELETE FROM results")
    print(flush=True)
    sys.stdin.read()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", writer], **pipes) as process:
        process.stdout.readline()
        process.kill()
    assert fitted.database.path.stat().st_size > size, "the write must have reached the file"
    assert_same(fitted.load()[0], book)
    assert_same(fitted.fit(), sample_fit)


@pytest.mark.parametrize("in_memory", [False, True])
def test_a_backup_restores_beside_the_original(shelf, fitted, book, sample_fit, in_memory):
    target = Shelf(None) if in_memory else shelf
    restored = target.restore(fitted.backup())
    assert_same(restored.load()[0], replace(book, name="Year 7" if in_memory else "Year 7 (2)"))
    assert_same(restored.fit(), sample_fit)
    assert len(target.classes()) == (1 if in_memory else 2)


def test_a_damaged_backup_is_refused_and_adds_nothing(shelf, fitted):
    backup = fitted.backup()
    foreign = sqlite3.connect(":memory:")
    foreign.execute("CREATE TABLE other (x)")
    spoilt = backup.replace(b"PAR1", b"PAR0")
    for bad in (b"", b"student,score", backup[: len(backup) // 2], spoilt, foreign.serialize()):
        with pytest.raises(StoreError):
            shelf.restore(bad)
    foreign.close()
    assert len(shelf.classes()) == 1


def test_a_newer_format_is_refused_untouched(shelf, fitted, book):
    state, path = fitted.state(), fitted.database.path
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    contents = path.read_bytes()
    other = shelf.create(Gradebook("Year 8"))
    for attempt in (
        fitted.load,
        lambda: fitted.save(book, book, state),
        lambda: shelf.restore(contents),
    ):
        with pytest.raises(StoreError, match="newer mldcm"):
            attempt()
    assert path.read_bytes() == contents
    assert [bool(each.problem) for each in shelf.classes()].count(True) == 1
    assert shelf.last_opened() == other.id


def test_format_1_still_opens(shelf):
    file = shelf.restore((Path(__file__).parent / "format-1.mldcm-class").read_bytes())
    (book, state), fit = file.load(), file.fit()
    assert (book.name, book.credit, book.cuts.of("Ratio")) == ("Format 1", 0.5, 0.7)
    assert dict(book.matches.to_numpy()) == {"Speedy": "007"}
    assert book.classroom.fingerprint == fit.classroom.fingerprint
    assert state.basis == state.fitted_basis
    assert [len(snapshot.assessments) for snapshot in file.snapshots()] == [3, 2]
    assert len(current_status(fit, book.cuts)) == len(book.roster) * 2
    assert list(growth(fit)["skill"]) == ["Ratio", "Area"]
