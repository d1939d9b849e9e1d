"""Many positions as one array of states, for the compiled loops that take many."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, TypeGuard

import numpy as np

from movegen.errors import InputError, wrong_type
from movegen.jit import Array, Bytes, Longs, Record, address_of, aligned_zeros, kernel
from movegen.jit.calls import call_five
from movegen.position import AnyPosition, Position
from movegen.rules import Rules


class _Reading(Record):
    parser: int
    setting: int
    states: int
    state_bytes: int


@kernel
def read_all(reading: _Reading, text: Bytes, lengths: Longs, count: int, faults: Longs) -> int:
    start, found = address_of(text), 0
    for index in range(count):
        state = reading.states + index * reading.state_bytes
        faults[found] = index
        found += call_five(reading.parser, state, start, lengths[index], reading.setting, 0) != 0
        start += lengths[index]
    return found


def listed(positions: Any) -> list[AnyPosition]:
    """A text can be iterated over too, but is never meant to be."""
    if isinstance(positions, str | bytes) or not hasattr(positions, "__iter__"):
        raise wrong_type("positions come in a list", positions)
    return list(positions)


@contextmanager
def naming(index: int) -> Iterator[None]:
    """Say which of many positions an error is about, in its message and as its `index`."""
    try:
        yield
    except (InputError, TypeError) as error:
        error.args = (f"the position at index {index}: {error}",)
        vars(error)["index"] = index
        raise


def read_texts(rules: Rules[Any], given: Sequence[Any]) -> tuple[Array, Sequence[int]]:
    """States for as many as compiled code can read, and the indices of the others."""
    count, states = len(given), aligned_zeros(max(1, len(given)), rules.state.dtype)[: len(given)]
    if not (parser := rules.compiled_parser()):
        return states, range(count)
    try:
        text = "".join(given)
    except TypeError:
        given = [each if isinstance(each, str) else _text_of(rules, each) for each in given]
        text = "".join(given)
    reading = _Reading.new()
    reading.parser, reading.setting = parser[0].address, parser[1]
    reading.states, reading.state_bytes = address_of(states), states.itemsize
    letters = np.frombuffer(text.encode("ascii", "replace"), np.uint8)
    lengths, faults = np.fromiter(map(len, given), np.int64, count), np.empty(count, np.int64)
    return states, faults[: read_all(reading, letters, lengths, count, faults)].tolist()


def _text_of(rules: Rules[Any], given: object) -> str:
    """That of another library's position. Anything else is left to be read, or refused, singly."""
    try:
        return "" if isinstance(given, Position) else rules.foreign_position(given, False)[0]
    except (InputError, TypeError):
        return ""


def states_of(
    rules: Rules[Any],
    given: Sequence[AnyPosition],
    first_index: int = 0,
    turn: AbstractContextManager[Any] | None = None,
) -> Array:
    """Threads should share a lock as `turn`: they are slower at Python together than in turn."""
    if _are_positions_of(given, rules):
        states = aligned_zeros(len(given), rules.state.dtype)
        states.view(np.uint8).data[:] = b"".join([each.state.to_bytes() for each in given])
        return states
    states, unread = read_texts(rules, given)
    if unread:
        memory, size = states.view(np.uint8).data, states.itemsize
        with turn or nullcontext():
            for index in unread:
                with naming(first_index + index):
                    state = given_position(rules, given[index], with_past=False).state
                memory[index * size : (index + 1) * size] = state.to_bytes()
    return states


def states_and_pasts(
    rules: Rules[Any], given: Sequence[AnyPosition]
) -> tuple[Array, list[tuple[int, ...]]]:
    """A past is a position's `earlier_keys`."""
    read = list(given)
    for index, each in enumerate(given):
        if not isinstance(each, str):
            with naming(index):
                read[index] = given_position(rules, each)
    pasts = [each.earlier_keys if isinstance(each, Position) else () for each in read]
    return states_of(rules, read), pasts


def _are_positions_of(given: Sequence[Any], rules: Rules[Any]) -> TypeGuard[Sequence[Position]]:
    if not (given and all(isinstance(each, Position) for each in given)):
        return False
    kinds = {each.rules for each in given}
    return all(kind.spec == rules.spec and kind.state is rules.state for kind in kinds)


def given_position(rules: Rules[Any], given: AnyPosition, with_past: bool = True) -> Position:
    """Among many, None is a gap in the data and not the start."""
    if given is None:
        rules.foreign_position(given, with_past)
    return Position.of(rules, given, with_past)


def position_at(
    rules: Rules[Any], states: Array, index: int, earlier_keys: tuple[int, ...] = ()
) -> Position:
    state = rules.state.new()
    state.assign(rules.state(address_of(states) + index * states.itemsize))
    return Position(rules, state, earlier_keys)
