"""What the web server keeps off the disk and off the network."""

import runpy
import socket
import tempfile
from pathlib import Path
from unittest.mock import Mock

from anyio.from_thread import start_blocking_portal
from starlette.requests import Request
from streamlit.web.server.server_util import is_url_from_allowed_origins

APP = Path(__file__).parents[2] / "app.py"


def test_a_large_upload_needs_no_temporary_file(monkeypatch, tmp_path):
    runpy.run_path(str(APP))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    scores = b"Ada,1\n" * 500_000
    head = b'--x\r\nContent-Disposition: form-data; name="file"; filename="quiz.csv"\r\n\r\n'

    async def receive():
        return {"type": "http.request", "body": head + scores + b"\r\n--x--\r\n"}

    async def upload():
        headers = [(b"content-type", b"multipart/form-data; boundary=x")]
        async with Request({"type": "http", "headers": headers}, receive).form() as form:
            return await form["file"].read()

    # The browser tests' event loop may be running in this thread.
    with start_blocking_portal() as portal:
        assert portal.call(upload) == scores


def test_another_sites_page_is_refused_without_asking_the_internet(monkeypatch):
    runpy.run_path(str(APP))
    network = Mock(side_effect=OSError)
    monkeypatch.setattr("requests.get", network)
    monkeypatch.setattr(socket, "socket", network)
    assert not is_url_from_allowed_origins("https://elsewhere.example")
    network.assert_not_called()
