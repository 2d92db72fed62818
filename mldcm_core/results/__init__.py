"""The fit, and every table that is read from it."""
