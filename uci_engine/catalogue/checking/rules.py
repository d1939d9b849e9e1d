"""What is required of a game's compiled rules."""

import ctypes
import random
from contextlib import suppress

from movegen.contract import MAX_MOVES, NO_MOVE, Header
from movegen.errors import PositionError
from movegen.jit import Record
from movegen.position import REMEMBERED_PLIES, Position
from uci_engine.catalogue.checking.trial import (
    LONGEST_GAME,
    Trial,
    require,
    require_alike,
    requirement,
)

_HEADER_FLAGS = (Header.dtype.names or ())[2:]


@requirement("Every game ends")
def games_end(trial: Trial) -> None:
    for positions in trial.games:
        trial.at(last := positions[-1])
        require(last.result, f"random play goes on for {LONGEST_GAME} plies; set drawn at a limit")
        require(last.result and last.result.reason, "ending gives no reason")


@requirement("Moves are distinct, and none is 0")
def moves_are_distinct(trial: Trial) -> None:
    for position in trial.each(position for game in trial.games for position in game):
        codes = position.codes
        require(NO_MOVE not in codes, "legal_moves gives 0, which means no move; add 1 to each")
        require(len(set(codes)) == len(codes), "legal_moves gives a move twice")
        require(len(codes) <= MAX_MOVES, f"there are more than {MAX_MOVES} moves")


@requirement("play writes the whole child, and leaves the parent alone")
def play_copies(trial: Trial) -> None:
    chance = random.Random(1)
    for parent in trial.sample(30):
        if parent.codes:
            move, before = chance.choice(parent.codes), _bytes_of(parent.state)
            clean, used = trial.after(parent, move), parent.rules.state.new()
            require(_bytes_of(parent.state) == before, "play changes the parent")
            ctypes.memset(used.address, 0x55, used.dtype.itemsize)
            parent.rules.play(parent.state, used, move)
            for flag in _HEADER_FLAGS:
                is_written = getattr(used, flag) == getattr(clean.state, flag)
                require(is_written, f"play leaves {flag} as it was; begin by copying the parent")
            require_alike(trial, clean, Position(parent.rules, used), "in memory that was used")


@requirement("The key covers all that affects the future")
def keys_tell_positions_apart(trial: Trial) -> None:
    seen: dict[int, tuple[Position, object]] = {}
    positions = trial.sample(30)
    endings = {str(position).rpartition(" ")[2] for position in positions}
    for parent in positions:
        children = [trial.after(parent, move) for move in parent.codes[:12]]
        for position in trial.each([*children, *_with_other_movers(trial, parent, endings)]):
            if position.codes:
                future = position.mover, sorted(position.codes)
                twin, its_future = seen.setdefault(position.state.key, (position, future))
                require(future == its_future, f"it has the same key as {twin}")


def _with_other_movers(trial: Trial, position: Position, endings: set[str]) -> list[Position]:
    """Play seldom reaches one board with either player to move, but most texts end in the mover."""
    board, found = str(position).rpartition(" ")[0], []
    for ending in sorted(endings) if len(endings) == 2 else ():
        trial.at(f"{board} {ending}")
        with suppress(PositionError):
            found.append(trial.game.position(f"{board} {ending}"))
    return found


@requirement("The header tells the truth")
def header_is_true(trial: Trial) -> None:
    count_moves = trial.rules.count_moves
    for positions in trial.games:
        last_seen: dict[int, int] = {}
        for ply, position in enumerate(trial.each(positions)):
            state, reach = position.state, position.state.reversible_plies
            require(state.mover in (0, 1), f"mover is {state.mover}, not 0 or 1")
            require(not (state.over and position.codes), "over is set, yet there are legal moves")
            require(0 <= reach <= REMEMBERED_PLIES, f"reversible_plies is {reach}")
            ago, last_seen[state.key] = ply - last_seen.get(state.key, ply), ply
            require(ago <= reach, f"its key stood {ago} plies ago, but reversible_plies is {reach}")
            is_counted = not count_moves or count_moves(state) == len(position.codes)
            require(is_counted, "count_moves disagrees with legal_moves")


def _bytes_of(record: Record) -> bytes:
    return ctypes.string_at(record.address, record.dtype.itemsize)
