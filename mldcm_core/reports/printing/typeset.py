"""From plain data to a PDF, with Typst and the fonts that come with mldcm."""

import io
import json
import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from mldcm_core.errors import InputError, Problem
from mldcm_core.home import shipped

Data = dict[str, Any]

PAPERS = {"a4": "a4", "letter": "us-letter"}
THREADS = 2
TEMPLATES = Path(__file__).parent / "templates"
# Line breaks, control codes, and the marks that would reverse the words which follow a name.
UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def one_line(text: str) -> str:
    """Users' text, as it goes to a template."""
    return UNPRINTABLE.sub(" ", text).strip()


def typeset(template: str, documents: Iterable[Data], paper: str) -> list[bytes]:
    """A PDF of each document. It reaches the template as JSON, and so is never read as markup."""
    import typst

    if paper not in PAPERS:
        raise InputError([Problem(f'There is no paper size "{paper}".', "Use a4 or letter.")])
    fonts = typst.Fonts(
        include_system_fonts=False,
        include_embedded_fonts=False,
        font_paths=[shipped("assets") / "fonts"],
    )

    def pdf(document: Data) -> bytes:
        inputs = {"data": json.dumps(document, allow_nan=False), "paper": PAPERS[paper]}
        source = TEMPLATES / f"{template}.typ"
        return typst.compile(source, root=TEMPLATES, font_paths=fonts, sys_inputs=inputs)

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(pdf, documents))


def typeset_as_one(template: str, documents: Iterable[Data], paper: str) -> bytes:
    """One PDF. Typst holds all of a document in memory, so a long one is made in parts."""
    parts = typeset(template, documents, paper)
    if len(parts) == 1:
        return parts[0]
    import pypdf

    whole, out = pypdf.PdfWriter(clone_from=io.BytesIO(parts[0])), io.BytesIO()
    for part in parts[1:]:
        whole.append(io.BytesIO(part))
    whole.write(out)
    return out.getvalue()
