"""Reasons for an error in standard chess that claim no material."""

from collections.abc import Callable, Iterator, Sequence

from movegen.games.chess.board import CASTLING
from uci_engine.coach.coaching import Reason, Words, worded
from uci_engine.coach.variation import Idea, Variation
from uci_engine.games.chess.positional import MAJOR, MINOR, Feature, change_along
from uci_engine.games.chess.threats import loose_capture, mild_threat, pinning, sharp_threat

_CASTLING_PLIES = 5
"""To castle within so many is not to put it off."""
_GRAVE_LOSS = 0.2
"""Of expected score. A small change, though it is there, would not account for so much."""


def lessons(played: Variation, best: Variation, loss: float) -> Iterator[Reason | None]:
    """The weightiest first."""
    yield _threat(sharp_threat, played, best, 0)
    yield _threat(loose_capture, played, best, 0)
    yield _threat(sharp_threat, played, best, 2)
    yield _change(MAJOR, played, best)
    yield _castling(played, best)
    yield _threat(loose_capture, played, best, 2)
    yield _threat(mild_threat, played, best, 0)
    if loss < _GRAVE_LOSS:
        yield _change(MINOR, played, best)
    yield _threat(pinning, played, best, 2)


def _threat(
    find: Callable[[Variation, int], Idea | None], played: Variation, best: Variation, delay: int
) -> Reason | None:
    """In the reply or the best move; or so many plies later."""
    for line, other, ply in ((played, best, 2 + delay), (best, played, 1 + delay)):
        if ply > len(line) or not (idea := find(line, ply)):
            continue
        alike = (at for at in range(2 - ply % 2, min(len(other), ply + 2) + 1, 2))
        if any(other.moves[at - 1] == line.moves[ply - 1] and find(other, at) for at in alike):
            continue
        missed = line is best
        drawn = line.drawn(idea, missed)
        if not missed:
            reply = "allows ", line.quote(2, ply, idea.highlights("threat")), idea.remark
            return worded("allows a strong reply", *reply, idea=idea, highlights=drawn)
        shown = idea.highlights("chance")
        words: list[Words] = ["misses ", line.quote(1, 1, () if delay else shown)]
        if delay:
            words += [", and then ", line.quote(2, ply, shown)]
        words.append(idea.remark)
        return worded("misses a strong move", *words, idea=idea, missed=True, highlights=drawn)
    return None


def _change(features: Sequence[Feature], played: Variation, best: Variation) -> Reason | None:
    mover = played.positions[0].mover
    harm = change_along(features, played, best, mover)
    chance = change_along(features, best, played, 1 - mover)
    if harm and not (chance and chance.idea.ply + 1 < harm.idea.ply):
        idea, shown = harm.idea, harm.idea.highlights("threat")
        after = (" after ", played.quote(2, idea.ply, shown)) if idea.ply > 1 else ()
        drawn = shown if idea.ply == 1 else played.drawn(idea, False)
        return worded("does lasting harm", harm.words, *after, idea=idea, highlights=drawn)
    if chance:
        idea, shown = chance.idea, chance.idea.highlights("chance")
        after = (" after ", best.quote(2, idea.ply, shown)) if idea.ply > 1 else ()
        words = (
            "misses ",
            best.quote(1, 1, () if after else shown),
            f", which {chance.words}",
            *after,
        )
        return worded(
            "misses a lasting gain",
            *words,
            idea=idea,
            missed=True,
            highlights=best.drawn(idea, True),
        )
    return None


def _castling(played: Variation, best: Variation) -> Reason | None:
    plies = range(1, min(len(played), _CASTLING_PLIES) + 1, 2)
    if not best.code(1) & CASTLING or any(played.code(ply) & CASTLING for ply in plies):
        return None
    words = "misses ", best.quote(1, 1), ", and leaves the king in the centre"
    return worded("puts off castling", *words, themes=("castling",), missed=True)
