"""Run a check so that, whatever becomes of it, the other checks and the results stay usable."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from mldcm_core.errors import MldcmError

Found = TypeVar("Found")
FALSE_ALARMS = 0.05
"""The most that each check may risk of flagging anything at all in a class that fits the model."""


class CannotCheck(MldcmError):
    """The class, as it stands, gives the check too little to work on."""


@dataclass(frozen=True)
class Unavailable:
    reason: str
    failed: bool
    """False when nothing went wrong, and there is only too little to work on."""


def attempt(check: Callable[..., Found], *arguments: object) -> Found | Unavailable:
    try:
        return check(*arguments)
    except MldcmError as error:
        return Unavailable(str(error), failed=not isinstance(error, CannotCheck))
    except Exception:
        logging.getLogger(__name__).exception("A check failed")
        return Unavailable("The server's log has the details.", failed=True)
