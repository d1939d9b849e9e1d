"""A person's puzzles as the library keeps them."""

from functools import lru_cache

import msgspec

from uci_engine.catalogue.registry import load_game
from uci_engine.coach import Puzzle
from uci_engine.coach.coaching import coaching_of
from uci_engine.coach.puzzles import themes_of
from uci_engine.library.library import Library
from uci_engine.study.schedule import DAY, Memory, after_answer

MOST_CARDS = 500

# The numbers are the versions of the deck's format.
_KEY, _KEY_1 = "puzzles 2", "puzzles 1"
_INTERVALS_1 = 600, DAY, 3 * DAY, 7 * DAY
"""Seconds that version 1 waited after a failure, and after each success that followed it."""


class Card(msgspec.Struct):
    id: int
    puzzle: Puzzle
    game: int
    """The game in the library that it comes from, and `node` the move that was played there."""
    node: int
    played: str
    """That move, as people write it."""
    memory: Memory | None = None
    """None if it has never been failed."""
    is_learned: bool = False

    @property
    def due(self) -> float | None:
        """None once it has been learned."""
        return None if self.is_learned else self.memory.due if self.memory else 0.0

    @property
    def themes(self) -> tuple[str, ...]:
        """Earlier releases stored none, so then they are read from the solution."""
        return self.puzzle.themes or _themes_shown(self.puzzle)


class Deck(msgspec.Struct):
    cards: list[Card] = []
    searched: dict[int, int] = {}
    """How many plies of each game have been looked at."""
    name: str = ""
    """The `name_key` of the person for whose mistakes they were."""


class _Progress1(msgspec.Struct):
    due: float | None
    stage: int | None
    """A place in `_INTERVALS_1`."""


class _Deck1(msgspec.Struct):
    cards: list[_Progress1] = []


def load_deck(library: Library) -> Deck:
    if deck := library.recall(_KEY, Deck, None):
        return deck
    deck = library.recall(_KEY_1, Deck, Deck())
    for card, old in zip(deck.cards, library.recall(_KEY_1, _Deck1, _Deck1()).cards, strict=False):
        card.is_learned = old.due is None
        if old.due is not None and old.stage is not None:
            card.memory = _replayed(old.due, old.stage)
    return deck


def save_deck(library: Library, deck: Deck) -> None:
    library.remember(_KEY, deck)
    library.forget(_KEY_1)


@lru_cache(maxsize=MOST_CARDS)
def _themes_shown(puzzle: Puzzle) -> tuple[str, ...]:
    game = load_game(puzzle.game, files=False)
    return themes_of(coaching_of(game), game.position(puzzle.position), puzzle.solution)


def _replayed(due: float, stage: int) -> Memory:
    """The stage tells a card's answers since it was last failed. FSRS is given them at the times
    that they were due, and the card keeps its date."""
    moment = due - sum(_INTERVALS_1[: stage + 1])
    memory = after_answer(None, moment, right=False)
    for interval in _INTERVALS_1[:stage]:
        moment += interval
        memory = after_answer(msgspec.structs.replace(memory, due=moment), moment, right=True)
    return msgspec.structs.replace(memory, due=due)
