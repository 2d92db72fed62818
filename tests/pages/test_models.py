"""The dashboard without a browser: every page and download under each model, and the options."""

import io
import re
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.testing.v1 import AppTest

from mldcm_core.data.settings import MODELS, Settings
from mldcm_core.inference import fitting, jobs
from mldcm_core.reports.downloads import DOWNLOADS
from mldcm_core.results.cuts import Cuts
from mldcm_core.store import tagging
from mldcm_core.store.gradebook import Gradebook
from mldcm_core.store.shelf import Shelf
from pages.shared import access
from tests.results.known import fit_of, known_fit, small_fit
from tests.results.test_between_groups import grouped
from tests.results.test_drift import repeated
from tests.results.test_ranking import predicting

ROOT = Path(__file__).parents[2]
LAZY_TABS = {
    "plan": "plan_tab",
    "growth": "growth_tab",
    "cut_points": "cut_tab",
    "questions": "question_tab",
    "trust": "check_tab",
}
STARTS = {"pdf": b"%PDF", "zip": b"PK", "xlsx": b"PK", "mldcm": b"PK", "mldcm-class": b"SQLite"}


@pytest.fixture
def dashboard(monkeypatch):
    def open_with(fit, book=None):
        shelf = Shelf(None)
        file = shelf.create(book or Gradebook.of(fit.classroom, "Year 7", settings=fit.settings))
        file.save_fit(fit, file.state())
        monkeypatch.setattr(access, "open_shelf", lambda mode: shelf)
        monkeypatch.setattr(jobs, "warm_up", lambda *_: None)
        return AppTest.from_file(ROOT / "app.py", default_timeout=60).run()

    return open_with


def visit(app, page, **state):
    app.switch_page(f"pages/{page}.py")
    for key, value in state.items():
        app.session_state[key] = value
    app.run()
    assert not app.exception and not app.error, (page, state)
    return app


def words(app):
    return " ".join(part.value for part in (*app.markdown, *app.caption, *app.info, *app.subheader))


def click(app, label):
    next(button for button in app.button if button.label == label).click().run()


def finish(app):
    if run := app.session_state["desk"].open.run:
        assert run.finished.wait(30)


@pytest.mark.parametrize("model", MODELS)
def test_every_page_and_download_works_under_each_model(model, model_fits, dashboard, monkeypatch):
    offered, defer = {}, MediaFileManager.add_deferred

    def note(manager, make, *args, **options):
        offered[options["file_name"]] = make
        return defer(manager, make, *args, **options)

    monkeypatch.setattr(MediaFileManager, "add_deferred", note)
    app = dashboard(model_fits[model])
    for page in sorted(path.stem for path in (ROOT / "pages" / "results").glob("*.py")):
        visit(app, f"results/{page}")
        assert (f"the {model} model" in words(app)) == (model != Settings().model)
        for tab in [tab.label for tab in app.tabs][1:] if page in LAZY_TABS else ():
            visit(app, f"results/{page}", **{LAZY_TABS[page]: tab})
            assert "could not be worked out" not in words(app)
    for page in ("add", "skills", "quizzes", "students", "home", "options"):
        visit(app, f"data/{page}")
    assert app.radio[0].value == model

    assert {f"Year-7-{each.file}" for each in DOWNLOADS if not each.optional} <= set(offered)
    for name, make in offered.items():
        if (kind := name.rpartition(".")[-1]) == "csv":
            assert pd.read_csv(io.BytesIO(make())).shape[1] > 1, name
        else:
            assert make().startswith(STARTS[kind]), name
    assert model.capitalize().encode() in offered["Year-7-settings.csv"]()


def test_the_sample_is_compiled_for_only_on_the_welcome_screen(dashboard, monkeypatch):
    app, classes = dashboard(small_fit()), []
    monkeypatch.setattr(jobs, "warm_up", lambda *classroom: classes.extend(classroom))
    visit(app, "data/home")
    assert not classes

    monkeypatch.setattr(access, "open_shelf", lambda mode: Shelf(None))
    newcomer = AppTest.from_file(ROOT / "app.py", default_timeout=60)
    visit(newcomer.run(), "data/home")
    assert [len(classroom.roster) for classroom in classes] == [28]


