"""From three exports to Monday's lesson."""

import io

import pandas as pd
from playwright.sync_api import expect

from tests.browser.driving import click, download, go_to, settle
from tests.browser.term import first_three_weeks
from tests.reports.pdf import page_texts

NOTE = "Explained it <b>well</b> at the board"


def groups_on_screen(page):
    """`(skills, names)` for each card."""
    return [
        tuple(card.locator(part).all_text_contents() for part in (".chip", "li .clipped"))
        for card in page.locator(".group").all()
    ]


def test_from_import_to_groups_an_override_and_a_printed_class_set(server, page):
    first_three_weeks(page, server)
    go_to(page, "Plan")
    size = page.get_by_role("spinbutton", name="Largest group")
    size.fill("3")
    size.press("Enter")
    expect(page.locator(".group li:nth-child(4)")).to_have_count(0)
    settle(page)
    groups = groups_on_screen(page)
    saved = pd.read_csv(io.BytesIO(download(page, "CSV")))
    in_file = saved.groupby(["class", "reteaching_group", "shared_gaps"], dropna=False)["name"]
    assert [(key[-1].split(" + "), list(names)) for key, names in in_file] == groups

    (skill,), (name, *_) = next(group for group in groups if len(group[0]) == 1)
    go_to(page, "Class")
    row = page.locator(".grid tbody tr").filter(has_text=name)
    row.locator(".chip.not-yet").first.click()
    expect(page.locator(".card-heading h3").first).to_have_text(skill)
    settle(page)
    click(page, "Override")
    page.get_by_role("textbox", name="Note").fill(NOTE)
    click(page, "Save my label")
    expect(page.locator(".remark q")).to_have_text(NOTE)

    go_to(page, "Class")
    expect(row.locator(".chip.own")).to_contain_text("Mastered")
    expect(page.get_by_text("out of date")).to_have_count(0)
    go_to(page, "Plan")
    regrouped = groups_on_screen(page)
    assert max(len(names) for _, names in regrouped) == 3
    assert not any(name in names and skill in skills for skills, names in regrouped)
    sheet = " ".join(page_texts(download(page, "Print groups")))
    assert all(each in sheet for _, names in regrouped for each in names)

    go_to(page, "Export")
    with page.expect_download() as arriving:
        page.locator(".st-key-print_students button").first.click()
    pages = page_texts(arriving.value.path().read_bytes())
    (own,) = [text for text in pages if name in text]
    assert len(pages) == 28 and [text for text in pages if "judgement" in text] == [own]
    assert "at the board" not in own
