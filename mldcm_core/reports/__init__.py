"""CSV and workbook output."""
