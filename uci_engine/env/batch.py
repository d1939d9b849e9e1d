"""Many games in step."""

import secrets
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from movegen.errors import InputError, MoveError, PositionError, wrong_type
from movegen.jit import Array, address_of, aligned_zeros, start_of
from movegen.many import listed, naming, position_at, states_and_pasts
from movegen.position import REMEMBERED_PLIES, AnyPosition, Position
from uci_engine.catalogue.registry import AnyGame
from uci_engine.engine.arguments import require_number
from uci_engine.env import stepping
from uci_engine.env.encoder import Encoder, Listing

LARGEST_BATCH = 1 << 20


class Batch:
    """`size` games, each of which starts again as soon as it ends: from the usual start, or from
    one of `starts` at random. Every array that it gives is new, and may be kept.

    Its work releases the GIL, so give each thread a batch of its own.
    """

    _mask: NDArray[np.bool_]

    def __init__(
        self,
        game: AnyGame,
        size: int,
        *,
        starts: Iterable[AnyPosition] = (),
        seed: int | None = None,
    ) -> None:
        require_number("the size", size, whole=True)
        require_number("the seed", seed, whole=True)
        if not size or not 1 <= size <= LARGEST_BATCH:
            raise InputError(f"a batch has 1 to {LARGEST_BATCH} games, not {size}")
        self.encoder, self.size = Encoder(game), int(size)
        self._rules = rules = self.encoder.game.rules
        self._starts, _ = self._in_play(listed(starts) or listed(self.encoder.starts()))
        self._states = aligned_zeros(2 * self.size, rules.state.dtype).reshape(2, -1)
        self._chosen = np.zeros(size, np.uint32)
        self._keys = np.zeros((size, REMEMBERED_PLIES), np.uint64)
        self._reversible_plies = np.zeros(size, np.int64)
        self._listing = Listing(self.encoder, self.size)
        self._games = games = stepping.Games.new()
        games.size, games.start_count = size, len(self._starts)
        games.positions, games.children = map(address_of, self._states)
        games.starts, games.chosen = address_of(self._starts), address_of(self._chosen)
        games.keys, games.reversible_plies = map(address_of, (self._keys, self._reversible_plies))
        games.random = secrets.randbits(64) if seed is None else int(seed) % 2**64
        self._first_address, self._step = games.positions, self.encoder.stepper()
        self.reset()

    def __repr__(self) -> str:
        return f"<Batch of {self.size} games of {self._rules.spec}>"

    def __len__(self) -> int:
        return self.size

    def __reduce__(self) -> tuple[Any, ...]:
        positions = list(map(self.position, range(self.size)))
        starts = [position_at(self._rules, self._starts, at) for at in range(len(self._starts))]
        return _unpickled, (self.encoder.game, starts, self._games.random, positions)

    @property
    def mask(self) -> NDArray[np.bool_]:
        """By game and action: whether it is legal."""
        return self._mask

    @property
    def mover(self) -> NDArray[np.int8]:
        """Whose turn it is in each game: 0 for player 1. Some games give two turns running."""
        return np.array(self._now["mover"])

    def observe(self, player: int | None = None) -> NDArray[np.uint8]:
        """Each game as a player sees it: by default, the one who is to move there."""
        return self.encoder.observe_states(self._games.positions, self.size, player)

    def sample(self) -> NDArray[np.int64]:
        """A legal action for each game, at random."""
        actions = np.empty(self.size, np.int64)
        stepping.sample_actions(self._games, self._listing.lists, start_of(actions))
        return actions

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Play one action in each game. Returns the rewards, by game and player, and which games
        have ended. A win is worth 1 and a loss -1. If any action is illegal, none is played."""
        given = np.asarray(actions)
        if given.dtype.kind not in "iu":
            raise TypeError(f"actions are whole numbers, not {given.dtype}")
        if given.shape != (self.size,):
            raise InputError(f"{self.size} actions are needed, not an array of shape {given.shape}")
        given = np.ascontiguousarray(given, np.int64)
        rewards, ended = np.zeros((self.size, 2), np.float32), np.zeros(self.size, np.bool_)
        mask = self._listing.new_masks()
        records = self.encoder.coder, self._games, self._listing.lists
        fault = self._step(*records, address_of(given), start_of(rewards), start_of(ended))
        if fault >= 0:
            with naming(fault):
                raise MoveError(f"action {given[fault]} is not legal in {self.position(fault)}")
        self._mask = mask
        self._listing.check()
        return rewards, ended

    def reset(self, positions: Iterable[AnyPosition] | None = None) -> None:
        """Start every game again, or put each in the position that is given for it."""
        if positions is None:
            stepping.restart_all(self.encoder.coder, self._games)
        else:
            states, pasts = self._in_play(listed(positions))
            if len(states) != self.size:
                raise InputError(f"{self.size} positions are needed, not {len(states)}")
            Listing(self.encoder, self.size).fill(address_of(states))
            self._now.view(np.uint8)[:] = states.view(np.uint8)
            self._reversible_plies[:] = list(map(len, pasts))
            for index in np.flatnonzero(self._reversible_plies):
                self._keys[index, : len(pasts[index])] = pasts[index]
        self._mask = self._listing.fill(self._games.positions)

    def position(self, index: int) -> Position:
        """One game, with as much of its past as the repetition rule needs."""
        if not isinstance(index, int | np.integer):
            raise wrong_type("an index is a whole number", index)
        if not -self.size <= index < self.size:
            raise IndexError(f"the batch has {self.size} games, and none at index {index}")
        index, end = int(index) % self.size, int(self._reversible_plies[index])
        kept = min(end, int(self._now["reversible_plies"][index]), REMEMBERED_PLIES)
        keys = self._keys[index].take(range(end - kept, end), mode="wrap").tolist() if kept else ()
        return position_at(self._rules, self._now, index, tuple(keys))

    @property
    def _now(self) -> Array:
        return self._states[int(self._games.positions != self._first_address)]

    def _in_play(self, given: list[AnyPosition]) -> tuple[Array, list[tuple[int, ...]]]:
        states, pasts = states_and_pasts(self._rules, given)
        ended = stepping.first_ended(self.encoder.coder, address_of(states), len(states))
        for index, past in enumerate(pasts):
            if (past or index == ended) and (
                result := position_at(self._rules, states, index, past).result
            ):
                with naming(index):
                    raise PositionError(f"the game is already over: {result.reason}")
        return states, pasts


def _unpickled(game: AnyGame, starts: list[Position], seed: int, now: list[Position]) -> Batch:
    batch = Batch(game, len(now), starts=starts)
    batch.reset(now)
    batch._games.random = seed
    return batch
