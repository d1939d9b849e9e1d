"""The ways in which what a user gives can be wrong."""

_LONGEST_QUOTE = 100


class InputError(ValueError):
    """Input that was refused. Nothing has changed, and the message names the cause."""


class GameError(InputError):
    """An unknown game, or a parameter that it does not accept."""


class PositionError(InputError):
    """A position that is malformed or could not arise."""


class MoveError(InputError):
    """A move that is malformed or illegal."""


class FileError(InputError):
    """A file, or pasted text, that cannot be read or written."""


def wrong_type(expected: str, given: object) -> TypeError:
    return TypeError(f"{expected}, not {type(given).__name__}")


def quoted(text: str) -> str:
    """A user's text, made short and safe for a one-line message."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")


def excerpt(text: str, width: int = 60) -> str:
    """Outside text made fit for a one-line message: short, and with no control characters."""
    text = "".join(letter if letter.isprintable() else " " for letter in text[: width + 1])
    return text if len(text) <= width else text[: width - 3] + "..."
