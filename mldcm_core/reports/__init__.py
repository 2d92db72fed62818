"""CSV, workbook and PDF output."""
