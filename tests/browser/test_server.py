"""Visitors to a shared server never see one another's classes, nor the owner's."""

import pytest
from playwright.sync_api import expect

from mldcm_core.store.gradebook import Gradebook
from pages.shared.access import came_directly
from tests.browser import exports
from tests.browser.driving import click, go_to, settle, upload, visit
from tests.browser.provider import Provider

WELCOME = "See which skills your class has mastered"


def create_class(page, name):
    page.get_by_role("textbox", name="Class name").fill(name)
    click(page, "Create class")


def test_two_visitors_are_isolated(serve, visitor):
    server = serve("--server.allowedHosts=school.example", "--server.allowedHosts=127.0.0.1")
    server.shelf.create(Gradebook("The owner's class"))
    first, second = visitor(), visitor()
    visit(first, server.url)
    expect(first.get_by_text("This server saves nothing")).to_be_visible()
    create_class(first, "Alder")
    upload(first, "Quiz results", exports.canvas())
    click(first, "Add to class")

    visit(second, server.url)
    expect(second.get_by_text(WELCOME)).to_be_visible()
    create_class(second, "Birch")
    go_to(second, "Roster")
    expect(second.get_by_text("no students in this class")).to_be_visible()

    for page, own, others in ((first, "Alder", "Birch"), (second, "Birch", "Alder")):
        go_to(page, "My classes")
        expect(page.get_by_role("heading", name=own)).to_be_visible()
        assert others not in page.content()
        assert "owner" not in page.get_by_test_id("stApp").inner_text()
    expect(first.get_by_text("28 students")).to_be_visible()
    with first.expect_download() as started:
        first.get_by_role("button", name="Download a backup").click()
    assert "no-store" in first.request.get(started.value.url).headers["cache-control"]
    assert [listing.name for listing in server.shelf.classes()] == ["The owner's class"]
    server.stop()


def test_once_reached_through_a_proxy_the_server_shows_saved_classes_to_nobody(server, visitor):
    server.shelf.create(Gradebook("Alder"))
    direct = visitor()
    visit(direct, server.url)
    expect(direct.get_by_role("heading", name="Alder")).to_be_visible()
    for page in (visitor(extra_http_headers={"X-Forwarded-For": "127.0.0.1"}), direct):
        visit(page, server.url)
        expect(page.get_by_text(WELCOME)).to_be_visible()
        expect(page.get_by_text("This server saves nothing")).to_be_visible()


@pytest.mark.parametrize(
    ("headers", "direct"),
    [
        ({"Host": "localhost:8501", "Origin": "http://localhost:8501"}, True),
        ({"Host": "[::1]:8501"}, True),
        ({"Host": "127.0.0.1:8501", "Origin": "https://school.example"}, False),
        ({"Host": "school.example:8501"}, False),
        ({"Host": "localhost:9000"}, False),
        ({"Host": "localhost:8501", "Forwarded": "for=unknown"}, False),
    ],
)
def test_what_counts_as_a_direct_request(headers, direct):
    assert came_directly(headers, 8501) is direct


def test_each_account_has_its_own_classes(server, visitor):
    provider = Provider()
    (server.home / ".streamlit").mkdir()
    (server.home / ".streamlit" / "secrets.toml").write_text(provider.secrets(server.url))
    server.shelf.create(Gradebook("The owner's class"))
    server.restart()

    def sign_in(user):
        provider.user, page = user, visitor()
        visit(page, f"{server.url}/students")
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_text(f"Signed in as {user}")).to_be_visible()
        settle(page)
        return page

    create_class(sign_in("first"), "Alder")
    expect(sign_in("second").get_by_text(WELCOME)).to_be_visible()
    expect(sign_in("first").get_by_role("heading", name="Alder")).to_be_visible()
    provider.shutdown()
    provider.server_close()
