"""A review written into a game's record, and puzzles as records of their own."""

from msgspec.structs import replace

from uci_engine import __version__
from uci_engine.coach.batch import ReviewedGame
from uci_engine.coach.coaching import Coaching, coaching_of
from uci_engine.coach.results import GameReview, GradeName, MoveReview
from uci_engine.formats.record import Move, Record, line_of
from uci_engine.registry import load_game

_NAGS: dict[GradeName, int] = {"great": 1, "mistake": 2, "blunder": 4, "inaccuracy": 6}
_JUDGING_NAGS = range(1, 7)
_BETTER_PLIES = 8
_ORIGIN_TAGS = ("Site", "Date", "White", "Black")


def annotated(record: Record, review: GameReview) -> Record:
    """A copy that keeps all that the record had. Annotating it again adds nothing."""
    added = {"Opening": review.opening, "Annotator": f"Zermelo {__version__}"}
    tags = record.tags | {tag: it for tag, it in added.items() if it and tag not in record.tags}
    coaching = coaching_of(load_game(record.game))
    moves = [_annotated(coaching, *pair) for pair in zip(record.moves, review.moves, strict=True)]
    return replace(record, tags=tags, moves=moves)


def puzzle_records(game: ReviewedGame) -> list[Record]:
    """Each starts at its position, with the goal as a comment and the solution as its moves."""
    records = []
    for index, puzzle in game.puzzles.items():
        missed, moves = game.review.moves[index], line_of(puzzle.solution)
        moves[0].comment = f"The game went {missed.label} {missed.move_text}{missed.mark}"
        tags = {"Event": f"Puzzle from {game.title}, move {missed.number}"}
        tags |= {tag: it for tag, it in game.record.tags.items() if tag in _ORIGIN_TAGS}
        records.append(Record(puzzle.game, puzzle.position, moves, None, tags, puzzle.goal))
    return records


def _annotated(coaching: Coaching, move: Move, review: MoveReview) -> Move:
    nag = _NAGS.get(review.grade)
    is_judged = any(other in _JUDGING_NAGS for other in move.nags)
    evaluation = "" if "[%eval" in move.comment else _evaluation(coaching, review)
    verdict = review.text if nag and review.text not in move.comment else ""
    is_shown = any(line[0].move == review.best for line in move.variations if line)
    better = [line_of(review.line[:_BETTER_PLIES])] if review.is_error and not is_shown else []
    return replace(
        move,
        nags=[nag, *move.nags] if nag and not is_judged else move.nags,
        comment=" ".join(filter(None, (evaluation, move.comment, verdict))),
        variations=[*move.variations, *better],
    )


def _evaluation(coaching: Coaching, review: MoveReview) -> str:
    """From player 1's side, in the position after the move."""
    sign = -1 if review.mover else 1
    if review.mate:
        is_over = review.mate == 1 or review.reason == "loses at once"
        return "" if is_over else f"[%eval #{sign * (review.mate - (review.mate > 0))}]"
    if review.score is not None:
        return f"[%eval {coaching.score_text(sign * review.score).removeprefix('+')}]"
    return "[%eval 0.00]" if review.after == 0.5 else ""
