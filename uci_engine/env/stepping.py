"""The compiled loops over many games. Whole numbers that are not counts are addresses."""

from eval.nnue.features import Sight
from eval.nnue.fields import Layout, describe
from movegen.contract import Header, MoveList, RulesTable, legal_moves, outcome, play
from movegen.jit import (
    U64,
    Bytes,
    Floats,
    Ints,
    Longs,
    Record,
    Words,
    address_of,
    i64,
    inline,
    kernel,
    u64,
)
from movegen.jit.calls import call_five
from movegen.jit.intrinsics import call, copy_bytes, scramble
from movegen.jit.stack import scratch
from movegen.position import REMEMBERED_PLIES


class Coder(Record):
    """An `Encoding`, for compiled code."""

    rules: RulesTable
    action: int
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
def _list(coder: Coder, lists: Lists, position: Header, index: int) -> int:
    first, count = Longs(lists.starts)[index], legal_moves(coder.rules, position, lists.legal)
    moves, actions = Ints(lists.moves + 4 * first), Ints(lists.actions + 4 * first)
    number, data, limit = coder.action, coder.action_data, u64(coder.action_count)
    for place in range(count):
        move = lists.legal.moves[place]
        action = call(number, address_of(position), move, data)
        if u64(action) >= limit:
            lists.stray_move, action = move, 0
        moves[place], actions[place] = move, action
    Longs(lists.starts)[index + 1] = first + count
    return count


@kernel
def list_all(coder: Coder, lists: Lists, positions: int, count: int) -> None:
    for index in range(count):
        _list(coder, lists, Header(positions + index * coder.rules.position_bytes), index)


@kernel
def mark_actions(coder: Coder, lists: Lists, count: int, masks: int) -> None:
    starts, actions = Longs(lists.starts), Ints(lists.actions)
    for index in range(count):
        mask = Bytes(masks + index * coder.action_count)
        for place in range(starts[index], starts[index + 1]):
            mask[actions[place]] = 1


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
    size = coder.rules.position_bytes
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
    starts, actions, moves = Longs(lists.starts), Ints(lists.actions), Ints(lists.moves)
    chosen, size = Ints(games.chosen), coder.rules.position_bytes
    for index in range(games.size):
        wanted, place, end = Longs(given)[index], starts[index], starts[index + 1]
        move = 0
        while place < end:
            move = moves[place] if actions[place] == wanted else move
            place += 1
        if not move:
            return index
        chosen[index] = move

    for index in range(games.size):
        parent, child = (
            Header(games.positions + index * size),
            Header(games.children + index * size),
        )
        play(coder.rules, parent, child, chosen[index] & 0xFFFFFFFF)
        is_drawn = _stands_a_third_time(games, parent, child, index) or child.drawn != 0
        if not _list(coder, lists, child, index):
            value = max(-1, min(1, outcome(coder.rules, child)))
            Floats(rewards)[2 * index + child.mover] = value
            Floats(rewards)[2 * index + 1 - child.mover] = -value
        elif not is_drawn:
            continue
        Bytes(ends)[index] = 1
        _restart(coder, games, address_of(child), index)
        _list(coder, lists, child, index)
    games.positions, games.children = games.children, games.positions
    return -1
