"""Edits to a gradebook's skills, tags and links. Linked questions always share their tags."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from mldcm_core import importers
from mldcm_core.data import limits
from mldcm_core.data.problems import quoted
from mldcm_core.data.questions import SkillIndex, question_name, retagged_items
from mldcm_core.data.skill_map import IGNORE
from mldcm_core.data.text import folded
from mldcm_core.inference.calibration import read_calibration
from mldcm_core.store import overriding
from mldcm_core.store.gradebook import Gradebook, refusal, text_table

_BULLET = re.compile(r"^(?:[-*•·▪◦]|\d+[.)])\s+")
_BARE_NUMBER = r"(q|question|item)?\W*\d{1,3}[a-z]?"


def pasted_skills(text: str) -> list[str]:
    """One skill a line, without list bullets or numbering."""
    lines = (_BULLET.sub("", " ".join(line.split())) for line in text.splitlines())
    return [line for line in lines if line]


def add_skills(book: Gradebook, names: Iterable[str]) -> Gradebook:
    """A name that differs from a known skill's only in case or spacing is that skill."""
    known = {folded(skill): skill for skill in book.skills}
    for name in names:
        if name.strip() and name != IGNORE:
            known.setdefault(folded(name), " ".join(name.split()))
    return replace(book, skills=tuple(known.values()))


def set_tags(book: Gradebook, skills_of: Mapping[str, Sequence[str]]) -> Gradebook:
    """Give each question exactly these skills, adding any that are new."""
    if not skills_of:
        return book
    extended = add_skills(book, (skill for skills in skills_of.values() for skill in skills))
    spelling = {folded(skill): skill for skill in extended.skills}
    link_of = dict(book.links.to_numpy())
    by_link = {link_of[q]: skills for q, skills in skills_of.items() if q in link_of}
    changed = {**skills_of, **{q: by_link[k] for q, k in link_of.items() if k in by_link}}
    pairs = {(q, skill) for q, skill in book.tags.to_numpy() if q not in changed}
    pairs |= {
        (q, spelling[folded(s)]) for q, skills in changed.items() for s in skills if s.strip()
    }
    return replace(extended, tags=text_table(["question", "skill"], sorted(pairs)))


def tag(book: Gradebook, questions: Iterable[str], skills: Sequence[str]) -> Gradebook:
    if len(skills) > limits.MAX_SKILLS_ON_QUESTION:
        what = f"A question can have at most {limits.MAX_SKILLS_ON_QUESTION} skills."
        raise refusal(what, "Keep those without which a student could not answer it.")
    return set_tags(book, dict.fromkeys(questions, skills))


def ignore(book: Gradebook, questions: Iterable[str], left_out: bool = True) -> Gradebook:
    chosen = book.linked(list(questions))
    return replace(book, ignored=book.ignored | chosen if left_out else book.ignored - chosen)


def merge_skills(book: Gradebook, skills: Sequence[str], name: str) -> Gradebook:
    """Call all of `skills` by one name. With one skill, this renames it."""
    name = " ".join(name.split())
    if not name or name == IGNORE:
        raise refusal("The skill needs a name.", "Type one.")
    if clash := [s for s in book.skills if s not in skills and folded(s) == folded(name)]:
        raise refusal(f"There is already a skill called {quoted(clash)}.", "Merge the two instead.")
    new = dict.fromkeys(skills, name)
    by_skill = dict(book.cuts.renamed(new).by_skill)
    if len({book.cuts.of(skill) for skill in skills}) > 1:
        del by_skill[name]
    return replace(
        book,
        skills=tuple(dict.fromkeys(new.get(skill, skill) for skill in book.skills)),
        tags=book.tags.replace({"skill": new}).drop_duplicates(ignore_index=True),
        plan=book.plan.replace({"skill": new}),
        lessons=book.lessons.replace({"skill": new}),
        overrides=overriding.renamed(book, "skill", new),
        cuts=replace(book.cuts, by_skill=by_skill),
    )


