"""Reasons for an error in chess that claim no material."""

from collections.abc import Callable, Iterator, Sequence

from movegen.games.chess.board import CASTLING
from uci_engine.coach.coaching import Reason, Words, worded
from uci_engine.coach.variation import Idea, Variation
from uci_engine.games.chess.positional import CENTRE_FILES, Feature, change_along
from uci_engine.games.chess.survey import ends_of
from uci_engine.games.chess.threats import king_hunt, loose_capture, pinning, sharp_threat, tempo

_CASTLING_PLIES = 5
"""To castle within so many is not to put it off."""
_GRAVE_LOSS = 0.2
"""Of expected score. A small change, though it is there, would not account for so much."""
_MAJOR_PLIES, _MINOR_PLIES = 6, 4
"""By when a change must come to be the plain result of a move."""


def lessons(
    played: Variation,
    best: Variation,
    loss: float,
    major: Sequence[Feature],
    minor: Sequence[Feature],
) -> Iterator[Reason | None]:
    """The weightiest first."""
    yield threat(sharp_threat, played, best)
    yield threat(loose_capture, played, best)
    yield threat(sharp_threat, played, best, 2)
    yield change(major, played, best)
    yield _castling(played, best)
    yield threat(loose_capture, played, best, 2)
    yield threat(king_hunt, played, best)
    yield threat(pinning, played, best)
    if loss < _GRAVE_LOSS:
        yield threat(tempo, played, best)
    enough = [it for it in minor if it.may_be_grave or loss < _GRAVE_LOSS]
    yield change(enough, played, best, _MINOR_PLIES)
    yield threat(pinning, played, best, 2)


def threat(
    find: Callable[[Variation, int], Idea | None],
    played: Variation,
    best: Variation,
    delay: int = 0,
) -> Reason | None:
    """In the reply or the best move, or so many plies later; unless the other line has it too."""
    for line, other, ply in ((played, best, 2 + delay), (best, played, 1 + delay)):
        if ply > len(line) or not (idea := find(line, ply)):
            continue
        target = ends_of(line.code(ply))[1]
        alike = range(2 - ply % 2, min(len(other), ply + 2) + 1, 2)
        if any(ends_of(other.code(at))[1] == target and find(other, at) for at in alike):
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


def change(
    features: Sequence[Feature], played: Variation, best: Variation, plies: int = _MAJOR_PLIES
) -> Reason | None:
    mover = played.positions[0].mover
    harm = change_along(features, played, best, mover, plies)
    chance = change_along(features, best, played, 1 - mover, plies)
    if harm and not (chance and chance.idea.ply + 1 < harm.idea.ply):
        idea, shown = harm.idea, harm.idea.highlights("threat")
        after = (" after ", played.quote(2, idea.ply, shown)) if idea.ply > 1 else ()
        drawn = shown if idea.ply == 1 else played.drawn(idea, False)
        return worded("does lasting harm", harm.words, *after, idea=idea, highlights=drawn)
    if chance:
        idea, shown = chance.idea, chance.idea.highlights("chance")
        after = (" after ", best.quote(2, idea.ply, shown)) if idea.ply > 1 else ()
        words: list[Words] = ["misses ", best.quote(1, 1, () if after else shown)]
        words += [f", which {chance.words}", *after]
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
    if ends_of(best.code(1))[0] & 7 not in CENTRE_FILES:  # As it may be in Chess960.
        return None
    words = "misses ", best.quote(1, 1), ", and leaves the king in the centre"
    return worded("puts off castling", *words, themes=("castling",), missed=True)
