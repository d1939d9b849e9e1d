"""Scores and lines of play as people read them, whichever engine or coach they come from."""

from eval.scales import ReportedScore
from movegen.position import Position
from search.report import Report
from uci_engine.catalogue.registry import Game
from uci_engine.coach import MoveReview
from uci_engine.coach.coaching import Coaching, coaching_of
from uci_engine.table.snapshot import Line, Mark, Outlook

_MOVES_SHOWN = 12


def line_of(game: Game, position: Position, info: Report[ReportedScore]) -> Line:
    """An outside engine's moves may be nonsense, and its score may be missing."""
    coaching = coaching_of(game)
    texts = coaching.notation.spell(position, info.pv[:_MOVES_SHOWN])
    moves = info.pv[: len(texts)]
    share = None
    if info.mate is not None:
        share = float(info.mate > 0)
    elif info.score is not None:
        share = coaching.expected_score(game.knowledge.from_reported(position, info.score))
    if share is not None and position.mover:
        share = 1 - share
    labels = (_label(coaching, info.score, info.mate, side) for side in (position.mover, 0))
    return Line(tuple(moves), tuple(texts), info.depth, info.nps, share, *labels)


def mark_of(review: MoveReview) -> Mark:
    return Mark(review.grade, review.mark, review.text, review.best, review.proved)


def no_mark(cause: str) -> Mark:
    return Mark("", "", f"The coach has no answer: {cause}", "", False)


def outlook_of(coaching: Coaching, review: MoveReview) -> Outlook:
    if review.score is None and review.mate is None and not coaching.game.rules.is_solitaire:
        return outlook_at_end({1.0: 0, 0.0: 1}.get(round(review.outlook, 1)))
    return Outlook(review.outlook, _label(coaching, review.score, review.mate, review.mover))


def outlook_at_end(winner: int | None) -> Outlook:
    return {0: Outlook(1, "1-0"), 1: Outlook(0, "0-1"), None: Outlook(0.5, "½-½")}[winner]


def _label(coaching: Coaching, score: ReportedScore | None, mate: int | None, negated: int) -> str:
    sign = -1 if negated else 1
    if score is None and mate is None:
        return ""
    return coaching.score_text(ReportedScore(sign * (score or 0)), mate and sign * mate)
