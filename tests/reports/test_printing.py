import io
import unicodedata
import zipfile
from dataclasses import replace

import pandas as pd
import pypdf
import pypdfium2
import pytest

from mldcm_core.reports.printing import family, summary
from mldcm_core.reports.printing.family import students_pdf, students_zip
from mldcm_core.reports.printing.groups import groups_pdf
from mldcm_core.reports.printing.material import Material
from mldcm_core.reports.printing.plots import student_charts
from mldcm_core.reports.printing.summary import summary_pdf
from mldcm_core.results import tables
from mldcm_core.results.cuts import Cuts
from mldcm_core.results.groups import reteaching_groups
from mldcm_core.results.overrides import no_overrides
from mldcm_core.results.selection import Selection
from mldcm_core.results.view import View
from tests.reports.classes import class_of
from tests.reports.pdf import glyphs, page_texts, text_boxes
from tests.results.known import AWKWARD_NAMES, fit_of, small_fit, with_part_marks

MM = 72 / 25.4


@pytest.fixture(scope="module")
def view():
    return View(small_fit())


def pages_of(view, **options):
    return page_texts(students_pdf(Material.of(view, **options), "a4"))


def every_document(view):
    material = Material.of(view)
    return students_pdf(material, "a4"), summary_pdf(material, "a4"), groups_pdf(material, "a4", 5)


def overriding(view, *rows):
    table = pd.DataFrame(rows, columns=["student", "skill", "status", "note"])
    table = table.assign(made=pd.Timestamp("2026-11-02"), seen_time=0.0, seen_answers=0)
    return replace(view, overrides=table.astype(no_overrides().dtypes))


def test_each_student_has_a_page_of_their_own_labels_class_by_class(view):
    ana, cy, ben, di = pages = pages_of(view, title="Maths 7")
    for name, page in zip(["Ana", "Cy", "Ben", "Di"], pages, strict=True):
        assert {"Ana", "Ben", "Cy", "Di"} & set(page.split()) == {name}
        assert "Maths 7" in page
    assert "Mastered 1 of 2 skills" in ana and "Still to work on: Halve." in ana
    assert "Latest quiz: 4 of 4 right" in ana and "Still learning ?" in ana
    assert "Results up to 1 Sep 2026" in cy and "Not assessed yet: Halve" in cy
    assert "Working on 2 skills" in ben and "Latest quiz: 1 of 4 right" in ben
    assert "No results yet" in di


def test_a_title_that_is_the_classs_name_is_printed_once(view):
    roster = view.fit.classroom.roster.assign(**{"class": "Maths 7B"})
    fit = replace(view.fit, classroom=replace(view.fit.classroom, roster=roster))
    material = Material.of(View(fit), "Maths 7B")
    for data in students_pdf(material, "a4"), summary_pdf(material, "a4"):
        assert page_texts(data)[0].count("Maths 7B") == 1


def test_a_class_is_found_in_any_letter_case(view):
    assert Material.of(view).only("class", " 7a").names.tolist() == ["Ana", "Cy"]


def test_part_marks_are_counted_beside_the_score(view):
    ana, _, ben, _ = pages_of(View(with_part_marks(view.fit)))
    assert "1 of 4 right and 3 partly right" in ben and "4 of 4 right and" not in ana


def test_a_students_file_is_the_same_whatever_their_classmates_are_called_and_scored(view):
    sittings, roster = view.fit.sittings, view.fit.classroom.roster
    others = sittings["student"] != "ana"
    changed = replace(
        view.fit,
        sittings=sittings.assign(
            p_mastery=sittings["p_mastery"].mask(others, 0.123),
            n_correct=sittings["n_correct"].mask(others, 0),
        ),
        mastery_bits=~view.fit.mastery_bits,
        classroom=replace(view.fit.classroom, roster=roster.replace({"name": {"Cy": "Zoë"}})),
    )
    files = [
        zipfile.ZipFile(io.BytesIO(students_zip(Material.of(View(fit)), "a4")))
        for fit in (view.fit, changed)
    ]
    alone = students_pdf(Material.of(view).only("student", "ana"), "a4")
    assert [file.read("7A reports/Ana progress report.pdf") for file in files] == [alone, alone]
    assert len({file.read("7B reports/Ben progress report.pdf") for file in files}) == 2


def test_a_chart_plots_the_exported_chances_and_one_sitting_gives_no_trend(view):
    charts = student_charts(Material.of(replace(view, cuts=Cuts(0.7))))
    chances = tables.classifications(view.fit, view.cuts).query(
        "student == 'ana' and skill == 'Add'"
    )
    first, last = chances["p_mastery"]
    chart = charts["ana", "Add"]
    assert chart["dots"] == [(0, first, False, "0/4"), (1, last, True, "4/4")]
    assert (chart["first"], chart["last"], chart["cut"]) == ("1 Sep 2026", "31 Oct 2026", 0.7)
    curve = tables.curves(view.fit).query("student == 'ana' and skill == 'Add'")
    assert [point[1:] for point in chart["curve"]] == list(
        curve[["p_curve", "low", "high"]].itertuples(index=False)
    )
    assert [point[0] for point in chart["curve"]] == pytest.approx([n / 10 for n in range(11)])
    assert charts["cy", "Add"]["curve"] == [] and ("cy", "Halve") not in charts


