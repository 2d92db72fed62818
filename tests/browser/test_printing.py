"""The printed reports."""

import io
import re
import zipfile

import pypdfium2

from tests.browser.driving import choose, download, go_to, settle, visit
from tests.reports.pdf import page_texts
from tests.results.known import small_fit


def width(data):
    return round(pypdfium2.PdfDocument(data)[0].get_width())


def test_reports_follow_the_filter_and_the_paper_holds_across_pages(server, visitor):
    server.keep(small_fit())
    page = visitor(locale="en-US")
    visit(page, f"{server.url}/export")
    choose(page, re.compile("^Class"), "7B")
    summary = download(page, file="summary.pdf")
    assert "Year 7 Class 7B 2 students" in page_texts(summary)[0] and width(summary) == 612
    files = zipfile.ZipFile(io.BytesIO(download(page, file="family-reports.zip"))).namelist()
    assert files == ["Ben progress report.pdf", "Di progress report.pdf"]

    page.get_by_text("A4", exact=True).click()
    settle(page)
    go_to(page, "Student")
    own = download(page, file="student.pdf")
    (text,) = page_texts(own)
    assert "Ben Class 7B" in text and width(own) == 595
