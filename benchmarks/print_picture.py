"""The picture in docs/printing.md: a family report and the summary of the sample class.

python -m benchmarks.print_picture
"""

from pathlib import Path

import pypdfium2
from PIL import Image

from mldcm_core import api
from mldcm_core.reports.printing.family import students_pdf
from mldcm_core.reports.printing.material import Material
from mldcm_core.reports.printing.summary import summary_pdf
from mldcm_core.results.overview import needing_help
from mldcm_core.results.view import View
from mldcm_core.study.classroom import sample_class

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "print.webp"
GAP = 24


def main() -> None:
    view = View(api.fit(sample_class().classroom))
    material = Material.of(view, "Sample class")
    student = needing_help(view.status)["student"].iloc[-1]
    files = students_pdf(material.only("student", student), "a4"), summary_pdf(material, "a4")
    left, right = (pypdfium2.PdfDocument(file)[0].render(scale=1.3).to_pil() for file in files)
    picture = Image.new("RGB", (2 * left.width + 3 * GAP, left.height + 2 * GAP), "#dde2e9")
    picture.paste(left, (GAP, GAP))
    picture.paste(right, (left.width + 2 * GAP, GAP))
    picture.save(PICTURE, quality=85)


if __name__ == "__main__":
    main()
