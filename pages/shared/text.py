"""Users' text, made safe for the places where Streamlit reads Markdown."""

import re

PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def escape(text: object) -> str:
    """Markdown that shows `text` as it was typed, on one line."""
    return PUNCTUATION.sub(r"\\\g<0>", " ".join(str(text).split()))
