"""Which server settings let the app open the classes on disk. No server is started."""

from pathlib import Path

import pytest
from streamlit import config
from streamlit.testing.v1 import AppTest

from mldcm_core.home import private_folder
from mldcm_core.inference import jobs
from mldcm_core.store.gradebook import Gradebook
from mldcm_core.store.shelf import Shelf

LOCAL = {"server.address": "127.0.0.1", "server.allowedHosts": ["localhost"]}


@pytest.fixture
def configure():
    before = {}

    def set_option(name, value):
        before[name] = config.get_option(name)
        config.set_option(name, value)

    yield set_option
    for name, value in before.items():
        config.set_option(name, value)


@pytest.mark.parametrize(
    "sharing",
    [
        {},
        {"server.address": "0.0.0.0"},
        {"server.address": None},
        {"server.allowedHosts": []},
        {"server.allowedHosts": ["*"]},
        {"server.enableCORS": False},
        {"server.corsAllowedOrigins": ["https://school.example"]},
        {"server.baseUrlPath": "mastery"},
        {"browser.serverAddress": "school.example"},
    ],
    ids=str,
)
def test_any_sign_of_sharing_hides_the_saved_classes(sharing, tmp_path, monkeypatch, configure):
    monkeypatch.setenv("MLDCM_HOME", str(tmp_path))
    monkeypatch.setattr(jobs, "warm_up", lambda *_: None)
    Shelf(private_folder("classes")).create(Gradebook("Alder"))
    for name, value in (LOCAL | sharing).items():
        configure(name, value)
    app = AppTest.from_file(Path(__file__).parents[2] / "app.py", default_timeout=60).run()
    assert not app.exception
    headings = [heading.value for heading in app.subheader]
    assert "Start a class" in headings
    assert ("Alder" in headings) == (not sharing)
