"""What the web server does with an uploaded file."""

import runpy
import tempfile
from pathlib import Path

import anyio
from starlette.requests import Request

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

    assert anyio.run(upload) == scores
