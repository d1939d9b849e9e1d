"""A whole game, from the reviews of its moves."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from movegen.position import Position
from uci_engine.catalogue.registry import Game
from uci_engine.coach.annotation import without_review
from uci_engine.coach.coaching import coaching_of, counted
from uci_engine.coach.grades import accuracy_of
from uci_engine.coach.results import GRADES, PHASES, Accuracies, GameReview, GradeName, MoveReview
from uci_engine.coach.steps import Step, steps_of
from uci_engine.formats.record import Move, Record, line_of

_TURNING_POINTS = 4


def summarise(
    game: Game,
    start: Position,
    reviews: Sequence[MoveReview],
    tags: Mapping[str, str] | None = None,
    steps: Sequence[Step] = (),
) -> GameReview:
    """Searches nothing, so it can be used again whenever a move is added.

    `steps` are needed only if the game has null moves.
    """
    coaching, tags, moves = coaching_of(game), dict(tags or {}), list[MoveReview]()
    steps = steps or steps_of(coaching.notation, start, line_of(it.move for it in reviews))
    ends = [step.position.play(step.move) for step in steps[-1:]]
    for index, (review, step) in enumerate(zip(reviews, steps, strict=True)):
        phase = review.phase or PHASES[len(PHASES) * index // len(reviews)]
        moves.append(replace(review, number=step.number, phase=phase))
    played = {phase: [move for move in moves if move.phase == phase] for phase in PHASES}
    return GameReview(
        game=game.rules.spec,
        start=str(start),
        tags=tags,
        opening=coaching.opening([step.position for step in steps] + (ends or [start]), tags),
        accuracy=_accuracies(moves),
        phases={phase: _accuracies(some) for phase, some in played.items() if some},
        counts=(_counts(moves, 0), _counts(moves, 1)),
        turning_points=_turning_points(moves),
        moves=tuple(moves),
    )


def left_out_of(record: Record, unread: str) -> list[str]:
    """The better lines of an earlier review are ours, and nobody expects them to be graded."""
    sentences = [f"The rest of the game was not reviewed: {unread}."] * bool(unread)
    if count := _variations(without_review(record).moves):
        sentences.append(f"Only the main line was reviewed, not its {counted(count, 'variation')}.")
    return sentences


def _variations(line: Sequence[Move]) -> int:
    return sum(1 + _variations(variation) for move in line for variation in move.variations)


def _accuracies(moves: Sequence[MoveReview]) -> Accuracies:
    first, second = (accuracy_of(move for move in moves if move.mover == side) for side in (0, 1))
    return first, second


def _counts(moves: Iterable[MoveReview], side: int) -> dict[GradeName, int]:
    grades = [move.grade for move in moves if move.mover == side]
    return {grade: grades.count(grade) for grade in GRADES}


def _turning_points(moves: Sequence[MoveReview]) -> tuple[int, ...]:
    """The costliest mistakes; in a game without any, its worst inaccuracy."""
    errors = [index for index, move in enumerate(moves) if move.is_error]
    errors.sort(key=lambda index: -moves[index].loss)
    grave = [index for index in errors if moves[index].grade != "inaccuracy"]
    return tuple(sorted(grave[:_TURNING_POINTS] or errors[:1]))
