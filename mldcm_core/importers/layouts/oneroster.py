"""OneRoster 1.1 and 1.2. Only the columns named here are ever taken from its files."""

from collections.abc import Sequence

import pandas as pd

from mldcm_core.importers.refusals import refuse
from mldcm_core.importers.table import Table

FILES = ("users.csv", "enrollments.csv", "classes.csv", "roles.csv")


def enrolments(tables: Sequence[Table]) -> pd.DataFrame | None:
    """A row for each student in each class; None unless one of the tables lists OneRoster users."""
    users = _part(tables, "givenName", "familyName", "identifier", "email", "role")
    if users is None:
        return None
    places = _part(tables, "classSourcedId", "userSourcedId", "role", "beginDate", "endDate")
    roles = _part(tables, "roleType", "userSourcedId", "role")
    classes = _part(tables, "classType", "title")
    if places is None:
        listed = users.assign(userSourcedId=users["sourcedId"]) if roles is None else roles
        places = listed[["userSourcedId", "role"]].drop_duplicates()
        places = places.assign(classSourcedId="", beginDate="", endDate="")
    places = places[places["role"].str.casefold() == "student"]
    rows = places.merge(users, left_on="userSourcedId", right_on="sourcedId")
    if rows.empty:
        remedy = "Add enrollments.csv and classes.csv, or give the whole zip."
        refuse(tables[0].sheet.file, "These OneRoster files do not say who is a student.", remedy)
    titles = (
        {} if classes is None else dict(zip(classes["sourcedId"], classes["title"], strict=True))
    )
    return pd.DataFrame(
        {
            "student": rows["identifier"].mask(rows["identifier"] == "", rows["userSourcedId"]),
            "sourced_id": rows["userSourcedId"],
            "given_name": rows["givenName"],
            "family_name": rows["familyName"],
            "email": rows["email"],
            "class": [titles.get(code, code) for code in rows["classSourcedId"]],
            "begin_date": rows["beginDate"],
            "end_date": rows["endDate"],
        },
        dtype="str",
    )


def _part(tables: Sequence[Table], telltale: str, *others: str) -> pd.DataFrame | None:
    """These columns of the table that has the first of them, without deleted records."""
    for table in tables:
        if table.find("sourcedId") is not None and table.find(telltale) is not None:
            live = (table.named("status").str.casefold() != "tobedeleted").to_numpy()
            names = ("sourcedId", telltale, *others)
            return pd.DataFrame({name: table.named(name).astype("str") for name in names})[live]
    return None
