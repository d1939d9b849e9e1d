"""Choosing a method, and turning what it proves into a `Solution`."""

import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, get_args

from eval.hints import Hints, hints_for
from eval.hints.contract import Method
from movegen.errors import InputError, quoted, wrong_type
from movegen.jit import Kernel
from movegen.position import AnyMove, Position
from movegen.rules import Rules
from search.solver import alphabeta, retrograde, table
from search.solver.alphabeta import Prover
from search.solver.retrograde import Analysis, TooLarge
from search.solver.root import Branch, Inquiry, bounds, final_value
from search.solver.solution import Census, Progress, Solution, Strength, move_value
from search.solver.watch import GaveUp, Watch

DEFAULT_MEGABYTES = 1024
METHODS: tuple[Method, ...] = get_args(Method)
SHARED_KERNELS = alphabeta.prove, table.move_entries, retrograde.find

_LEAST_HORIZON = 4
"""Plies."""
_TRIAL_POSITIONS = 1 << 20
"""How far to list the positions of a game that does not say which method suits it."""


def is_small(position: Position) -> bool:
    """Whether the solver is likely to finish in a second or so. Cheap, and compiles nothing."""
    return hints_for(position.rules).is_small(position)


def kernels(rules: Rules[Any]) -> list[Kernel]:
    """What must be compiled before this game can be solved, beyond its rules."""
    return [*SHARED_KERNELS, hints_for(rules).expand]


@dataclass
class _Task:
    """One call of `solve`: what was asked, and what has been found so far."""

    position: Position
    branches: list[Branch]
    watch: Watch
    every_move: bool
    value_only: bool
    method: Method | None
    census: Census | None = None
    notes: list[str] = field(default_factory=list)


