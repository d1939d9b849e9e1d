"""Whole games of any kind, at a few hundred nodes a move, in compiled code."""

from typing import Annotated, NamedTuple

import numpy as np

from eval.knowledge import Knowledge
from movegen.contract import NOISY, Header, MoveList, RulesTable, legal_moves, play
from movegen.jit import U64, Array, Record, address_of, aligned_zeros, i64, inline, kernel, u64
from movegen.jit.intrinsics import copy_bytes, scramble
from movegen.position import REMEMBERED_PLIES, Position
from search.alphabeta.root import prepare, search_root
from search.alphabeta.state import FRAMES_BEFORE_ROOT, Root, Worker, position_of
from search.alphabeta.table import TranspositionTable
from search.alphabeta.thread import SearchThread
from search.scores import INFINITE, NO_SCORE, WON, final_score

LONGEST_GAME = 400
_DEEPEST = 40
_MOST_OVERRUN = 20
"""A depth that is begun is finished, unless it takes this many times the nodes allowed."""
_TABLE_MEGABYTES = 1
_FAIR_SCORE, _OPENINGS_TRIED = 150, 6
_ANY_MOVE_PLIES = 2
"""The first random moves are any that are legal, and later ones any that the search would try."""


class Opening(NamedTuple):
    plies: int
    seed: int


class Chance(Record):
    state: U64


class Played(Record):
    """A game. It has one score more than it has moves: that of the position where it stopped."""

    length: int
    chance: Chance
    workers: Annotated[Array, np.int64, 2]
    """Addresses, by player."""
    positions: int
    rules: RulesTable
    legal: MoveList
    moves: Annotated[Array, np.uint32, LONGEST_GAME + 1]
    scores: Annotated[Array, np.int32, LONGEST_GAME + 1]
    """As the search gives them; `NO_SCORE` in the opening."""
    is_random: Annotated[Array, np.int8, LONGEST_GAME + 1]
    is_quiet: Annotated[Array, np.int8, LONGEST_GAME + 1]


@inline
def position_at(game: Played, ply: int) -> Header:
    return Header(game.positions + ply * game.rules.position_bytes)


@inline
def random_below(chance: Chance, limit: int) -> int:
    chance.state += u64(0x9E3779B97F4A7C15)
    return i64(scramble(chance.state) % u64(limit))


@inline
def _random_root_move(game: Played, root: Root) -> int:
    """The same whatever their order, so that both games of a pair open alike."""
    luck, chosen = u64(random_below(game.chance, 1 << 62)), root.moves[0]
    for index in range(1, root.count):
        if scramble(luck + u64(root.moves[index])) > scramble(luck + u64(chosen)):
            chosen = root.moves[index]
    return chosen


@inline
def _set_root(game: Played, worker: Worker, ply: int) -> int:
    """Give a worker the position, and return how often that has stood before."""
    position, root = position_at(game, ply), position_of(worker.frames[FRAMES_BEFORE_ROOT])
    copy_bytes(address_of(root), address_of(position), game.rules.position_bytes)
    worker.earlier_plies, repeats = min(position.reversible_plies, ply, REMEMBERED_PLIES), 0
    for index in range(worker.earlier_plies):
        worker.keys[index] = position_at(game, ply - worker.earlier_plies + index).key
        repeats += worker.keys[index] == position.key
    prepare(worker, address_of(root))
    return repeats


@kernel
def _think(worker: Worker, nodes: int) -> int:
    """The score. The move is left first at the root."""
    score, worker.node_limit = NO_SCORE, 1 << 62
    for depth in range(1, _DEEPEST):
        worker.root_depth = depth
        search_root(worker, 0, -INFINITE, INFINITE, depth)
        score = score if worker.stopped else worker.root.score
        if worker.nodes >= nodes or abs(score) >= WON:
            break
        worker.node_limit = _MOST_OVERRUN * nodes
    return score


@kernel
def _play(game: Played, nodes: int, opening_plies: int, random_odds: int, last_ply: int) -> None:
    for ply in range(last_ply + 1):
        position, game.length = position_at(game, ply), ply
        worker = Worker(game.workers[position.mover])
        game.is_quiet[ply] = game.is_random[ply] = False
        if not (count := legal_moves(game.rules, position, game.legal)):
            game.scores[ply] = final_score(game.rules, position, 0)
            return
        if _set_root(game, worker, ply) >= 2 or position.drawn:
            game.scores[ply] = 0
            return
        is_opening, root = ply < opening_plies, worker.root
        # A won game is played out, since a search must know such positions when it meets them.
        game.scores[ply] = NO_SCORE if is_opening else _think(worker, nodes)
        move = root.moves[0]
        game.is_quiet[ply] = not (is_opening or position.threatened or move & NOISY)
        if is_opening and ply < _ANY_MOVE_PLIES:
            move = game.legal.moves[random_below(game.chance, count)]
        elif is_opening or (random_odds and not random_below(game.chance, random_odds)):
            move = _random_root_move(game, root)
        game.moves[ply], game.is_random[ply] = move, move != root.moves[0]
        play(game.rules, position, position_at(game, ply + 1), move)


class Player:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, self.start = knowledge, Position.start(knowledge.rules)
        self._thread, self._table = SearchThread(), TranspositionTable(_TABLE_MEGABYTES)
        self._stop_flag = np.zeros(1, np.int64)
        self._thread.set_up(knowledge, self.start, self._table, self._stop_flag, 1 << 62, ())

    @property
    def worker(self) -> Worker:
        return self._thread.worker

    def fresh_worker(self) -> Worker:
        self._table.begin_search()
        self.worker.table.assign(self._table.view)
        return self.worker

    def choose(self, position: Position, nodes: int) -> int:
        """The move that it would make in one of the games below."""
        self._table.begin_search()
        self._thread.set_up(self._knowledge, position, self._table, self._stop_flag, 1 << 62, ())
        _think(self.worker, nodes)
        return int(self.worker.root.moves[0])


class Board:
    """Where one thread plays its games. `game` is the latest."""

    def __init__(self, start: Position) -> None:
        self.game = Played.new()
        self._positions = aligned_zeros(LONGEST_GAME + 2, start.rules.state.dtype)
        self.game.positions = address_of(self._positions)
        self.game.rules.assign(start.rules.table)
        start.rules.state(self.game.positions).assign(start.state)

    def fair_opening(
        self, judge: Player, nodes: int, plies: range, chance: np.random.Generator
    ) -> Opening:
        """Most random openings are as good as won, and teach nothing. Some games have no others."""
        for _ in range(_OPENINGS_TRIED):
            seed = int(chance.integers(1 << 62))
            opening = Opening(plies[seed % len(plies)], seed)
            self.play((judge, judge), nodes, opening, last_ply=opening.plies)
            if abs(self.game.scores[self.game.length]) <= _FAIR_SCORE:
                break
        return opening

    def play(
        self,
        players: tuple[Player, Player],
        nodes: int,
        opening: Opening,
        random_odds: int = 0,
        last_ply: int = LONGEST_GAME,
    ) -> None:
        """After the opening, one move in `random_odds` is random, unless that is 0."""
        self.game.workers = [player.fresh_worker().address for player in players]
        self.game.chance.state = opening.seed
        _play(self.game, nodes, opening.plies, random_odds, last_ply)

    @property
    def winner(self) -> int | None:
        score = int(self.game.scores[self.game.length])
        mover = int(self._positions["mover"][self.game.length])
        return None if abs(score) < WON or score == NO_SCORE else mover ^ (score < 0)
