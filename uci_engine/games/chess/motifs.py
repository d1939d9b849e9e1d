"""Names for the tactics of chess, and of the variants in which pieces capture as they do there.

The search has shown that a line wins material. The piece that falls is traced back along the line,
and a motif is named only if it is on the board and that piece is its victim.
"""

from collections.abc import Iterator

from movegen.games.chess.board import (
    CASTLING,
    EMPTY,
    EN_PASSANT,
    KING,
    PAWN,
    PROMOTION,
    QUEEN,
    ROOK,
)
from movegen.games.chess.geometry import SQUARE_NAMES
from uci_engine.coach.material import Gain
from uci_engine.coach.variation import Idea, Variation
from uci_engine.games.chess.survey import (
    BETWEEN,
    KING_ATTACKS,
    VALUES,
    Survey,
    ends_of,
    is_mate,
    names_of,
    rank_of,
    squares_of,
)

CLEAR_GAIN = 50
"""Centipawns: more than a bishop is counted above a knight."""


def tactic_of(line: Variation, player: int, gain: Gain) -> Idea | None:
    boards = [Survey(position) for position in line.positions[: gain.ends + 1]]
    captures = _decisive_captures(line, boards, player, gain)
    ideas = (
        idea._replace(victim=boards[ply - 1].name(ends_of(line.code(ply))[1]))
        for ply in captures
        for idea in filter(None, _Combination(line, boards, ply).ideas())
    )
    idea = _promotion(line, boards, player) or next(ideas, None)
    if idea and idea.ply == 2 and _was_threatened(line, boards, gain.ends):
        return idea._replace(was_threatened=True)
    return idea


def mating_idea(line: Variation, player: int) -> Idea:
    end, first = line.positions[-1], (*line.plies_of(player), 1)[0]
    if not is_mate(end):
        return Idea("mate", first)
    start, mated = Survey(line.positions[0]), Survey(end)
    idea = Idea("mate", first, rings=names_of(Survey(line.positions[first]).king(1 - player)))
    if is_back_rank_mate(mated):
        idea = idea._replace(theme="back rank", cause="the king is shut in on the back rank")
    if len(line) == 2 and start.passed:
        passed, reply = start.passed.position, line.moves[1]
        return idea._replace(was_threatened=reply in passed.moves and is_mate(passed.play(reply)))
    return idea


def is_back_rank_mate(board: Survey) -> bool:
    """Along the rank, with the king's own men on at least two of the squares that it could flee to,
    or on the corner's one."""
    king, colour = board.king(board.mover), board.mover
    checker = next(squares_of(int(board.position.state.checkers)))
    ahead = [it for it in squares_of(KING_ATTACKS[king]) if rank_of(it, colour) == 1]
    return (
        rank_of(king, colour) == rank_of(checker, colour) == 0
        and board.kind(checker) in (ROOK, QUEEN)
        and sum(not board.sides[colour] >> square & 1 for square in ahead) <= 1
    )


def _promotion(line: Variation, boards: list[Survey], player: int) -> Idea | None:
    """A pawn that queens, or that costs a piece to stop."""
    for ply in line.plies_of(player):
        if ply < len(boards) and line.code(ply) & PROMOTION:
            origin, target = ends_of(line.code(ply))
            pawn = _trace(line, boards, origin, ply - 1)[0]
            is_taken = ply + 1 < len(boards) and ends_of(line.code(ply + 1))[1] == target
            fate = "can be stopped only at a price" if is_taken else "cannot be stopped"
            cause = f"the pawn on {SQUARE_NAMES[pawn]} {fate}"
            return Idea("unstoppable pawn", ply, cause=cause, rings=names_of(target))
    return None


def taken_at(line: Variation, boards: list[Survey], ply: int) -> int:
    """The value of what a move captures."""
    move = line.code(ply)
    if move & (CASTLING | EN_PASSANT):
        return VALUES[PAWN] if move & EN_PASSANT else 0
    return boards[ply - 1].value(ends_of(move)[1])


