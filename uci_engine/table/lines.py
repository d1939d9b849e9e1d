"""Scores and lines of play as people read them, whichever engine or coach they come from."""

import re
from collections.abc import Iterable

from eval.scales import ReportedScore
from movegen.errors import MoveError
from movegen.position import Position
from search.report import Report
from uci_engine.catalogue.registry import Game
from uci_engine.coach import MoveReview
from uci_engine.coach.coaching import Coaching, coaching_of
from uci_engine.coach.results import Phrase
from uci_engine.formats.notation import Notation
from uci_engine.table.snapshot import Line, Mark, Outlook


def line_of(
    game: Game, position: Position, info: Report[ReportedScore], number: int | None = None
) -> Line:
    """An outside engine's moves may be nonsense, and its score may be missing. `number` is that of
    the line's first move, if the position does not tell it."""
    coaching = coaching_of(game)
    texts, numbered = spelled(coaching.notation, position, info.pv, number)
    share = None
    if info.mate is not None:
        share = float(info.mate > 0)
    elif info.score is not None:
        share = coaching.expected_score(game.knowledge.from_reported(position, info.score))
    if share is not None and position.mover:
        share = 1 - share
    labels = (_label(coaching, info.score, info.mate, side) for side in (position.mover, 0))
    label, own_label = labels
    moves = info.pv[: len(texts)]
    return Line(moves, texts, numbered, info.depth, info.nps, share, label, own_label)


def spelled(
    notation: Notation, position: Position, moves: Iterable[str], number: int | None = None
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A line as far as it is legal: each move as people write it, and again with its number."""
    board, texts, numbered, last = notation.board(position), [], [], None
    number = board.number if number is None else number
    for move in moves:
        try:
            side, _, text = board.play(move)
        except MoveError:
            break
        is_new_turn = last is not None and (side < last or position.rules.is_solitaire)
        number += is_new_turn
        texts.append(text)
        label = f"{number}{'…' if side else '.'} " * (is_new_turn or last is None)
        numbered.append(label + text)
        last = side
    return tuple(texts), tuple(numbered)


def mark_of(review: MoveReview) -> Mark:
    riddle = _riddle(review) if review.is_error else ()
    return Mark(review.grade, review.mark, review.text, review.best, review.proved, riddle)


def _names_best(review: MoveReview) -> bool:
    """Whether the reason does. A review that was stored without phrases does not say."""
    if review.phrases:
        return review.missed
    return review.best_text in re.split(r"[\s,]+", review.reason)


def reason_of(review: MoveReview) -> tuple[Phrase, ...]:
    """Nothing, if it would give the better move away."""
    if not review.reason or (review.is_error and _names_best(review)):
        return ()
    if (start := review.text.find(review.reason)) < 0:
        return (Phrase(review.reason),)
    return _part_of_verdict(review, start, start + len(review.reason))


def _riddle(review: MoveReview) -> tuple[Phrase, ...]:
    if _names_best(review) or not review.reason:
        return (Phrase(re.split(r": it |\. ", review.text)[0] + "."),)
    end = review.text.find(review.reason) + len(review.reason)
    return (*_part_of_verdict(review, 0, end), Phrase("."))


def _part_of_verdict(review: MoveReview, start: int, end: int) -> tuple[Phrase, ...]:
    phrases, place = [], 0
    for phrase in review.phrases or (Phrase(review.text),):
        if text := phrase.text[max(0, start - place) : max(0, end - place)]:
            phrases.append(phrase if text == phrase.text else Phrase(text))
        place += len(phrase.text)
    return tuple(phrases)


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