class Solver:
    """Proves values, and keeps what it has proved until the game changes or it is cleared.

    One thread at a time may use it. Memory is taken as it is needed, up to `megabytes`.
    """

    def __init__(self, megabytes: int = DEFAULT_MEGABYTES) -> None:
        if megabytes < 1:
            raise InputError(f"the solver needs at least 1 megabyte, not {megabytes}")
        self._bytes = int(megabytes) << 20
        self._game: tuple[type, str] | None = None
        self.clear()

    def clear(self) -> None:
        """Forget everything, and give the memory back."""
        self._prover: Prover | None = None
        self._analysis: Analysis | None = None
        self._too_large: set[int] = set()

    def solve(
        self,
        position: Position,
        *,
        seconds: float | None = None,
        nodes: int | None = None,
        stop: threading.Event | None = None,
        every_move: bool = False,
        moves: Sequence[AnyMove] = (),
        value_only: bool = False,
        method: Method | None = None,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> Solution:
        """As much as can be proved within `seconds` and about `nodes`, and before `stop` is set.

        `every_move` goes on to value each move, and `moves` allows only those named. `value_only`
        skips the distance or margin. The clock starts once `kernels` are compiled and loaded.
        """
        if not isinstance(position, Position):
            raise wrong_type("the solver takes a Position, as Game.position gives it", position)
        if seconds is not None and not seconds >= 0:
            raise InputError(f"the time must be 0 seconds or more, not {seconds}")
        if method not in (None, *METHODS):
            raise InputError(
                f"the method must be {' or '.join(METHODS)}, not {quoted(str(method))}"
            )
        codes = list(dict.fromkeys(map(position.read_move, moves))) or position.codes
        if position.result:
            value = final_value(position)
            ending = asdict(move_value(None, value, value, position.rules.scored))
            note = f"The game is over: {position.result.reason}."
            return Solution(**ending, strength="strong", notes=(note,))
        # A game's file that has been edited gives new rules under the old name.
        if self._game != (game := (type(position.rules), position.rules.spec)):
            self._game = game
            self.clear()
        for kernel in kernels(position.rules):
            _ = kernel.address

        hints, watch = hints_for(position.rules), Watch(seconds, stop, on_progress, nodes)
        branches = [Branch(position, code) for code in codes]
        task = _Task(position, branches, watch, every_move, value_only, method)
        try:
            watch.run(lambda: self._work(task, hints))
        except GaveUp as reason:
            task.notes.append(str(reason))
        except MemoryError:
            self.clear()
            task.notes.append("The computer has less free memory than the solver was allowed.")
        return _solution(task, hints)

    def _work(self, task: _Task, hints: Hints) -> None:
        forced, advised = task.method, hints.method(task.position)
        listed = self._analysis and self._analysis.census and self._analysis.holds(task.position)
        hopeless = advised == "alphabeta" or task.position.state.key in self._too_large
        if forced == "retrograde" or (not forced and (listed or not hopeless)):
            try:
                return self._analyse(task, None if forced or advised else _TRIAL_POSITIONS)
            except TooLarge as reason:
                if forced:
                    raise
                if advised:
                    task.notes.append(f"{reason} Alpha-beta took over from retrograde analysis.")
        return self._prove(task, hints)

    def _analyse(self, task: _Task, most_positions: int | None) -> None:
        task.method, self._prover = "retrograde", None
        if not (self._analysis and _is_worth_keeping(self._analysis, task.position)):
            self._analysis = None  # Its memory goes back before more is taken.
            self._analysis = Analysis(task.position, self._bytes, most_positions)
        root_key = self._analysis.root.state.key
        try:
            if not self._analysis.census:
                self._analysis.finish(task.watch)
        except TooLarge:
            self._analysis = None
            self._too_large.add(root_key)
            if root_key == task.position.state.key:
                raise
        else:
            return _read_values(task, self._analysis)
        # What did not fit began at an earlier position, and this one may lead to far fewer.
        return self._analyse(task, most_positions)

    def _prove(self, task: _Task, hints: Hints) -> None:
        task.method, self._analysis = "alphabeta", None
        self._prover = prover = self._prover or Prover(hints, self._bytes)
        watch, open_ended = task.watch, hints.is_open_ended(task.position)
        for branch in task.branches:
            watch.check()
            if not branch.is_exact:
                branch.enter(prover, watch)
        whole = Inquiry(task.branches, open_ended=open_ended, value_only=task.value_only)
        while not whole.is_finished:
            whole.ask(prover, watch)
        if not task.every_move:
            return
        # Where play is open-ended, a move that only draws could be looked into for ever.
        horizon = max(whole.horizon, _LEAST_HORIZON) if open_ended else math.inf
        for value_only in (True, task.value_only):
            for branch in task.branches:
                single = Inquiry([branch], open_ended=open_ended, value_only=value_only)
                while not single.is_finished and single.horizon <= horizon:
                    single.ask(prover, watch)
        if not all(branch.value.is_proved for branch in task.branches):
            task.notes.append(f"Moves that are unknown were followed for only {horizon} plies.")


def _is_worth_keeping(analysis: Analysis, position: Position) -> bool:
    """A large analysis that is unfinished gives way once the game has become a small one."""
    outgrown = not analysis.census and is_small(position) and not is_small(analysis.root)
    return analysis.holds(position) and not outgrown


def _read_values(task: _Task, analysis: Analysis) -> None:
    task.census = analysis.census
    for branch in task.branches:
        if not branch.is_exact:
            value = analysis.value(branch.position)
            branch.learn(value, value)
    if bounds(task.branches) == (0, 0):
        # Among draws, prefer the one that gives the opponent most ways to go wrong.
        for branch in task.branches:
            after = branch.position
            if branch.lower == 0 and not task.watch.meter.stop:
                replies = map(after.after, after.codes)
                branch.priority = sum(analysis.value(reply) != 0 for reply in replies)


def _solution(task: _Task, hints: Hints) -> Solution:
    position = task.position
    ranked = sorted(
        task.branches, key=lambda branch: (-branch.lower, -branch.upper, -branch.priority)
    )
    lower, upper = bounds(ranked)
    best = move_value(ranked[0].move, lower, upper, position.rules.scored)
    strength: Strength = "strong" if task.census else "weak" if lower == upper else "ultra-weak"
    moves = tuple(branch.value for branch in ranked) if task.every_move else ()
    hopeful = tuple(branch.move for branch in ranked if branch.upper >= min(upper, 1))
    caveats = _caveats(position, hints) if any(each.is_proved for each in (best, *moves)) else ()
    return Solution(
        **asdict(best) if best.is_proved else {},
        strength=strength if best.is_proved else None,
        method=task.method,
        moves=moves,
        candidates=() if best.is_proved else hopeful,
        census=task.census,
        nodes=task.watch.meter.nodes,
        seconds=task.watch.elapsed,
        caveats=caveats,
        notes=(*task.notes, *caveats),
    )


def _caveats(position: Position, hints: Hints) -> tuple[str, ...]:
    rules = [hints.ignored_rule] if hints.ignored_rule else []
    # Best play repeats nothing, so it can only run into a position that has already stood twice.
    # This one counts too: after a slow move, best play may lead back to it.
    keys = (*position.earlier_keys, position.state.key)
    if len(set(keys)) < len(keys):
        rules.append("the repetitions that have already happened")
    return tuple(f"After the first move, this ignores {rule}." for rule in rules)
