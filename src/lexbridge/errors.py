"""The errors that a user can put right."""

from __future__ import annotations


class InputError(ValueError):
    """Bad input or usage. The message gives the place, the cause and the remedy; the command exits 2."""

    def __init__(self, message: str, path: object = None, line: int | None = None) -> None:
        place = "" if path is None else f"{path}: " if line is None else f"{path}, line {line}: "
        super().__init__(place + message)
