"""When a puzzle, or a move of a repertoire, comes back. FSRS decides, with its usual weights."""

from datetime import UTC, datetime, timedelta

import fsrs
import msgspec

DAY = 24 * 3600

_RETRY = (timedelta(minutes=10),)
_SCHEDULER = fsrs.Scheduler(learning_steps=_RETRY, relearning_steps=_RETRY)


class Memory(msgspec.Struct, frozen=True):
    """How well one thing is known. Times are in seconds since 1970."""

    due: float
    reviewed: float
    stability: float
    """The days after which the chance of recalling it has fallen to 90%."""
    difficulty: float
    state: int
    """One of `fsrs.State`."""

    @property
    def is_failed(self) -> bool:
        """Whether the latest answer was wrong."""
        return self.state != fsrs.State.Review


def after_answer(memory: Memory | None, now: float, *, right: bool) -> Memory:
    """A right answer before its time earns nothing, and a second wrong try costs nothing more."""
    if memory and now < memory.due and (right or memory.is_failed):
        return memory
    rating = fsrs.Rating.Good if right else fsrs.Rating.Again
    card, _ = _SCHEDULER.review_card(_card(memory), rating, _moment(now))
    assert card.stability and card.difficulty
    return Memory(card.due.timestamp(), now, card.stability, card.difficulty, int(card.state))


def _card(memory: Memory | None) -> fsrs.Card:
    if not memory:
        return fsrs.Card(card_id=0)
    return fsrs.Card(
        card_id=0,
        state=fsrs.State(memory.state),
        step=0 if memory.is_failed else None,
        stability=memory.stability,
        difficulty=memory.difficulty,
        due=_moment(memory.due),
        last_review=_moment(memory.reviewed),
    )


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
