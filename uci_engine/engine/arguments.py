"""What a program passes to the engine, checked and put into the engine's own terms."""

from collections.abc import Iterable
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

from movegen.errors import InputError, wrong_type
from movegen.position import AnyMove, Position
from search.limits import Control, Limits

_WHOLE_LIMITS = ("depth", "mate", "moves_to_go")
_OTHER_LIMITS = ("nodes", "movetime", "clock", "increment")


def require_number(name: str, value: object, *, whole: bool = False) -> None:
    """None is allowed."""
    # Asking the abstract classes first would show in the time of a short search.
    if not (value is None or isinstance(value, int | (Integral if whole else Real))):
        raise wrong_type(f"{name} is a {'whole ' * whole}number", value)
    if value != value:
        raise InputError(f"{name} must be a number, not NaN")


def require_function(expected: str, value: object) -> None:
    """None is allowed."""
    if not (value is None or callable(value)):
        raise wrong_type(expected, value)


def control_of(control: Control | None) -> Control:
    if not (control is None or isinstance(control, Control)):
        raise wrong_type("control is a uci_engine.Control", control)
    return control or Control()


def listed_moves(moves: Iterable[AnyMove]) -> list[AnyMove]:
    if isinstance(moves, str | bytes) or not hasattr(moves, "__iter__"):
        raise wrong_type("moves come in a list", moves)
    return list(moves)


def check_limits(limits: Any) -> None:
    if not isinstance(limits, Limits):
        raise wrong_type("limits are a uci_engine.Limits, such as Limits(depth=10)", limits)
    for name in (*_WHOLE_LIMITS, *_OTHER_LIMITS):
        require_number(name, getattr(limits, name), whole=name in _WHOLE_LIMITS)


def limits_in(position: Position, limits: Limits) -> Limits:
    """With any moves as the protocol writes them. Raises `MoveError` at an illegal one."""
    if not limits.moves:
        return limits
    codes = map(position.read_move, listed_moves(limits.moves))
    return replace(limits, moves=tuple(map(position.move_text, codes)))
