"""Grading moves. A grade depends only on the position, the move and the number of nodes."""

import threading
from collections.abc import Callable, Iterable, Mapping

from eval.knowledge import MAX_EVALUATION
from eval.scales import SearchScore
from movegen.contract import NOISY
from movegen.errors import InputError
from movegen.position import AnyMove, AnyPosition, Position
from search.scores import SLOWEST_MATE
from uci_engine.catalogue.registry import AnyGame, game_of
from uci_engine.coach.analyst import Analyst, Worth
from uci_engine.coach.coaching import Reason, coaching_of, counted
from uci_engine.coach.grades import LEAST_LOSS, grade_of
from uci_engine.coach.puzzles import find_puzzle
from uci_engine.coach.reasons import fault_of, merit_of, sentence
from uci_engine.coach.results import ERRORS, GameReview, GradeName, MoveReview, Phrase, Puzzle
from uci_engine.coach.steps import steps_of
from uci_engine.coach.summary import summarise
from uci_engine.engine.arguments import listed_moves
from uci_engine.formats.record import line_of

DEFAULT_NODES = 40_000
SOLVER_EFFORT = 200
"""The solver's nodes for each of the search's."""

_SOLVER_MEGABYTES = 128
_SECOND_LOOK = 4
"""Times the nodes, before a move is called a mistake or a puzzle is set."""
_SUSPECT_LOSS = 0.07
"""Less than a mistake loses, since a deeper search may find the loss to be larger."""
_KEPT_PLIES = 12


