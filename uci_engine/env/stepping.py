"""The compiled loops over many games. Whole numbers that are not counts are addresses."""

from eval.nnue.features import Sight
from eval.nnue.fields import Layout, describe
from movegen.contract import Header, MoveList, RulesTable, legal_moves, outcome, play
from movegen.jit import (
    U64,
    Bytes,
    Floats,
    Ints,
    Kernel,
    Longs,
    Record,
    Words,
    address_of,
    i64,
    inline,
    kept,
    kernel,
    u64,
)
from movegen.jit.calls import call_five
from movegen.jit.intrinsics import call, copy_bytes, scramble
from movegen.jit.specialising import Specialised, Word
from movegen.jit.stack import scratch
from movegen.position import REMEMBERED_PLIES


class Calls(Record):
    """The kernels that a step calls."""

    rules: RulesTable
    action: int


class Coder(Calls):
    """An `Encoding`, for compiled code."""

    action_data: int
    action_count: int
    observe: int
    observe_data: int
    observation_bytes: int


class Fields(Record):
    """What `observe_fields` needs."""

    count: int
    slots: int
    layout: Layout


class Lists(Record):
    """The legal moves of many positions, end to end."""

    starts: int
    """Where each position's begin, and where the last one's end."""
    moves: int
    actions: int
    masks: int
    """Zeroed before the lists are made."""
    places: int
    hash_mask: int
    """For each position, a byte for each value of an action's low bits: where in its list one such
    action was put. That is checked before use, so it is never cleared."""
    stray_move: int
    """One whose action was out of range, or 0."""
    legal: MoveList


class Games(Record):
    size: int
    positions: int
    children: int
    starts: int
    start_count: int
    chosen: int
    """A move for each game."""
    keys: int
    """For each game, a ring of `REMEMBERED_PLIES`."""
    reversible_plies: int
    """For each game, how many keys have gone into its ring since the last lasting change."""
    random: U64


@inline
def calls_of(coder: Coder) -> Calls:
    """`specialised_step` makes these constant."""
    return Calls(address_of(coder))


@kernel
def observe_fields(position: Header, out: Bytes, player: int, fields: Fields) -> None:
    """No feature is numbered 0, so that place is free to say who moves. The last says who looks."""
    sight = scratch(Sight)
    describe(position, sight, fields.layout)
    for slot in range(fields.slots):
        out[sight.slots[slot]] = 1
    out[0], out[fields.count] = position.mover, player


@kernel
def observe_all(coder: Coder, positions: int, count: int, player: int, out: int) -> None:
    """Each as its mover sees it, if `player` is negative."""
    for index in range(count):
        position = positions + index * coder.rules.position_bytes
        viewer = Header(position).mover if player < 0 else player
        place = out + index * coder.observation_bytes
        call_five(coder.observe, position, place, viewer, coder.observe_data, 0)


@inline
def _list(coder: Coder, lists: Lists, position: Header, index: int, count: int) -> None:
    """The position's moves are in `lists.legal`."""
    first, hash_mask = Longs(lists.starts)[index], lists.hash_mask
    moves, actions = Ints(lists.moves + 4 * first), Ints(lists.actions + 4 * first)
    number, data, limit = calls_of(coder).action, coder.action_data, coder.action_count
    mask, places = Bytes(lists.masks + index * limit), Bytes(lists.places + index * (hash_mask + 1))
    for place in range(count):
        move = lists.legal.moves[place]
        action = call(number, address_of(position), move, data)
        if u64(action) >= u64(limit):
            lists.stray_move, action = move, 0
        moves[place], actions[place] = move, action
        mask[action], places[action & hash_mask] = 1, place
    Longs(lists.starts)[index + 1] = first + count


@kernel
def list_all(coder: Coder, lists: Lists, positions: int, count: int) -> None:
    for index in range(count):
        position = Header(positions + index * coder.rules.position_bytes)
        _list(coder, lists, position, index, legal_moves(coder.rules, position, lists.legal))


