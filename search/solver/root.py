"""The root of a proof: what is known of each legal move, and which question to ask next."""

from collections.abc import Sequence
from itertools import chain, count

from eval.hints.contract import ESTIMATE_UNIT, WIN, Node
from movegen.position import Position
from search.solver.alphabeta import Prover
from search.solver.solution import MoveValue, move_value, value_between
from search.solver.watch import Watch

_FIRST_STRIDES = (2, 2, 4, 4)
"""Points by which questions about a score move on from the first guess; later strides double."""


class Branch:
    """A legal move, with bounds on its value for the player who makes it."""

    def __init__(self, parent: Position, code: int) -> None:
        self.move = parent.move_text(code)
        self.position = parent.after(code)
        self.lower, self.upper = -WIN, WIN
        self.priority = self.guess = 0
        self._sign = 1 if self.position.mover == parent.mover else -1
        self._scored = parent.rules.scored
        self._node: Node | None = None
        if self.position.result:
            value = final_value(self.position)
            self.learn(value, value)

    @property
    def is_exact(self) -> bool:
        return self.lower == self.upper

    @property
    def value(self) -> MoveValue:
        return move_value(self.move, self.lower, self.upper, self._scored)

    def learn(self, lower: int, upper: int) -> None:
        """Take in bounds on the value of the position that the move leads to."""
        values = self._sign * lower, self._sign * upper
        self.lower, self.upper = sorted(value - self._delay(value) for value in values)

    def enter(self, prover: Prover, watch: Watch) -> None:
        self._node = node = prover.enter(self.position)
        self.guess = self._sign * (node.gain * ESTIMATE_UNIT + prover.weigh(node, watch))
        self.priority = node.priority + self.guess
        self.learn(node.gain + node.lower, node.gain + node.upper)

    def reaches(self, target: int, prover: Prover, watch: Watch) -> bool:
        if self._node and self.lower < target <= self.upper:
            node, needed = self._node, target + self._delay(target)
            prover.ask(node, (needed if self._sign > 0 else 1 - needed) - node.gain, watch)
            self.learn(node.gain + node.lower, node.gain + node.upper)
        return self.lower >= target

    def _delay(self, value: int) -> int:
        """A result is one ply further off before the move than after it."""
        return 0 if self._scored else (value > 0) - (value < 0)


def final_value(position: Position) -> int:
    """For the mover, in a game that has ended."""
    value = 0 if position.codes else int(position.rules.outcome(position.state))
    return value if position.rules.scored else WIN * ((value > 0) - (value < 0))


def bounds(branches: Sequence[Branch]) -> tuple[int, int]:
    return max(branch.lower for branch in branches), max(branch.upper for branch in branches)


class Inquiry:
    """Narrows down the value of a choice between some moves, one question at a time."""

    def __init__(self, branches: Sequence[Branch], *, open_ended: bool, value_only: bool) -> None:
        self._branches = sorted(branches, key=lambda branch: -branch.priority)
        self._scored = branches[0].position.rules.scored
        self._open_ended, self._value_only = open_ended, value_only
        self._aim = max(branch.guess for branch in branches) // ESTIMATE_UNIT
        self._strides = chain(_FIRST_STRIDES, (_FIRST_STRIDES[-1] << n for n in count(1)))

    @property
    def is_finished(self) -> bool:
        lower, upper = bounds(self._branches)
        return lower == upper or (self._value_only and value_between(lower, upper) != "unknown")

    @property
    def horizon(self) -> int:
        """In a game without a score: it is known not to be decided in fewer plies than this."""
        lower, upper = bounds(self._branches)
        return WIN - max(upper, -lower)

    def ask(self, prover: Prover, watch: Watch) -> None:
        watch.check()
        target = self._next_target()
        for number, branch in enumerate(self._branches):
            watch.doing = f"{self._question(target)} with {branch.move}?"
            if branch.reaches(target, prover, watch):
                self._branches.insert(0, self._branches.pop(number))
                break
        lower, upper = bounds(self._branches)
        stride = next(self._strides)
        self._aim = lower + stride if lower >= target else upper + 1 - stride

    def _next_target(self) -> int:
        lower, upper = bounds(self._branches)
        if self._open_ended:
            return upper if upper >= -lower else lower + 1
        if lower <= 0 <= upper and (self._value_only or not self._scored):
            return min(upper, 1)
        if self._scored and lower < self._aim <= upper:
            return self._aim
        return (lower + upper + 1) // 2

    def _question(self, target: int) -> str:
        if self._scored:
            return f"a lead of {target:+d}"
        if target in (0, 1):
            return "a win" if target else "a draw"
        return f"a win in {WIN - target}" if target > 0 else f"no loss in {WIN + target - 1}"
