"""What the commands' parsers have in common."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn, TypeAlias

from mldcm_core.errors import InputError, Problem

Commands: TypeAlias = "argparse._SubParsersAction[Any]"
_LARGEST = 2**31


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """One line, like any other bad input, in place of a screenful of usage."""
        raise InputError([Problem(f"{message}.", f'See "{self.prog} --help".', self.prog)])


def add_command(
    commands: Commands, name: str, about: str, run: Callable[[argparse.Namespace], None]
) -> argparse.ArgumentParser:
    description = f"{about[0].upper()}{about[1:]}."
    parser = commands.add_parser(name, help=about, description=description)
    parser.set_defaults(run=run, parser=parser)
    return parser


def folder(text: str) -> Path:
    if Path(text).is_file():
        raise argparse.ArgumentTypeError(f'"{text}" is a file, and a folder is needed')
    return Path(text)


def whole_number(least: int, most: int = _LARGEST) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            upto = (
                f" to {most:,}"
                if most < _LARGEST or (text.isdecimal() and int(text) > most)
                else ""
            )
            raise argparse.ArgumentTypeError(f"give a whole number from {least}{upto}")
        return int(text)

    return parse
