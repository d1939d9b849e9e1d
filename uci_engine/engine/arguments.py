"""What a program passes to the engine, checked and put into the engine's own terms."""

from collections.abc import Iterable
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

from movegen.position import AnyMove, Position
from movegen.rules import wrong_type
from search.limits import Limits

_WHOLE_LIMITS = ("depth", "mate", "moves_to_go")
_OTHER_LIMITS = ("nodes", "movetime", "clock", "increment")


def require_number(name: str, value: object, *, whole: bool = False) -> None:
    """None is allowed."""
    # Asking the abstract classes first would show in the time of a short search.
    if not (value is None or isinstance(value, int | (Integral if whole else Real))):
        raise wrong_type(f"{name} is a {'whole ' * whole}number", value)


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