def _decisive_captures(line: Variation, boards: list[Survey], player: int, gain: Gain) -> list[int]:
    """The plies of the player's captures that no loss of the same value cancels, the largest first.
    Where a piece is won, the pawns that go with it are not the point."""
    taken = {ply: taken_at(line, boards, ply) for ply in range(1, len(boards))}
    own = [ply for ply in line.plies_of(player) if taken.get(ply, 0) > (gain.value > 2)]
    squares = {ply: ends_of(line.code(ply))[1] for ply in taken}
    for ply in sorted(taken.keys() - line.plies_of(player)):
        if alike := [it for it in own if taken[it] == taken[ply]]:
            own.remove(min(alike, key=lambda it: (squares[it] != squares[ply], abs(it - ply), -it)))
    plain = [ply for ply in own if not line.code(ply) & EN_PASSANT]
    return sorted(plain, key=taken.__getitem__, reverse=True)


def _trace(line: Variation, boards: list[Survey], square: int, last: int) -> list[int]:
    """Where the piece that is on a square after the ply `last` stood after each ply from 0."""
    places = [square]
    for ply in range(last, 0, -1):
        origin, target = ends_of(line.code(ply))
        piece = boards[ply].squares[square]
        if line.code(ply) & CASTLING:
            if square >> 3 == origin >> 3 and boards[ply - 1].squares[square] != piece:
                square = origin if piece >> 1 == KING else target
        elif target == square:
            square = origin
        places.append(square)
    return places[::-1]


def _was_threatened(line: Variation, boards: list[Survey], ends: int) -> bool:
    """Whether the same moves would have followed a pass, with the piece that moved playing no part
    from either of its squares."""
    board, (origin, target) = boards[0].passed, ends_of(line.code(1))
    if not board or line.code(1) & CASTLING:
        return False
    for ply in range(2, ends + 1):
        start, end = ends_of(line.code(ply))
        is_involved = {start, end} & {origin, target} or boards[0].attacks(origin, end)
        if is_involved or line.moves[ply - 1] not in board.position.moves:
            return False
        if any(
            board.attackers(end, side) != boards[ply - 1].attackers(end, side) for side in (0, 1)
        ):
            return False
        board = Survey(board.position.play(line.moves[ply - 1]))
    return True


