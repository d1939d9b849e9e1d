"""The Monte Carlo searcher: memory, limits and reports.

The kernels run in short batches on the caller's thread, and the clock is read between them.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from eval.knowledge import Knowledge
from eval.scales import SearchScore
from movegen.errors import InputError, quoted
from movegen.jit import Array, address_of, aligned_zeros
from movegen.position import Position
from search.limits import Control, Limits
from search.mcts import growth
from search.mcts.lines import best_lines, children_of
from search.mcts.pruning import Sweep, prune
from search.mcts.tree import QUIESCENCE_PLIES, STACK_PLIES, Node, Tree
from search.report import Info, Listener, Settings
from search.request import Request
from search.scores import MATE

LEAVES = ("auto", "rollouts", "evaluation")

_FIRST_DEPTH_SIMULATIONS = 64
"""A tree has no one depth, so `depth` counts effort: each is twice the simulations of the last."""
_DEEPEST = 48
_FALLBACK_SIMULATIONS = 2000
_REPORT_SECONDS = 1.0
_CLEAR_LEAD = 0.5
"""Unless one move has this share of the visits, a search on a clock takes longer:"""
_UNCLEAR_EFFORT = 2.0

_PRUNED_AT_ONCE = 1 << 16
_FULL_AFTER_PRUNING = 0.6
_TRIAL_GAMES = 64
_LEAST_TRIAL_WINS = 4


class MonteCarlo:
    """A `Searcher` whose tree fits in `megabytes`. It uses one thread."""

    def __init__(self, megabytes: int) -> None:
        if megabytes < 1:
            raise InputError(f"the tree needs at least 1 MB, not {megabytes}")
        capacity = min((megabytes << 20) // Node.dtype.itemsize, np.iinfo(np.int32).max)
        self._nodes = np.empty(capacity, Node.dtype)
        self._leaves = "auto"
        self._rollouts_tell: dict[str, bool] = {}

    @property
    def leaves(self) -> str:
        """How leaves are judged: one of `LEAVES`."""
        return self._leaves

    @leaves.setter
    def leaves(self, choice: str) -> None:
        if choice.lower() not in LEAVES:
            raise InputError(f"leaves must be {' or '.join(LEAVES)}, not {quoted(choice)}")
        self._leaves = choice.lower()

    def uses_evaluation(self, knowledge: Knowledge) -> bool:
        """Under `auto`, rollouts serve only games in which random play tells the players apart:
        most random games from the start have a winner, and each player wins some."""
        if self._leaves != "auto":
            return self._leaves == "evaluation"
        rules = knowledge.rules
        if rules.spec not in self._rollouts_tell:
            tree, _stack = _new_tree(knowledge, Position.start(rules))
            results = [growth.random_result(tree) for _ in range(_TRIAL_GAMES)]
            wins = results.count(1), results.count(-1)
            tell = 2 * sum(wins) >= _TRIAL_GAMES and min(wins) >= _LEAST_TRIAL_WINS
            self._rollouts_tell[rules.spec] = tell
        return not self._rollouts_tell[rules.spec]

    def search(
        self,
        knowledge: Knowledge,
        position: Position,
        limits: Limits,
        settings: Settings,
        control: Control,
        listener: Listener,
    ) -> Info[SearchScore]:
        if not position.codes:
            raise InputError("the game is over: there is no move to search for")
        tree, _memory = self._tree(knowledge, position, settings.seed)
        request = Request(position, limits, settings, control, listener)
        return _Search(tree, self._nodes, request).run()

    def visits(
        self, knowledge: Knowledge, position: Position, simulations: int, seed: int
    ) -> tuple[Array, Array]:
        """Moves, and how many simulations each has had, which is never 0. A move that is proved to
        lose is left out. A proof of the position ends the search, and its best moves share all."""
        tree, _memory = self._tree(knowledge, position, seed)
        tree.wins_wanted, root, has_room = 1, self._nodes[0], True
        growth.plant(tree, np.zeros(0, np.int64), 0, 1)
        while has_room and tree.simulations < simulations and not root["proved"]:
            has_room = growth.simulate(tree, simulations - tree.simulations)
        children = children_of(self._nodes, root)
        results = (1 - 2 * position.mover) * children["result"].astype(int)
        counts = children["visits"] * (results >= 0)
        if root["proved"] or not counts.any():
            standing = results * (MATE - children["plies"])
            is_best = standing == standing.max()
            counts = is_best * max(1, simulations // is_best.sum())
        return children["move"][counts > 0], counts[counts > 0].astype(np.uint32)

    def _tree(self, knowledge: Knowledge, position: Position, seed: int) -> tuple[Tree, object]:
        """With the memory that it points to."""
        tree, stack = _new_tree(knowledge, position)
        tree.nodes, tree.capacity = address_of(self._nodes), len(self._nodes)
        tree.random = hash((seed, position.state.key)) % 2**64
        workspace = None
        if self.uses_evaluation(knowledge):
            workspace = knowledge.workspace()
            tree.guided, tree.workspace = True, address_of(workspace) if workspace else 0
            tree.centre = (1 - 2 * position.mover) * knowledge.score(position)
        return tree, (stack, workspace)

    def clear(self) -> None:
        """Every search grows a tree of its own, so there is nothing to forget."""


def _new_tree(knowledge: Knowledge, position: Position) -> tuple[Tree, Array]:
    """A tree with no nodes yet, and the stack of positions that it points to."""
    stack = aligned_zeros(STACK_PLIES, position.rules.state.dtype)
    type(position.state)(address_of(stack)).assign(position.state)
    tree = Tree.new()
    tree.rules, tree.knowledge = address_of(knowledge.rules.table), address_of(knowledge.table)
    tree.positions, tree.horizon = address_of(stack), STACK_PLIES
    tree.quiescence_plies = min(QUIESCENCE_PLIES, knowledge.margins.quiescence_plies)
    tree.remembered = len(position.earlier_keys)
    tree.keys[: tree.remembered] = position.earlier_keys
    return tree, stack


class _Search:
    def __init__(self, tree: Tree, nodes: Array, request: Request) -> None:
        self.tree, self.nodes, self.request = tree, nodes, request
        self.position, self.limits, self.control = request.position, request.limits, request.control
        self.multipv = max(1, request.settings.multipv)
        self.moves = np.array(sorted(request.moves), np.int64)
        self.most_simulations = _simulations_for(self.limits.depth)
        if self.limits.nodes is not None:
            self.most_simulations = min(self.most_simulations, self.limits.nodes)
        self.lines: list[Info] = []
        self.lines_are_live = True
        """Whether the tree, and not only `lines`, holds the answer."""
        self.depth = 1
        self.least_visits = 2
        self.reported = self.control.elapsed

    def run(self) -> Info:
        if self.limits.mate is None:
            self._grow(self.most_simulations, self.multipv)
        else:
            self._seek_mate(self.limits.mate)
        return self._report()

    def _seek_mate(self, moves: int) -> None:
        """After a short search for a move to fall back on, count all but a fast win as lost."""
        tree, side = self.tree, 1 - 2 * self.position.mover
        self._grow(min(self.most_simulations, _FALLBACK_SIMULATIONS), 1)
        self._read_lines()
        if 0 < (self.lines[0].mate or 0) <= moves:
            return
        self.lines_are_live = False
        tree.horizon, tree.draw_result = max(1, min(2 * moves - 1, STACK_PLIES)), -side
        if self._grow(self.most_simulations, 1) and self.nodes[0]["result"] == side:
            (win,) = best_lines(tree, self.nodes, self.position, 1)
            others = [line for line in self.lines if line.move != win.move]
            self.lines = [win, *others][: self.multipv]

    def _grow(self, most_simulations: int, wins_wanted: int) -> bool:
        """Grow a new tree until it is proved or a limit is reached. False if it was lost."""
        tree = self.tree
        tree.wins_wanted = wins_wanted
        growth.plant(tree, self.moves, len(self.moves), self.multipv)
        while tree.simulations < most_simulations and not self._is_finished():
            milestone = _simulations_for(self.depth)
            if tree.simulations >= milestone:
                if self.request.wants_each_depth:
                    self._report()
                self.depth += 1
                continue
            if self.control.elapsed > self.reported + _REPORT_SECONDS:
                self._report()
            count = min(milestone, most_simulations) - tree.simulations
            if not growth.simulate(tree, count) and not self._make_room():
                return False
        return True

    def _is_finished(self) -> bool:
        root = self.nodes[0]
        if root["proved"] or self.request.is_cut_off:
            return True
        if self.limits.clock is None or self.control.pondering:
            return False
        soft = self.request.budget.soft
        if self.control.clock_used < soft:
            return bool(root["children"] == 1 and root["visits"])
        is_clear = children_of(self.nodes, root)["visits"].max() >= _CLEAR_LEAD * root["visits"]
        return bool(is_clear or self.control.clock_used >= _UNCLEAR_EFFORT * soft)

    def _make_room(self) -> bool:
        """False if the search was cut off meanwhile, which leaves only the lines read before."""
        self._read_lines()
        while True:
            sweep = Sweep.new()
            sweep.least_visits = self.least_visits
            while not prune(self.tree, sweep, _PRUNED_AT_ONCE):
                if self.request.is_cut_off:
                    self.lines_are_live = False
                    return False
            if self.tree.used <= _FULL_AFTER_PRUNING * self.tree.capacity:
                return True
            self.least_visits *= 2

    def _read_lines(self) -> None:
        if self.lines_are_live:
            self.lines = best_lines(self.tree, self.nodes, self.position, self.multipv)

    def _report(self) -> Info:
        self._read_lines()
        tree, self.reported = self.tree, self.control.elapsed
        figures: dict[str, Any] = {
            "depth": self.depth,
            "seldepth": max(1, tree.seldepth),
            "nodes": tree.simulations,
            "seconds": self.reported,
            "hashfull": 1000 * tree.used // tree.capacity,
        }
        infos = [replace(line, multipv=n, **figures) for n, line in enumerate(self.lines, 1)]
        return self.request.report(infos)


def _simulations_for(depth: int | None) -> int:
    doublings = _DEEPEST if depth is None else min(max(depth - 1, 0), _DEEPEST)
    return _FIRST_DEPTH_SIMULATIONS << doublings
