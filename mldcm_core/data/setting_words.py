"""The settings of a fit in plain words, for screens and files."""

from mldcm_core.data.classroom import Classroom
from mldcm_core.data.problems import joined
from mldcm_core.data.scoring import part_marks
from mldcm_core.data.settings import DEFAULTS, Settings

_RULE_TITLES = {
    "lcdm": "Let the answers decide (LCDM)",
    "dina": "All skills needed (DINA)",
    "dino": "Any skill will do (DINO)",
    "additive": "Skills add up (additive)",
}


def model_title(model: str) -> str:
    return model.capitalize()


def rule_title(rule: str) -> str:
    return _RULE_TITLES[rule]


def forgetting_is_a_choice(settings: Settings) -> bool:
    return settings.model == "transition"


def described(settings: Settings, classroom: Classroom) -> dict[str, str]:
    """Every choice, by what it is about."""
    return {
        "Model": model_title(settings.model),
        "Questions with several skills": rule_title(settings.rule),
        "Forgetting": "Ruled out" if _never_forgets(settings) else "Allowed",
        "Part marks": "Count as evidence" if settings.partial_credit else "Count as wrong",
        "Groups": "May differ in start and growth" if settings.groups else "Not in the model",
        "Repeated questions": "Earlier answers allowed for"
        if settings.repeats
        else "Each answer stands alone",
        "Growth follows": "The calendar" if classroom.lessons is None else "Hours of teaching",
    }


def departures(settings: Settings, classroom: Classroom) -> list[str]:
    """The choices that are not the usual ones, as phrases."""
    unusual = {
        f"the {settings.model} model": settings.model != DEFAULTS.model,
        f"the rule “{rule_title(settings.rule)}”": settings.rule != DEFAULTS.rule,
        "no forgetting": _never_forgets(settings),
        "part marks counted as wrong": not settings.partial_credit
        and part_marks(classroom.answers).any(),
        "the roster's groups": settings.groups,
        "earlier answers to repeated questions": settings.repeats,
        "hours of teaching": classroom.lessons is not None,
    }
    return [phrase for phrase, applies in unusual.items() if applies]


def summary(settings: Settings, classroom: Classroom) -> str:
    """Such as "Worked out with the transition model and no forgetting."."""
    return (
        f"Worked out with {joined(departures(settings, classroom) or ['the standard settings'])}."
    )


def _never_forgets(settings: Settings) -> bool:
    return forgetting_is_a_choice(settings) and not settings.forgetting
