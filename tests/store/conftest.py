import pytest

from mldcm_core.store.gradebook import Gradebook
from mldcm_core.store.shelf import Shelf


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path)


@pytest.fixture
def book(sample_fit):
    return Gradebook.of(sample_fit.classroom, "Year 7")


@pytest.fixture
def fitted(shelf, book, sample_fit):
    file = shelf.create(book)
    file.save_fit(sample_fit, file.state())
    return file