class Reviewer:
    """Grades the moves of one game. One thread at a time may use it, and it releases the GIL.

    Each method raises `Stopped` once its `stop` is set.
    """

    def __init__(
        self, game: AnyGame, nodes: int = DEFAULT_NODES, *, megabytes: int = _SOLVER_MEGABYTES
    ) -> None:
        if nodes < 1:
            raise InputError(f"a review needs at least 1 node for each move, not {nodes}")
        self.game, self.nodes = game_of(game), nodes
        self.coaching = coaching_of(self.game)
        self.analyst = Analyst(self.coaching, nodes * SOLVER_EFFORT, megabytes)

    def review_game(
        self,
        start: AnyPosition,
        moves: Iterable[AnyMove],
        tags: Mapping[str, str] | None = None,
        stop: threading.Event | None = None,
        on_move: Callable[[int, MoveReview], None] | None = None,
    ) -> GameReview:
        reviews: list[MoveReview] = []
        start, rules = self.game.position(start), self.game.rules
        texts = (
            it if isinstance(it, str) else rules.foreign_move(it) for it in listed_moves(moves)
        )
        steps = steps_of(self.coaching.notation, start, line_of(texts))
        for step in steps:
            reviews.append(self.review_move(step.position, step.move, stop, goes_on=step.goes_on))
            if on_move:
                on_move(len(reviews) - 1, reviews[-1])
        return summarise(self.game, start, reviews, tags, steps)

    def review_move(
        self,
        position: AnyPosition,
        move: AnyMove,
        stop: threading.Event | None = None,
        *,
        goes_on: bool = False,
    ) -> MoveReview:
        """`position` is the one before the move. If the game `goes_on`, no draw was claimed."""
        return self.judge(self.game.position(position), move, stop, goes_on)[0]

    def puzzle(
        self, position: AnyPosition, review: MoveReview, stop: threading.Event | None = None
    ) -> Puzzle | None:
        """What the player should have found, if one move was clearly best and was missed."""
        position = self.game.position(position)
        self.analyst.begin(position, stop)
        return find_puzzle(self.analyst, position, review, self.nodes * _SECOND_LOOK)

    def judge(
        self, position: Position, move: AnyMove, stop: threading.Event | None, goes_on: bool = False
    ) -> tuple[MoveReview, Worth, Worth]:
        """The review, with the worth of the best move and of the one played. Internal."""
        analyst, coaching = self.analyst, self.coaching
        analyst.begin(position, stop)
        move = position.move_text(position.read_move(move))
        if position.result or (goes_on and position.play(move).result):
            best, played = self._past_draw(position, move)
        else:
            compared = self._solve(position, move) or self._plan(position, move)
            best, played = compared or self._estimate(position, move)
        grade = grade_of(best, played, coaching.large_margin)
        if grade in ("best", "good", "inaccuracy") and coaching.is_book(position.play(move)):
            grade = "book"
        elif grade == "best" and self._is_only_good_move(position, played):
            grade = "great"

        if grade not in ERRORS:
            reason = merit_of(coaching, position, played, grade)
        elif position.rules.is_solitaire:
            turns = round((best.expected - played.expected) / LEAST_LOSS["inaccuracy"])
            reason = Reason(f"takes {counted(turns, 'turn')} longer", "takes longer")
        else:
            reason, best, played = self.explain(position, best, played)
        shown = played if played.score >= best.score else best
        return self._review(position, shown, played, grade, reason), best, played

    def explain(
        self, position: Position, best: Worth, played: Worth
    ) -> tuple[Reason, Worth, Worth]:
        """An error's reason, and both lines as far as it followed them. Internal."""
        best, played = (self.analyst.lengthen(position, it, self.nodes) for it in (best, played))
        return fault_of(self.analyst, position, best, played, self.nodes), best, played

    def _solve(self, position: Position, move: str) -> tuple[Worth, Worth] | None:
        best = played = self.analyst.solve(position)
        if best and best.move != move:
            played = self.analyst.solve(position, [move])
        return (best, played) if best and played else None

    def _plan(self, position: Position, move: str) -> tuple[Worth, Worth] | None:
        """A solitaire has no opponent to score against, so each wasted turn is one grade."""
        if not (plan := self.game.knowledge.plan(position)):
            return None
        is_planned = move == plan[0]
        rest = plan[1:] if is_planned else self.game.knowledge.plan(position.play(move)) or []
        wasted = max(0, 1 + len(rest) - len(plan))
        expected = max(0.0, 1 - wasted * LEAST_LOSS["inaccuracy"])
        best = Worth(line=tuple(plan), expected=1, score=SearchScore(0))
        return best, Worth(line=(move, *rest), expected=expected, score=SearchScore(-wasted))

    def _estimate(self, position: Position, move: str) -> tuple[Worth, Worth]:
        analyst = self.analyst
        for nodes in (self.nodes, self.nodes * _SECOND_LOOK):
            best = played = analyst.search(position, nodes)
            if best.move != move:
                # Scores from different depths would differ even for moves that are equally good.
                played = analyst.search(position, nodes, [move], best.depth)
            grade = grade_of(best, played, self.coaching.large_margin)
            if best.expected - played.expected < _SUSPECT_LOSS and grade not in ERRORS[1:]:
                break
        proved = analyst.confirm(position, best, self.nodes)
        if proved.move == move and (proved.solution or played is best):
            return proved, proved
        return proved, analyst.confirm(position, played, self.nodes, [move])

    def _past_draw(self, position: Position, move: str) -> tuple[Worth, Worth]:
        """Where a draw was there to be claimed, and was not. The search takes every move that keeps
        the claim for a draw, so each that it proposes is checked until one stands."""
        search, others = self.analyst.search, position.moves
        best = played = self._if_declined(position, search(position, self.nodes, [move]))
        others.remove(move)
        while others and (found := search(position, self.nodes, others)).score > best.score:
            others.remove(found.move)
            best = max(best, self._if_declined(position, found), key=lambda worth: worth.score)
        return best, played

    def _if_declined(self, position: Position, worth: Worth) -> Worth:
        """The opponent takes a draw only if it has nothing better."""
        after = position.play(worth.move)
        if not (after.result and after.codes) or after.mover == position.mover:
            return worth
        reply = self.analyst.search(after, self.nodes)
        if reply.score <= 0:
            return worth
        score = SearchScore((reply.score > SLOWEST_MATE) - reply.score)
        line, mate = (worth.move, *reply.line), self.coaching.mate(score)
        return Worth(line=line, expected=1 - reply.expected, score=score, mate=mate)

    def _is_only_good_move(self, position: Position, played: Worth) -> bool:
        """Whether any other would be a blunder. A plain capture or escape earns no praise."""
        analyst, bar = self.analyst, played.expected - LEAST_LOSS["blunder"]
        others = [move for move in position.moves if move != played.move]
        if not others or bar < 0 or position.rules.is_solitaire:
            return False
        is_forcing = position.state.threatened or position.parse_move(played.move) & NOISY
        if is_forcing and analyst.search(position, self.nodes, depth=1).move == played.move:
            return False
        if played.solution and (second := analyst.solve(position, others)):
            return second.expected <= bar
        return all(
            analyst.search(position, max(1, nodes), others).expected <= bar
            for nodes in (self.nodes // _SECOND_LOOK, self.nodes * _SECOND_LOOK // 2)
        )

    def _review(
        self, position: Position, best: Worth, played: Worth, grade: GradeName, reason: Reason
    ) -> MoveReview:
        move_text, best_text = (self.coaching.spell(position, [it.move]) for it in (played, best))
        proved = bool(best.solution and played.solution)
        is_known = played.solution or abs(played.score) > MAX_EVALUATION
        score = self.coaching.game.knowledge.reported(position, played.score)
        verdict = sentence(move_text, grade, reason, Phrase(best_text, (best.move,)), proved)
        kept = max(_KEPT_PLIES, *(len(phrase.moves) for phrase in verdict))
        return MoveReview(
            move=played.move,
            best=best.move,
            before=round(max(best.expected, played.expected), 3),
            after=round(played.expected, 3),
            grade=grade,
            reason=reason.text,
            kind=reason.kind,
            themes=reason.themes,
            missed=reason.missed,
            material=reason.material,
            highlights=reason.highlights,
            proved=proved,
            mover=position.mover,
            phase=self.coaching.phase(position),
            move_text=move_text,
            best_text=best_text,
            line=best.line[:kept],
            refutation=played.line[1:kept],
            score=None if is_known or position.rules.is_solitaire else score,
            mate=played.mate,
            text="".join(phrase.text for phrase in verdict),
            phrases=verdict if grade in ERRORS else (),
        )
