"""Games of self-play as arrays for any learner, in the terms of `uci_engine.env`."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bench.training.archives import read_archive
from bench.training.selfplay.games import FORMAT_VERSION, NO_TARGET
from movegen.contract import Header, MoveList, legal_moves, next_slot, outcome, play
from movegen.errors import InputError
from movegen.jit import Array, Ints, Longs, Record, address_of, aligned_zeros, inline, kernel
from movegen.jit.intrinsics import call, copy_bytes
from movegen.jit.stack import scratch
from movegen.many import position_at
from movegen.position import Position
from uci_engine.catalogue.registry import AnyGame, load_game
from uci_engine.env.encoder import Encoder, Listing
from uci_engine.env.stepping import Coder


class Examples(NamedTuple):
    """A row for each position, as the player who is to move there sees it."""

    observations: NDArray[np.uint8]
    masks: NDArray[np.bool_]
    policies: NDArray[np.float32]
    """Each action's share of MCTS's visits. In alpha-beta's games the move played has it all."""
    values: NDArray[np.float32]
    """How the game ended for that player: 1, 0 or -1. One that was cut short is a draw."""
    actions: NDArray[np.int32]
    """The one that was played."""
    movers: NDArray[np.int8]
    scores: NDArray[np.float32]
    """The trainer's label, in the units of the evaluation; NaN where there is none."""


class _Replay(Record):
    """All but the first are addresses."""

    games: int
    start: int
    states: int
    lengths: int
    moves: int
    firsts: int
    """Where each ply's moves begin in `tried`."""
    tried: int
    results: int
    """Player 1's, by game."""


@inline
def _to_action(coder: Coder, position: Header, legal: MoveList, count: int, move: Ints) -> bool:
    """Put a move's action in its place, unless it is not legal."""
    code, is_legal = move[0] & 0xFFFFFFFF, False
    for index in range(count):
        is_legal |= legal.moves[index] == code
    if is_legal:
        move[0] = call(coder.action, address_of(position), code, coder.action_data)
    return is_legal and 0 <= move[0] < coder.action_count


@kernel
def _replay(coder: Coder, replay: _Replay) -> int:
    """Write each position, and turn moves into actions. Returns -1, or a ply with a bad move."""
    legal, rules, firsts = scratch(MoveList), coder.rules, Longs(replay.firsts)
    position, ply = Header(replay.states), 0
    for game in range(replay.games):
        copy_bytes(address_of(position), replay.start, rules.position_bytes)
        for _ in range(Longs(replay.lengths)[game]):
            count, move = legal_moves(rules, position, legal), Ints(replay.moves)[ply] & 0xFFFFFFFF
            is_sound = _to_action(coder, position, legal, count, Ints(replay.moves + 4 * ply))
            for index in range(firsts[ply], firsts[ply + 1]):
                is_sound &= _to_action(
                    coder, position, legal, count, Ints(replay.tried + 4 * index)
                )
            if not is_sound:
                return ply
            play(rules, position, next_slot(rules, position), move)
            position, ply = next_slot(rules, position), ply + 1
        value = 0 if legal_moves(rules, position, legal) else outcome(rules, position)
        Longs(replay.results)[game] = max(-1, min(1, value)) * (1 - 2 * position.mover)
    return -1


