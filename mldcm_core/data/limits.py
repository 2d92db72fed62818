"""How large a class may be."""

MAX_FILE_BYTES = 200 * 2**20
"""Unpacked, for workbooks and zips."""
MAX_STUDENTS = 100_000
MAX_SKILLS = 60
MAX_SKILLS_ON_QUESTION = 5
MAX_CONNECTED_SKILLS = 12
"""Within one assessment, joined by its questions on several skills."""
