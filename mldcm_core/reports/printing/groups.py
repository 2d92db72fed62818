"""The reteaching groups on paper, each class from a new page, with those who need no group."""

from collections.abc import Sequence

from mldcm_core.reports.printing.material import Material
from mldcm_core.reports.printing.typeset import Data, one_line, typeset_as_one
from mldcm_core.results.groups import Group, groups_among
from mldcm_core.results.readiness import standings
from mldcm_core.results.view import focused


def groups_pdf(material: Material, paper: str, size: int, focus: Sequence[str] = ()) -> bytes:
    """`size` is the most students in a group, and `focus` the skills to plan for, if not all."""
    status = focused(material.status, tuple(focus))
    classes: dict[str, Data] = {
        name: {"name": one_line(name), "groups": [], "others": []} for name in material.classes()
    }
    for group in groups_among(status, material.names, size):
        classes[group.class_name]["groups"].append(_group(group))
    for row in standings(status, material.names, material.taught).to_dict("records"):
        other = {"name": one_line(material.names[row["student"]]), "standing": row["standing"]}
        other |= {"skills": one_line(row["skills"]), "teacher": row["overridden"]}
        classes[row["class"]]["others"].append(other)
    shared = material.class_heading() | {"focus": [one_line(skill) for skill in focus]}
    documents = (shared | own | {"alone": len(classes) == 1} for own in classes.values())
    return typeset_as_one("groups", documents, paper)


def _group(group: Group) -> Data:
    members = [
        {
            "name": one_line(member.name),
            "also": [one_line(skill) for skill in member.other_gaps],
            "close": member.close_call,
            "teacher": member.overridden,
        }
        for member in group.members
    ]
    skills = [one_line(skill) for skill in group.skills]
    return {"number": group.number, "skills": skills, "members": members}