class _Combination:
    """The moves that lead to one capture."""

    def __init__(self, line: Variation, boards: list[Survey], capture: int) -> None:
        self.line, self.boards, self.capture = line, boards, capture
        origin, self.square = ends_of(line.code(capture))
        self.player = boards[capture - 1].mover
        self.victim = _trace(line, boards, self.square, capture - 1)
        self.taker = _trace(line, boards, origin, capture - 1)
        """Like `victim`, its square after each ply."""

    def ideas(self) -> Iterator[Idea | None]:
        """The plainest first."""
        plies = [ply for ply in self.line.plies_of(self.player) if ply < self.capture]
        if not plies:
            yield self._hanging()
        for ply in reversed(plies):
            if not self.boards[ply - 1].value(self.victim[ply - 1]):  # It was still in a pocket.
                break
            yield from (self._discovery(ply), self._skewer(ply), self._fork(ply), self._pin(ply))
            yield trap(self.boards[ply], ply, self.victim[ply])
            yield self._defender(ply)
        yield from (self._pinned_guard(), self._discovery(self.capture))
        yield from map(self._mate_threat, [*plies, self.capture])

    def _hanging(self) -> Idea | None:
        ply, start = self.capture, self.boards[0]
        board, (origin, target) = self.boards[ply - 1], ends_of(self.line.code(1))
        if not board.gains(self.line.code(ply), CLEAR_GAIN):
            return None
        idea, guards = (
            hanging(board, ply, self.taker[-1], self.square),
            board.defenders(self.square),
        )
        stood_still = ply == 2 and self.victim[0] == self.square
        is_cheaper = board.value(self.taker[-1]) < board.value(self.square)
        if (
            stood_still
            and not is_cheaper
            and origin in start.defenders(self.square)
            and target not in guards
        ):
            cause = f"{board.placed(self.square)} has lost {'a' if guards else 'its'} defender"
            return idea._replace(cause=cause)
        return idea

    def _fork(self, ply: int) -> Idea | None:
        board, (origin, forker) = self.boards[ply], ends_of(self.line.code(ply))
        victim = self.victim[ply]
        if self.line.code(ply) & CASTLING or self.capture != ply + 2:
            return None
        is_victim = board.attacks(forker, victim) and forker in (self.taker[ply], self.square)
        others = [it for it in board.victims(forker) if it != victim]
        if not (is_victim and others) or board.value(others[0]) < board.value(victim):
            return None
        is_old = all(self.boards[ply - 1].attacks(origin, it) for it in (others[0], victim))
        return None if is_old else fork(board, ply, forker, others[0], victim)

    def _skewer(self, ply: int) -> Idea | None:
        board, slider, victim = self.boards[ply], self.taker[ply], self.victim[ply]
        if ends_of(self.line.code(ply))[1] != slider or self.capture != ply + 2:
            return None
        for front in board.victims(slider):
            if board.behind(slider, front) == victim and board.value(front) >= board.value(victim):
                return skewer(board, ply, slider, front, victim)
        return None

    def _discovery(self, ply: int) -> Idea | None:
        """The piece that is uncovered takes the victim, or hits something larger while the piece
        that moved does so."""
        board, (origin, target) = self.boards[ply], ends_of(self.line.code(ply))
        if self.line.code(ply) & CASTLING or self.capture > ply + 2:
            return None
        victim, taker = self.victim[min(ply, self.capture - 1)], self.taker[ply - 1]
        worth = self.boards[self.capture - 1].value(self.square)
        for slider in squares_of(board.sides[self.player] & ~(1 << target)):
            for hit in board.victims(slider):
                is_direct = hit == victim and slider in (taker, self.square)
                is_cover = taker == origin and board.value(hit) > worth
                if BETWEEN[slider][hit] >> origin & 1 and (is_direct or is_cover):
                    return discovery(board, ply, slider, hit)
        return None

    def _pin(self, ply: int) -> Idea | None:
        """The victim cannot flee; or the piece in front of it does."""
        board, victim, moved = self.boards[ply], self.victim[ply], ends_of(self.line.code(ply))[1]
        if self.line.code(ply) & CASTLING:
            return None
        found = board.pin_on(victim)
        if found and self.square in (victim, found[0]) and board.attacks(moved, victim):
            return pin(board, ply, victim, *found, is_new=found[0] == moved)
        front = ends_of(self.line.code(ply + 1))[0]
        if self.taker[ply] == moved and board.pin_on(front) == (moved, victim):
            return pin(board, ply, front, moved, victim, is_new=True)
        return None

    def _pinned_guard(self) -> Idea | None:
        """The victim seems to be defended, but by a piece that may not take back."""
        board = self.boards[self.capture]
        for guard in board.attackers(self.square, 1 - self.player):
            if (found := board.pin_on(guard)) and found[0] != self.square:
                return pin(board, self.capture, guard, *found, is_new=False)
        return None

    def _defender(self, ply: int) -> Idea | None:
        """One of the victim's defenders is taken, chased or drawn away just before it falls."""
        before, board, after = self.boards[ply - 1 : ply + 2]
        victim, target = self.victim[ply - 1], ends_of(self.line.code(ply))[1]
        if self.capture != ply + 2 or victim != self.square or board.squares[target] == EMPTY:
            return None
        guards, piece = before.defenders(victim), before.placed(victim)
        if len(after.defenders(victim)) >= len(guards):
            return None
        guard, landing = ends_of(self.line.code(ply + 1))
        idea = Idea("removed defender", ply, rings=names_of(victim))
        if target in guards:
            return idea._replace(name=f"the removal of a defender of {piece}")
        if guard not in guards or after.attacks(landing, victim):
            return None
        idea = idea._replace(arrows=[names_of(guard, victim)])
        if landing == target and before.value(target):
            duties = f"both {SQUARE_NAMES[target]} and {SQUARE_NAMES[victim]}"
            cause = f"the {board.name(guard)} is overloaded, guarding {duties}"
            arrows = [names_of(guard, target), *idea.arrows]
            return idea._replace(theme="overloaded defender", cause=cause, arrows=arrows)
        if landing == target or board.attacks(target, guard):
            how = "drawn" if landing == target else "driven"
            return idea._replace(
                cause=f"the {board.name(guard)} is {how} away from defending {piece}"
            )
        return None

    def _mate_threat(self, ply: int) -> Idea | None:
        """Material goes to stop a mate: one that is threatened, or would follow a recapture."""
        board, target = self.boards[ply], ends_of(self.line.code(ply))[1]
        recaptures = (Survey(board.position.after(it)) for it in board.moves_between(None, target))
        threats = [board.passed] if board.passed and ply < self.capture else []
        for threat in (*threats, *recaptures):
            if threat.mate:
                move, mated = threat.mate
                arrows, square = [names_of(*ends_of(move))], SQUARE_NAMES[ends_of(move)[1]]
                if is_back_rank_mate(mated):
                    return Idea(
                        "back rank", ply, cause="mate looms on the back rank", arrows=arrows
                    )
                return Idea("mate threat", ply, cause=f"mate looms on {square}", arrows=arrows)
        return None


