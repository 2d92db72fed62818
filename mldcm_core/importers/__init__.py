"""Files as teachers have them, read into the tidy table."""
