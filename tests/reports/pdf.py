"""Reading a PDF back, as a viewer does."""

import pypdfium2


def page_texts(data):
    """Each page's text on one line."""
    with pypdfium2.PdfDocument(data) as pdf:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in pdf]