@pytest.mark.parametrize(
    ("count", "paper"),
    # The most skills of each layout, on the shorter paper and, where it matters, the narrower.
    [(1, "a4"), *((n, "letter") for n in (3, 8, 12, 30, 60)), (12, "a4"), (60, "a4")],
)
def test_long_names_stay_on_one_page_inside_its_margins_and_off_each_other(count, paper):
    words = "Use ratio and rate reasoning to solve real-world and mathematical problems " * 3
    skills = [
        f"[{k}] {words[: 9 + k * 37 % 200]}" if k else "[0]" + "W" * 200 for k in range(count)
    ]
    fit = class_of(["Wolfeschlegelsteinhausenbergerdorff " * 9], skills, 2, converged=False)
    view = overriding(View(with_part_marks(fit), stale=True), ("s0", skills[0], "not yet", ""))
    data = students_pdf(Material.of(view, words), paper)
    (page,) = page_texts(data)
    assert all(f"[{k}]" in page for k in range(count))
    width, height = pypdfium2.PdfDocument(data)[0].get_size()
    assert (round(width), round(height)) == {"a4": (595, 842), "letter": (612, 792)}[paper]
    left, bottom, right, top = text_boxes(data).T
    assert (
        min(left.min(), width - right.max(), bottom.min()) > 15 * MM and height - top.max() > 8 * MM
    )
    meet = (left[:, None] < right - 1) & (bottom[:, None] < top - 1)
    assert (meet & meet.T).sum() == len(left)


def test_a_class_with_no_answers_yet_prints_as_such():
    sheets = [("a", "Q", "2026-09-01", "Add", "11")]
    fit = fit_of(sheets, pd.DataFrame({"student": ["a", "b"], "class": ["7A", "7B"]}))
    pages, overview, groups = map(page_texts, every_document(View(fit, selection=Selection("7B"))))
    assert "No results yet" in pages[0] and "Nothing assessed yet" in overview[0]
    assert "Assess before moving on b" in groups[0]


def test_markup_in_names_stays_text():
    names = [*AWKWARD_NAMES, '#panic("x")', '#read("common.typ")', "*b* _i_ `r` \\ // c", "] @ref"]
    documents = every_document(View(class_of(names, names[-4:])))
    for data in documents:
        text = " ".join(page_texts(data))
        assert [name for name in names if name not in text] == []
        assert not any(page.get("/Annots") for page in pypdf.PdfReader(io.BytesIO(data)).pages)


def test_every_script_has_its_glyphs_in_the_file():
    names = [
        "Nguyễn Łukasz Muñoz",
        "Анастасія Ђорђевић",
        "Ελένη",
        "王小明",
        "劉䶮𠮷",
        "さくら",
        "김민준",
    ]
    shaped = ["محمد علي", "پرویز گلزاری", "שרה", "प्रिया", "অনন্যা", "தமிழ்", "สมชาย", "ሰላም"]
    data = students_pdf(Material.of(View(class_of(names + shaped, ["x ≤ √2"], 1))), "a4")
    text = " ".join(page_texts(data))
    assert [name for name in [*names, "x ≤ √2"] if name not in text] == []
    assert all(font.split("+")[1].startswith("NotoSans") and glyph for font, glyph in glyphs(data))


def test_a_missing_glyph_would_be_noticed():
    data = students_pdf(Material.of(View(class_of(["𓀀"], ["Add"], 1))), "a4")
    assert 0 in {glyph for _, glyph in glyphs(data)}


def test_arabic_is_joined_and_runs_from_right_to_left():
    def printed(name):
        return students_pdf(Material.of(View(class_of([name], ["Add"], 1))), "a4")

    shapes = {glyph for font, glyph in glyphs(printed("ههه")) if "Arabic" in font}
    assert len(shapes) == 3  # One letter: at the start, in the middle and at the end.
    text = pypdfium2.PdfDocument(printed("سعد ق"))[0].get_textpage()
    letters = {text.get_text_range(n, 1): text.get_charbox(n)[0] for n in range(text.count_chars())}
    assert letters["س"] > letters["ع"] > letters["د"] > letters["ق"]


def test_the_teachers_labels_are_marked_and_their_notes_are_not_printed(view):
    assert "judgement" not in " ".join(pages_of(view))
    changes = ("ana", "Add", "not yet", "Copied from Ben"), ("di", "Halve", "mastered", "Oral")
    pages, overview, groups = map(page_texts, every_document(overriding(view, *changes)))
    ana, cy, _, di = pages
    assert "Working on 2 skills" in ana and "Still learning ✎ Teacher’s judgement" in ana
    assert "Mastered ✎ Teacher’s judgement" in di and "No quiz on this skill yet" in di
    assert "✎" not in cy
    assert "Ana ○✎ ○?" in overview[0] and "Di – ✓✎" in overview[0].replace("✓ ✎", "✓✎")
    assert "Ana ? ✎" in groups[0] and "Di ✎" in groups[1]
    assert not any("Copied" in page or "Oral" in page for page in pages + overview + groups)


