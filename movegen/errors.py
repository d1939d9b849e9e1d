"""The ways in which text from a user can be wrong."""

_LONGEST_QUOTE = 100


class InputError(ValueError):
    """Input that was refused. Nothing has changed, and the message names the cause."""


class GameError(InputError):
    """An unknown game, or a parameter that it does not accept."""


class PositionError(InputError):
    """A position that is malformed or could not arise."""


class MoveError(InputError):
    """A move that is malformed or illegal."""


def quoted(text: str) -> str:
    """A user's text, made short and safe for a one-line message."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")
