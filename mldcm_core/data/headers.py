"""What people call the columns that mldcm needs."""

from collections.abc import Iterable

from mldcm_core.data.text import words

# Within a role, the earlier spelling wins when a table has several.
_SPELLINGS = {
    "student": "student id, student number, student no, student code, pupil id, learner id, "
    "sis id, sis user id, sid, id number, external id, local id, school id, candidate number, "
    "roll number, roll no, student, pupil, learner, examinee, respondent, user id, identifier, "
    "id, username, person",
    "name": "name, student name, full name, pupil name, learner name, your name, students, nom, "
    "nombre",
    "first_name": "first name, given name, forename, first, student first name, prenom, vorname",
    "last_name": "last name, family name, surname, last, student last name, "
    "nom de famille, apellido, apellidos, nachname",
    "email": "email, email address, student email, mail",
    "assessment": "assessment, assessment name, assessment id, quiz, quiz name, quiz title, "
    "quiz id, test, test name, test id, assignment, exam, occasion",
    "date": "date, date taken, test date, quiz date, assessment date, submitted, submitted at, "
    "completed, timestamp, date time, lesson date, date taught, week of, week beginning",
    "time": "time, week, day",
    "item": "item, item id, question id, question, question number, question no, item number, "
    "item name, q, problem, problem id, task, items, questions",
    "score": "score, item score, points, points earned, earned points, mark, marks, correct, "
    "is correct, result, outcome, grade",
    "response": "response, answer, student answer, choice, answer given",
    "max_score": "max score, max, maximum, max points, maximum score, maximum points, max marks, "
    "points possible, possible points, out of",
    "attempt": "attempt, attempt number, attempt no",
    "class": "class, class name, section, period, homeroom, class period",
    "group": "group, group name",
    "skill": "skill, skills, skill name, skill id, standard, standards, attribute, objective, "
    "learning objective, topic, kc",
    "link": "link",
    "hours": "hours, hrs, hour, h, hours taught, teaching hours, hours of teaching, hours spent, "
    "lesson hours, time hours, time h, duration hours, duration h, length hours",
    "minutes": "minutes, mins, min, minutes taught, teaching minutes, minutes spent, "
    "lesson minutes, time minutes, time min, duration minutes, duration min, duration mins, "
    "length minutes, length min",
    "duration": "duration, length, lesson length, time spent, time taught",
    "key": "key, answer key, correct answer, right answer, answer, correct",
}
_RANKS = {
    role: {spelling.replace(" ", ""): rank for rank, spelling in enumerate(spellings.split(", "))}
    for role, spellings in _SPELLINGS.items()
}
_NOT_BESIDE_SCORES = ("item", "skill", "link", "hours", "minutes", "duration")
KNOWN_ROLES = tuple(role for role in _SPELLINGS if role not in _NOT_BESIDE_SCORES)


def squeezed(header: object) -> str:
    """A header without case, accents, spaces or punctuation."""
    return words(str(header)).replace(" ", "")


def find_columns(headers: Iterable[object], roles: Iterable[str]) -> dict[str, int]:
    """The position of each role that has a column. A column takes the first role that fits."""
    keys = [squeezed(header) for header in headers]
    found: dict[str, int] = {}
    for role in roles:
        ranks = _RANKS[role]
        fits = [(ranks[k], i) for i, k in enumerate(keys) if k in ranks and i not in found.values()]
        if fits:
            found[role] = min(fits)[1]
    return found


def names_role(header: object, roles: Iterable[str]) -> bool:
    key = squeezed(header)
    return any(key in _RANKS[role] for role in roles)