@pytest.mark.parametrize(("converged", "stale"), [(True, False), (False, False), (True, True)])
def test_doubtful_results_are_marked_on_every_page(converged, stale):
    for data in every_document(View(small_fit(converged), stale=stale)):
        for page in page_texts(data):
            assert ("Provisional" in page, "Out of date" in page) == (not converged, stale)


def test_hidden_names_are_nowhere_in_a_file_or_its_name(view):
    hidden = replace(view, hide_names=True)
    archive = zipfile.ZipFile(io.BytesIO(students_zip(Material.of(hidden), "a4")))
    texts = archive.namelist()
    for data in every_document(hidden):
        texts += [*page_texts(data), str(pypdf.PdfReader(io.BytesIO(data)).outline)]
    assert "Student 1" in " ".join(texts)
    assert not any(name in text for name in ("Ana", "Ben", "Cy") for text in texts)


def test_looking_back_leaves_later_quizzes_off_the_page(view):
    (ana, _) = pages_of(replace(view, as_of="Q1", selection=Selection("7A")))
    assert "As of Q1" in ana and "Latest quiz: 0 of 4 right" in ana and "Oct" not in ana


def test_the_summary_counts_the_labels_and_gives_the_exported_growth(view, monkeypatch):
    (page,) = page_texts(summary_pdf(Material.of(view), "a4"))
    change = tables.growth(view.fit).set_index("skill").loc["Add", ["change", "change_low"]]
    assert "Halve 0 of 2 Reteach Tested once" in page and "Add 2 of 3 Small group" in page
    assert "{:+.0f} points ({:+.0f} to".format(*100 * change).replace("-", "−") in page
    assert "1 skill to reteach" in page
    assert "Ben 2 of 2 skills not yet" in page and "Cy – ✓" in page
    (part,) = page_texts(summary_pdf(Material.of(view).only("class", "7A"), "a4"))
    assert "Add 2 of 2" in part and "all classes and groups together" in part and "Ben" not in part
    monkeypatch.setattr(summary, "MOST_LISTED", 3)
    assert "one class at a time" in page_texts(summary_pdf(Material.of(view), "a4"))[0]


def test_the_printed_groups_are_those_on_screen():
    view = View(class_of([f"Pupil{n}x" for n in range(14)], ["Add", "Halve", "Share"]))
    for choice in ({"group_size": 3}, {"focus": ("Halve",), "hide_names": True}):
        chosen = replace(view, **choice)
        data = groups_pdf(Material.of(chosen), "letter", chosen.group_size, chosen.focus)
        text, _, others = " ".join(page_texts(data)).partition("Ready to move on")
        groups = reteaching_groups(chosen)
        for group, card in zip(groups, text.split("Group ")[1:], strict=True):
            found = {name for name in chosen.names if f"{name} " in card}
            assert found == {member.name for member in group.members}
        grouped = sum(len(group.members) for group in groups)
        assert sum(f"{name} " in others for name in chosen.names) == 14 - grouped


def test_a_filter_does_not_make_an_absent_student_ready():
    sheets = [("a", "Q", 1, "Add", "111"), ("b", "Q", 1, "Add", "111"), ("b", "Q", 1, "Halve", "1")]
    fit = fit_of(sheets, pd.DataFrame({"student": ["a", "b"], "group": ["X", "Y"]}))
    view = View(fit, selection=Selection(group="X"))
    (page,) = page_texts(groups_pdf(Material.of(view), "a4", 5))
    assert "Not assessed on Halve" in page and "Ready" not in page and "Group X only" in page


def test_files_have_distinct_names_that_windows_and_macos_accept():
    names = ["CON", "a/b", "a:b", "../../x", "Zoë", "zoe\u0308", "???", "名" * 300, "Sam", "Sam"]
    data = students_zip(Material.of(View(class_of(names, ["Add"], 1))), "a4")
    files = zipfile.ZipFile(io.BytesIO(data)).namelist()
    assert len({unicodedata.normalize("NFD", file).casefold() for file in files}) == len(names)
    assert not set("".join(files)) & set('<>:"/\\|?*')
    assert max(len(file.encode()) for file in files) < 255
    assert {"CON progress report.pdf", "Sam (s8) progress report.pdf"} <= set(files)


def test_a_file_made_in_parts_has_every_page_and_bookmark(view, monkeypatch):
    whole = pages_of(view)
    monkeypatch.setattr(family, "CHARTS_AT_ONCE", 7)
    data = students_pdf(Material.of(view), "a4")
    assert page_texts(data) == whole
    reader = pypdf.PdfReader(io.BytesIO(data))
    marks = {
        mark.title.strip("\u2068\u2069"): reader.get_destination_page_number(mark)
        for mark in reader.outline
    }
    assert marks == {"Ana": 0, "Cy": 1, "Ben": 2, "Di": 3}
