"""Reading a PDF back, as a viewer does."""

import io
import re

import numpy as np
import pypdf
import pypdfium2

DIRECTION_MARKS = re.compile("[\u2068\u2069]")


def page_texts(data):
    """Each page's text on one line."""
    with pypdfium2.PdfDocument(data) as pdf:
        texts = [page.get_textpage().get_text_range() for page in pdf]
    return [" ".join(DIRECTION_MARKS.sub("", text).split()) for text in texts]


def text_boxes(data):
    """`left, bottom, right, top` of each run of text on the first page, in points."""
    runs = pypdfium2.PdfDocument(data)[0].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_TEXT])
    boxes = np.array([run.get_bounds() for run in runs])
    return boxes[(boxes[:, 2:] - boxes[:, :2] > 1).all(axis=1)]


def glyphs(data):
    """The font and number of every glyph drawn. Number 0 is the box that stands for a lack."""
    found = set()
    for page in pypdf.PdfReader(io.BytesIO(data)).pages:
        for operands, operator in page.get_contents().operations:
            if operator == b"Tf":
                font = page["/Resources"]["/Font"][operands[0]]["/BaseFont"]
            elif operator in (b"Tj", b"TJ"):
                parts = operands[0] if operator == b"TJ" else operands
                codes = b"".join(getattr(part, "original_bytes", b"") for part in parts)
                found |= {(font, int(code)) for code in np.frombuffer(codes, ">u2")}
    return found