def remove_skills(book: Gradebook, skills: Sequence[str]) -> Gradebook:
    by_skill = {skill: cut for skill, cut in book.cuts.by_skill.items() if skill not in skills}
    tagged = book.tags["skill"].isin(skills)
    return replace(
        book,
        skills=tuple(skill for skill in book.skills if skill not in skills),
        tags=book.tags[~tagged] if tagged.any() else book.tags,
        plan=book.plan[~book.plan["skill"].isin(skills)],
        lessons=book.lessons[~book.lessons["skill"].isin(skills)],
        overrides=book.overrides[~book.overrides["skill"].isin(skills)],
        cuts=replace(book.cuts, by_skill=by_skill),
    )


def link(book: Gradebook, questions: Sequence[str]) -> Gradebook:
    """Make these one question, with the skills of the first that has any."""
    members = book.linked(list(questions))
    asked = book.questions[book.questions["question"].isin(members)]
    if len(members) < 2 or asked["assessment"].duplicated().any():
        what = "A link joins a question on one quiz to the same question on another."
        raise refusal(what, "Choose at most one question from each quiz.")
    rows = dict(book.links.to_numpy()) | dict.fromkeys(members, min(members))
    skills_of = dict(zip(asked["question"], asked["skills"], strict=True))
    skills: list[str] = next(filter(None, map(skills_of.get, questions)), [])
    book = replace(book, links=text_table(["question", "link"], sorted(rows.items())))
    return ignore(set_tags(book, {min(members): skills}), members, members <= book.ignored)


def unlink(book: Gradebook, questions: Sequence[str]) -> Gradebook:
    return replace(book, links=book.links[~book.links["question"].isin(book.linked([*questions]))])


def use_map(book: Gradebook, rows: pd.DataFrame) -> Gradebook:
    """Tag every question that the map names, and keep the map for quizzes yet to come."""
    rows = rows.reindex(columns=book.plan.columns, fill_value="").astype("str")
    key = ["assessment", "item"]
    superseded = pd.MultiIndex.from_frame(book.plan[key]).isin(pd.MultiIndex.from_frame(rows[key]))
    book = replace(book, plan=pd.concat([book.plan[~superseded], rows], ignore_index=True))
    return _tag_from(add_skills(book, rows["skill"]), set(book.questions["question"]), rows)


def use_map_file(book: Gradebook, data: bytes, name: str) -> Gradebook:
    if book.calibration:
        what = "This class takes its skills from a calibration."
        raise refusal(what, "To use a skill map, first stop using the calibration, under Skills.")
    return _numbers_spent(use_map(book, importers.read_skill_map(data, name)))


def tag_from_plan(book: Gradebook) -> Gradebook:
    """Tag what is still untagged from the maps uploaded earlier."""
    if book.plan.empty:
        return book
    return _numbers_spent(_tag_from(book, set(book.untagged["question"]), book.plan))


def _numbers_spent(book: Gradebook) -> Gradebook:
    """A map's bare "Q1" that has tagged this week's quiz says nothing of next week's Q1."""
    asked, items = book.questions, book.plan["item"].map(folded).astype("str")
    used = items.isin(asked.loc[asked["question"] != asked["item"], "item"].map(folded))
    spent = used & (book.plan["assessment"] == "") & items.str.fullmatch(_BARE_NUMBER)
    return book if book.calibration or not spent.any() else replace(book, plan=book.plan[~spent])


def _tag_from(book: Gradebook, questions: set[str], rows: pd.DataFrame) -> Gradebook:
    book, parted = _parted(book)
    questions = questions | parted
    found = importers.apply_skill_map(book.questions, rows)
    chosen = found[found["question"].isin(questions)]
    skills_of = {str(q): list(s) for q, s in chosen.groupby("question")["skill"].unique().items()}
    left_out = [question for question, skills in skills_of.items() if IGNORE in skills]
    book = set_tags(book, {q: skills for q, skills in skills_of.items() if IGNORE not in skills})
    book = ignore(ignore(book, skills_of, left_out=False), left_out)
    linked = found[found["link"] != ""]
    groups = linked.groupby(linked["link"].map(folded))["question"].unique()
    return link_all(book, (list(g) for g in groups if len(g) > 1 and questions & set(g)))