@kernel
def first_ended(coder: Coder, positions: int, count: int) -> int:
    """Or `count`, if all go on. Repetitions are not seen."""
    legal = scratch(MoveList)
    for index in range(count):
        position = Header(positions + index * coder.rules.position_bytes)
        if position.drawn or not legal_moves(coder.rules, position, legal):
            return index
    return count


@inline
def _move_of(lists: Lists, index: int, action: int) -> int:
    """0 if the action is not legal."""
    first, end = Longs(lists.starts)[index], Longs(lists.starts)[index + 1]
    place = first + Bytes(lists.places)[index * (lists.hash_mask + 1) + (action & lists.hash_mask)]
    if place < end and Ints(lists.actions)[place] == action:
        return int(Ints(lists.moves)[place])
    for place in range(first, end):
        if Ints(lists.actions)[place] == action:
            return int(Ints(lists.moves)[place])
    return 0


@inline
def _random_below(games: Games, bound: int) -> int:
    games.random += u64(0x9E3779B97F4A7C15)
    return i64((scramble(games.random) >> u64(32)) * u64(bound) >> u64(32))


@kernel
def sample_actions(games: Games, lists: Lists, out: int) -> None:
    starts, actions = Longs(lists.starts), Ints(lists.actions)
    for index in range(games.size):
        place = _random_below(games, starts[index + 1] - starts[index])
        Longs(out)[index] = actions[starts[index] + place]


@inline
def _restart(coder: Coder, games: Games, position: int, index: int) -> None:
    size = calls_of(coder).rules.position_bytes
    choice = _random_below(games, games.start_count) if games.start_count > 1 else 0
    copy_bytes(position, games.starts + choice * size, size)
    Longs(games.reversible_plies)[index] = 0


@kernel
def restart_all(coder: Coder, games: Games) -> None:
    for index in range(games.size):
        _restart(coder, games, games.positions + index * coder.rules.position_bytes, index)


@inline
def _stands_a_third_time(games: Games, parent: Header, child: Header, index: int) -> bool:
    counts, repeats = Longs(games.reversible_plies), 0
    if not child.reversible_plies:
        counts[index] = 0
        return False
    keys, last = Words(games.keys + 8 * REMEMBERED_PLIES * index), counts[index]
    keys[last % REMEMBERED_PLIES], counts[index] = parent.key, last + 1
    for back in range(min(last + 1, child.reversible_plies, REMEMBERED_PLIES)):
        repeats += keys[(last - back) % REMEMBERED_PLIES] == child.key
    return repeats >= 2


@kernel
def step_all(coder: Coder, games: Games, lists: Lists, given: int, rewards: int, ends: int) -> int:
    """Returns -1; or, having changed nothing, the first game whose action is not legal."""
    chosen, rules = Ints(games.chosen), calls_of(coder).rules
    for index in range(games.size):
        chosen[index] = _move_of(lists, index, Longs(given)[index])
        if not chosen[index]:
            return index

    for index in range(games.size):
        parent = Header(games.positions + index * rules.position_bytes)
        child = Header(games.children + index * rules.position_bytes)
        play(rules, parent, child, chosen[index] & 0xFFFFFFFF)
        is_drawn = _stands_a_third_time(games, parent, child, index) or child.drawn != 0
        count = legal_moves(rules, child, lists.legal)
        if is_drawn or not count:
            value = 0 if count else max(-1, min(1, outcome(rules, child)))
            Floats(rewards)[2 * index + child.mover] = value
            Floats(rewards)[2 * index + 1 - child.mover] = -value
            Bytes(ends)[index] = 1
            _restart(coder, games, address_of(child), index)
            count = legal_moves(rules, child, lists.legal)
        _list(coder, lists, child, index, count)
    games.positions, games.children = games.children, games.positions
    return -1


@kept
def specialised_step(name: str, calls: tuple[Word, ...]) -> Kernel:
    """`step_all` compiled again, with one game's `Calls` inside it."""
    return Specialised(step_all, name, {calls_of: calls})
