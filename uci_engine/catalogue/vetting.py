"""The mistakes in a new game that would otherwise crash the process, or pass unnoticed."""

from functools import cache
from typing import Any

from eval.hints import Hints
from eval.knowledge import Knowledge, KnowledgeTable
from eval.nnue.features import MOST_ANCHORS, MOST_SLOTS, MOST_TERMS, Features
from movegen.contract import Header
from movegen.errors import GameError
from movegen.jit import U64, Kernel
from movegen.jit.functions import Routine, reachable
from movegen.jit.refusals import check_source
from movegen.rules import Rules

_OWN_PACKAGES = ("movegen", "eval", "search")
"""The tests vouch for these, and a start need not spend time on them."""
_MOST_PARAMETERS = 3
_FEATURE_SIZES = {
    "count": range(2, 1 << 15),
    "slots": range(1, MOST_SLOTS + 1),
    "stages": range(1, 33),
    "terms": range(MOST_TERMS + 1),
    "players": range(1, 3),
    "anchors": range(1, MOST_ANCHORS + 1),
}


def vet_game(rules: Rules[Any], knowledge: Knowledge) -> None:
    for part, kind in ((rules, Rules), (knowledge, Knowledge)):
        if not isinstance(part, kind):
            raise GameError(f"{type(part).__name__} must be a subclass of {kind.__name__}")
    owner, state = type(rules).__name__, getattr(rules, "state", None)
    for name in ("name", "title"):
        if not isinstance(getattr(rules, name, None), str):
            raise GameError(f"{owner} needs a {name}")
    if not (isinstance(state, type) and issubclass(state, Header)):
        raise GameError(f"{owner}.state must be the position's record, a subclass of Header")
    _vet_kernels(rules, ("legal_moves", "play", "outcome"), ("count_moves",))
    _vet_kernels(knowledge, ("evaluate",), KnowledgeTable.dtype.names or ())


def vet_hints(hints: Hints) -> Hints:
    _vet_kernels(hints, ("enter", "expand"), ("estimate",))
    return hints


def vet_features(features: Features) -> Features:
    owner = type(features).__name__
    if not isinstance(features, Features):
        raise GameError(f"{owner} must be a subclass of Features")
    _vet_kernels(features, ("describe",), ())
    for name, accepts in _FEATURE_SIZES.items():
        if getattr(features, name, None) not in accepts:
            raise GameError(f"{owner}.{name} must be a number from {accepts[0]} to {accepts[-1]}")
    return features


def _vet_kernels(part: object, needed: tuple[str, ...], optional: tuple[str, ...]) -> None:
    for name in (*needed, *optional):
        kernel, title = getattr(part, name, None), f"{type(part).__name__}.{name}"
        if isinstance(kernel, Kernel):
            _vet_kernel(kernel, title)
        elif kernel is not None or name in needed:
            raise GameError(
                f"{title} is {_described(kernel)}, but the search calls it from compiled code. "
                f"Write it as a function outside the class, with no self and with annotations, "
                f"mark it @kernel, and put {name} = {name} in the class"
            )


def _described(value: object) -> str:
    if isinstance(value, Routine):
        return "marked @inline or @routine"
    return "missing" if value is None else "plain Python"


@cache
def _vet_kernel(kernel: Kernel, title: str) -> None:
    if _is_own(kernel):
        return
    for function in reachable([kernel]):
        if not _is_own(function):
            check_source(function)
    # It is called by its address, with whole numbers in registers.
    if kernel.result not in (int, bool, U64, None) or float in kernel.parameters.values():
        raise GameError(f"{title} must take and give whole numbers; annotate it with int")
    if len(kernel.parameters) > _MOST_PARAMETERS:
        raise GameError(f"{title} takes {len(kernel.parameters)} parameters, which is too many")


def _is_own(function: Routine) -> bool:
    return function.symbol.partition(".")[0] in _OWN_PACKAGES