def test_growth_offers_no_comparison_that_the_roster_cannot_give(dashboard):
    sheets = [("bo", f"Q{n}", n, "Add", "01") for n in (1, 2)]
    app = visit(dashboard(fit_of(sheets)), "results/growth")
    assert app.tabs and not any("group" in tab.label.lower() for tab in app.tabs)


def test_a_renamed_skill_keeps_its_cut_until_the_results_are_updated(dashboard):
    fit = small_fit()
    book = replace(Gradebook.of(fit.classroom, "Year 7"), cuts=Cuts(0.5, {"Halve": 0.05}))
    app = visit(dashboard(fit, book), "data/skills")
    next(box for box in app.multiselect if box.label.startswith("Rename")).select("Halve").run()
    next(box for box in app.text_input if box.label == "New name").set_value("Halving").run()
    click(app, "Rename")
    assert app.session_state["desk"].open.book.cuts.by_skill == {"Halving": 0.05}
    assert "With a cut of their own: Halve" in words(visit(app, "results/cut_points"))


def test_options_are_compared_chosen_and_used(dashboard, monkeypatch):
    fit = grouped({"Risers": 40, "Behind": 40, "Few": 9}, modelled=False)

    def fit_class(classroom, settings, *_, **__):
        right = 0.8 if settings.model == "transition" else 0.6
        return replace(predicting(fit, right), settings=settings)

    monkeypatch.setattr(fitting, "fit", fit_class)
    app = visit(dashboard(fit), "results/growth", growth_tab="Group differences")
    assert "gained more" not in words(app)
    click(app, "Allow for groups and update")
    finish(app)
    visit(app, "results/growth", growth_tab="Group differences")
    assert "Behind against Risers" in words(app) and "They **gained less** on Add" in words(app)
    assert "leaves out Few" in words(app)

    click(visit(app, "data/options"), "Compare the models")
    assert app.session_state["contest"][1].wait(30)
    assert "The transition model predicted" in words(app.run())
    app.button(key="use_transition").click().run()
    finish(app)
    assert app.run().button(key="use_transition").label == "In use"

    next(toggle for toggle in app.toggle if "forgetting" in toggle.label).set_value(False).run()
    assert "predicted" not in words(app)
    assert app.session_state["desk"].open.book.settings == Settings(
        "transition", forgetting=False, groups=True
    )
    assert "out of date" in visit(app, "results/growth").warning[0].value
    assert "with the transition model and the roster's groups" in words(app)


def test_a_linked_question_that_drifts_can_be_unlinked(dashboard, monkeypatch):
    book = Gradebook.of(repeated(400, harder=0.7).classroom, "Year 7")
    again = (book.answers["item"] == "q0") & (book.answers["assessment"] == "Two")
    answers = book.answers.copy()
    answers.loc[again, ["item", "question"]] = "again"
    book = tagging.link(replace(book, answers=answers), ["q0", "again"])
    monkeypatch.setattr(fitting, "fit", lambda classroom, *_: known_fit(classroom))
    app = visit(dashboard(known_fit(book.classroom), book), "results/questions")
    assert "points harder** on Two than on One" in words(app)
    click(app, "Unlink and update")
    finish(app)
    assert "points harder" not in words(visit(app, "results/questions"))
    assert app.session_state["desk"].open.fit.classroom.tags["question"].nunique() == 9


def test_questions_go_by_their_wording_and_labels_are_counted_whole(dashboard):
    fit = small_fit()
    book = Gradebook.of(fit.classroom, "Year 7")
    asked = book.questions["question"].unique()
    wording = pd.DataFrame({"question": asked, "text": [f"Sum {n}" for n in range(len(asked))]})
    app = visit(dashboard(fit, replace(book, wording=wording)), "results/questions")
    visit(app, "results/questions", question_tab="All questions")
    assert app.dataframe[0].value["Question"].str.startswith("Sum ").all()
    bars = " ".join(part.proto.body for part in visit(app, "results/trust").get("html"))
    assert re.search(r"of \d+ labels should be right", bars)