class SelfPlay:
    """The positions of some games, in the order of play. Index it with a number, a slice or an
    array, as numpy would, for `Examples`: they are made only as they are asked for."""

    def __init__(self, encoder: Encoder, stored: Mapping[str, Array]) -> None:
        self.encoder, self._rules = encoder, encoder.game.rules
        self.lengths: NDArray[np.int64] = stored["lengths"].astype(np.int64)
        """The plies of each game."""
        self._actions = stored["moves"].astype(np.uint32).view(np.int32)
        self._targets, count = stored["targets"], len(self._actions)
        widths = stored.get("widths", np.ones(count)).astype(np.int64)
        self._tried = stored.get("tried", self._actions).astype(np.uint32).view(np.int32)
        self._visits = stored.get("visits", np.ones(count, np.uint32))
        self._firsts = np.append(0, widths.cumsum())
        plies = (self.lengths.sum(),), self._actions.shape, self._targets.shape, widths.shape
        moves = (widths.sum(),), self._tried.shape, self._visits.shape
        is_positive = (self.lengths >= 0).all() and (widths > 0).all() and (self._visits > 0).all()
        if len({*plies}) > 1 or len({*moves}) > 1 or self.lengths.ndim != 1 or not is_positive:
            raise ValueError("its arrays do not fit together")

        self._states = aligned_zeros(count + 1, self._rules.state.dtype)
        results, start = np.zeros(len(self.lengths), np.int64), self._rules.start()
        replay = _Replay.new()
        arrays = {"states": self._states, "lengths": self.lengths, "moves": self._actions}
        arrays |= {"firsts": self._firsts, "tried": self._tried, "results": results, "start": start}
        for name, array in arrays.items():
            setattr(replay, name, address_of(array))
        replay.games = len(self.lengths)
        if (ply := _replay(encoder.coder, replay)) >= 0:
            raise ValueError(f"ply {ply} has a move that is not one of {self._rules.spec}")
        self._movers = np.array(self._states["mover"][:count])
        self._values = (results.repeat(self.lengths) * (1 - 2 * self._movers)).astype(np.float32)
        self._plies = np.arange(count)

    def __len__(self) -> int:
        return len(self._plies)

    def __getitem__(self, chosen: slice | ArrayLike) -> Examples:
        plies = np.ravel(self._plies[chosen if isinstance(chosen, slice) else np.asarray(chosen)])
        count, size = len(plies), self._states.itemsize
        states = aligned_zeros((count + 1) * size, np.uint8).reshape(-1, size)
        states[:count] = self._states.view(np.uint8).reshape(-1, size)[plies]
        masks = Listing(self.encoder, count).fill(address_of(states))

        widths = self._firsts[plies + 1] - self._firsts[plies]
        rows = np.arange(count).repeat(widths)
        places = np.arange(len(rows)) + (self._firsts[plies] - widths.cumsum() + widths)[rows]
        policies, visits = np.zeros((count, self.encoder.actions), np.float32), self._visits[places]
        policies[rows, self._tried[places]] = visits / np.bincount(rows, visits)[rows]
        targets = self._targets[plies]
        return Examples(
            self.encoder.observe_states(address_of(states), count),
            masks,
            policies,
            self._values[plies],
            self._actions[plies],
            self._movers[plies],
            np.where(targets == NO_TARGET, np.nan, targets).astype(np.float32),
        )

    def batches(self, size: int, seed: int | None = None) -> Iterator[Examples]:
        """Every position once, in a random order."""
        if size < 1:
            raise InputError(f"a batch has at least one position, not {size}")
        order = np.random.default_rng(seed).permutation(len(self))
        return (self[order[start : start + size]] for start in range(0, len(order), size))

    def position(self, index: int) -> Position:
        """Without its past."""
        return position_at(self._rules, self._states, int(self._plies[index]))


def read_self_play(path: str | os.PathLike[str], game: "AnyGame | None" = None) -> SelfPlay:
    """A file of MCTS's games, or one of the trainer's. `game` is needed only if it is not known by
    its name, or if the file is too old to give one."""
    encoder = None if game is None else Encoder(game)
    with read_archive(Path(path), "file of games", FORMAT_VERSION) as stored:
        named = str(stored["game"]) if "game" in stored else None
        if encoder is None:
            if named is None:
                raise ValueError("it does not name its game, so pass that too")
            encoder = Encoder(load_game(named, files=False))
        elif named and named != encoder.game.rules.spec:
            if named.partition(":")[0] != encoder.game.rules.spec:
                raise ValueError(f"its games are of {named}, not {encoder.game.rules.spec}")
            encoder = Encoder(load_game(named, files=False))
        return SelfPlay(encoder, stored)