def _parted(book: Gradebook) -> tuple[Gradebook, set[str]]:
    """Make an item a quiz's own where the plan treats it differently there. Also the new names."""
    asked, index = book.questions[["assessment", "item", "question"]], SkillIndex(book.plan)
    shared = asked[asked["question"].duplicated(keep=False)]
    entries = {row: entry for row, *names in shared.itertuples() if (entry := index.find(*names))}
    retagged = retagged_items(entries.values())
    kept = {entry.item for entry in entries.values() if IGNORE not in entry.skills}
    rows = [
        row
        for row, entry in entries.items()
        if entry.item in retagged or (IGNORE in entry.skills and entry.item in kept)
    ]
    if not rows:
        return book, set()
    own = pd.Series(map(question_name, asked["assessment"], asked["item"]), dtype="str")
    asked = asked.assign(own=own.where(asked.index.isin(rows), asked["question"]))

    def renamed(table: pd.DataFrame, by: list[str]) -> pd.DataFrame:
        joined = table.merge(asked[[*by, "own"]].drop_duplicates(), on=by)
        return joined.assign(question=joined["own"])[table.columns]

    separate = replace(
        book,
        answers=renamed(book.answers, ["assessment", "item", "question"]),
        wording=renamed(book.wording, ["question"]),
        tags=renamed(book.tags, ["question"]),
        links=renamed(book.links, ["question"]),
        ignored=frozenset(asked.loc[asked["question"].isin(book.ignored), "own"]),
    )
    return separate, set(own[rows])


def use_calibration(book: Gradebook, calibration: bytes) -> Gradebook:
    """Score the class from this calibration, whose skills and tags replace the class's own."""
    blank = Gradebook(book.name)
    untagged = replace(book, skills=(), tags=blank.tags, links=blank.links, plan=blank.plan)
    tagged = use_map(
        untagged, read_calibration(calibration).tags.rename(columns={"question": "item"})
    )
    if len(book.questions) and tagged.tags.empty:
        what = "This calibration knows none of this class's questions."
        raise refusal(what, "Check that it was made from the same quizzes, with the same names.")
    return replace(tagged, ignored=book.ignored, calibration=calibration)


def numbered(text: str, count: int) -> list[int]:
    """The positions, from 0, that "1-4, 7" names among `count` questions. Nothing names all."""
    ranges = re.sub(r"\s*(?:-|to)\s*", "-", folded(text).replace("q", ""))
    positions: list[int] = []
    for part in re.findall(r"[^\s,;]+", ranges.replace("and", ",").replace("all", "")):
        ends = re.fullmatch(r"(\d{1,6})(?:-(\d{1,6}))?", part)
        first, last = (int(ends[1]), int(ends[2] or ends[1])) if ends else (0, 0)
        if not 1 <= first <= last <= count:
            what = f"{quoted([part])} is not among this quiz's questions, 1 to {count}."
            raise refusal(what, "Type numbers and ranges, such as 1-4, 7.")
        positions += range(first - 1, last)
    return sorted(set(positions)) or list(range(count))


def counted_tags(book: Gradebook) -> pd.DataFrame:
    """An `assessment, question, skill` row for each tag that results will use."""
    return book.counted_questions[["assessment", "question"]].merge(book.tags)


def coverage(book: Gradebook) -> pd.DataFrame:
    """How many `questions` and `quizzes` test each `skill`."""
    counts = counted_tags(book).groupby("skill")
    table = counts.agg(questions=("question", "size"), quizzes=("assessment", "nunique"))
    return table.reindex(pd.Index(book.skills, name="skill"), fill_value=0).reset_index()


def likely_links(book: Gradebook) -> list[tuple[str, ...]]:
    """Questions that look the same and are not yet linked."""
    groups = importers.suggest_links(book.counted_questions)
    return [group for group in groups if not set(group) <= book.linked([group[0]])]


def link_all(book: Gradebook, groups: Iterable[Sequence[str]]) -> Gradebook:
    for group in groups:
        book = link(book, group)
    return book
