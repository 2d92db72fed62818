"""From plain data to a PDF, with Typst and the fonts that come with mldcm."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from mldcm_core.errors import InputError, Problem
from mldcm_core.home import shipped

Data = dict[str, Any]

PAPERS = {"a4": "a4", "letter": "us-letter"}
TEMPLATES = Path(__file__).parent / "templates"
# Line breaks, control codes, and the marks that would reverse the words which follow a name.
UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def one_line(text: str) -> str:
    """Users' text, as it goes to a template."""
    return UNPRINTABLE.sub(" ", text).strip()


def typeset(template: str, documents: Iterable[Data], paper: str) -> Iterator[bytes]:
    """A PDF of each document. It reaches the template as JSON, and so is never read as markup."""
    import typst

    if paper not in PAPERS:
        raise InputError([Problem(f'There is no paper size "{paper}".', "Use a4 or letter.")])
    compiler = typst.Compiler(
        TEMPLATES / f"{template}.typ",
        root=TEMPLATES,
        font_paths=[shipped("assets") / "fonts"],
        ignore_system_fonts=True,
    )
    for document in documents:
        data = json.dumps(document, allow_nan=False)
        yield compiler.compile(format="pdf", sys_inputs={"data": data, "paper": PAPERS[paper]})