def fork(board: Survey, ply: int, forker: int, one: int, other: int) -> Idea:
    """This and the next few put into words what has been found on the board after a ply."""
    arrows = [names_of(forker, one), names_of(forker, other)]
    return Idea("fork", ply, f"a fork of {_both(board, one, other)}", arrows=arrows)


def skewer(board: Survey, ply: int, slider: int, front: int, behind: int) -> Idea:
    name = f"a skewer of {_both(board, front, behind)}"
    return Idea("skewer", ply, name, arrows=[names_of(slider, behind)], rings=names_of(front))


def discovery(board: Survey, ply: int, slider: int, hit: int) -> Idea:
    what = "check" if board.kind(hit) == KING else f"attack on the {board.name(hit)}"
    return Idea("discovered attack", ply, f"a discovered {what}", arrows=[names_of(slider, hit)])


def pin(board: Survey, ply: int, front: int, pinner: int, shielded: int, *, is_new: bool) -> Idea:
    idea = Idea("pin", ply, arrows=[names_of(pinner, shielded)], rings=names_of(front))
    if is_new:
        return idea._replace(name=f"a pin of the {board.name(front)} to the {board.name(shielded)}")
    return idea._replace(cause=f"{board.placed(front)} is pinned to the {board.name(shielded)}")


def trap(board: Survey, ply: int, victim: int) -> Idea | None:
    """None unless the piece is attacked, and is lost on every square that it can go to."""
    if board.kind(victim) in (PAWN, KING) or not board.passed or board.pin_on(victim):
        return None
    captures = board.passed.moves_between(None, victim)
    wins = [move for move in captures if board.passed.gains(move, CLEAR_GAIN)]
    if not wins or any(board.gains(it, -CLEAR_GAIN) for it in board.moves_between(victim, None)):
        return None
    cause, arrows = f"{board.placed(victim)} is trapped", [names_of(*ends_of(wins[0]))]
    return Idea("trapped piece", ply, cause=cause, arrows=arrows, rings=names_of(victim))


def hanging(board: Survey, ply: int, taker: int, victim: int) -> Idea:
    """`board` is the one before the capture."""
    cause = f"{board.placed(victim)} has too few defenders"
    if not board.defenders(victim):
        cause = f"the {board.name(victim)} hangs on {SQUARE_NAMES[victim]}"
    elif board.value(taker) < board.value(victim):
        cause = f"{board.placed(victim)} hangs to a {board.name(taker)}"
    return Idea("hanging piece", ply, cause=cause, rings=names_of(victim))


def _both(board: Survey, one: int, other: int) -> str:
    first, second = board.name(one), board.name(other)
    return f"two {first}s" if first == second else f"the {first} and {second}"
