"""Which model to fit to a class."""

from dataclasses import dataclass

from mldcm_core.errors import InputError, Problem

MODELS = {
    "growth": "Each student's chance of each skill follows a line of its own.",
    "higher-order": "One growing ability drives all of a student's skills.",
    "transition": "Skills are learnt, and perhaps forgotten, between one sitting and the next.",
}
RULES = {
    "lcdm": "Each question's answers show how its skills combine.",
    "dina": "A question needs every one of its skills.",
    "dino": "Any one of a question's skills will do.",
    "additive": "Each of a question's skills helps by itself, whatever the others.",
}


@dataclass(frozen=True)
class Settings:
    model: str = "growth"
    rule: str = "lcdm"
    forgetting: bool = True
    """Whether the transition model lets a skill be lost. The other models always do."""
    partial_credit: bool = True
    """Whether part marks are ordered scores. Otherwise they count as wrong."""
    groups: bool = False
    """Whether the roster's groups predict start and growth."""
    repeats: bool = False
    """Whether an answer may depend on the student's earlier answer to the same question."""

    def __post_init__(self) -> None:
        for kind, chosen, known in (("model", self.model, MODELS), ("rule", self.rule, RULES)):
            if chosen not in known:
                what = f'There is no {kind} called "{chosen}".'
                raise InputError([Problem(what, f"Choose one of {', '.join(known)}.")])


DEFAULTS = Settings()
