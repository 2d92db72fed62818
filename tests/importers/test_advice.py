import pandas as pd

from mldcm_core.importers import advise, apply_skill_map, read_skill_map, suggest_links


def questions(*rows):
    table = pd.DataFrame(rows, columns=["assessment", "item", "text"])
    return table.assign(question=table["assessment"] + ": " + table["item"])


def advice(**skills):
    rows = [(q[0], q, skill) for skill, asked in skills.items() for q in asked.split()]
    tags = pd.DataFrame(rows, columns=["assessment", "question", "skill"])
    return [(one.kind, one.skills) for one in advise(tags)]


def test_links_are_suggested_for_like_wording_only():
    asked = questions(
        ("A", "1", "What is 6 + 2?"),
        ("B", "7", "what is 6+2"),
        ("C", "1", "What is 6 - 2?"),
        ("A", "Q2", ""),
        ("B", "Q2", "Question 2"),
        ("C", "Q2", "Question 2"),
        ("A", "3", "Solve for x"),
        ("A", "4", "Solve for x"),
        ("B", "3", "Solve for x"),
        ("A", "90411", ""),
        ("C", "90411", ""),
    )
    assert suggest_links(asked) == [("A: 1", "B: 7"), ("A: 90411", "C: 90411")]


def test_sound_tags_get_no_advice():
    assert advice(add="A1 A2 A3", take="A3 A4 A5") == []


def test_thin_and_entangled_skills_are_named():
    assert advice(add="A1 A2 B1") == [("few questions", ("add",))]
    assert advice(add="A1 A2 A3", take="A1 A2 A3") == [("inseparable", ("add", "take"))]
    assert advice(add="A1 A2 A3", take="A1 A2 A3 A4") == [("never alone", ("add", "take"))]
    crowded = {f"s{n}": f"A0 A{n}1 A{n}2" for n in range(6)}
    assert advice(**crowded) == [("limit", ())]


def test_an_uploaded_map_tags_the_questions_that_it_knows():
    skill_map = read_skill_map(b"quiz,item,add,take\n,Q1,1,0\nB,Q1,1,1", "map.csv")
    tags = apply_skill_map(questions(("A", "q1", ""), ("B", "Q1", ""), ("B", "Q2", "")), skill_map)
    assert tags[["question", "skill"]].to_numpy().tolist() == [
        ["A: q1", "add"],
        ["B: Q1", "add"],
        ["B: Q1", "take"],
    ]
