"""Puzzles from a person's own games. One that is failed comes back, at longer and longer
intervals, until it has been solved at each."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import lru_cache

import msgspec

from movegen.errors import InputError
from movegen.position import Position
from uci_engine.catalogue.registry import load_game
from uci_engine.coach import Puzzle
from uci_engine.formats.names import name_key
from uci_engine.library.library import Library
from uci_engine.library.listing import Entry
from uci_engine.library.scoresheet import START
from uci_engine.library.settings import SettingsStore
from uci_engine.system.workers import Job, Workers
from uci_engine.table.adviser import borrow_reviewer
from uci_engine.table.state import State, side_named

_DAY = 24 * 3600
INTERVALS = (600, _DAY, 3 * _DAY, 7 * _DAY)
"""Seconds until a puzzle comes back: after a failure, and after each success that follows it."""

_KEY = "puzzles 1"
"""The number is the version of the deck's format."""
_LATEST_GAMES = 200
_MOST_CARDS = 500
_SLICE_TIME = 0.5


class Card(msgspec.Struct):
    id: int
    puzzle: Puzzle
    game: int
    """The game in the library that it comes from, and `node` the move that was played there."""
    node: int
    played: str
    """That move, as people write it."""
    due: float | None = 0.0
    """None once it has been learned."""
    stage: int | None = None
    """Its place in `INTERVALS`; None if it has never been failed."""


class Deck(msgspec.Struct):
    cards: list[Card] = []
    searched: dict[int, int] = {}
    """How many plies of each game have been looked at."""
    name: str = ""
    """The `name_key` of the person for whose mistakes they were."""


class Answer(msgspec.Struct, frozen=True):
    right: bool
    moves: tuple[str, ...] = ()
    """A right move, and the replies to it."""
    solved: bool = False


class Practice:
    """Any thread may use it."""

    def __init__(self, library: Library, settings_store: SettingsStore, workers: Workers) -> None:
        self._library, self._settings_store, self._workers = library, settings_store, workers

    def cards(self) -> list[Card]:
        """Those of a deleted game, or of somebody else's side, wait unseen."""
        return [card for card in self._deck().cards if self._is_wanted(card)]

    def take_in(self, other: "Practice", numbers: dict[int, int]) -> None:
        """`numbers` are those that the other library's games have in this one."""
        if cards := [card for card in other._deck().cards if card.game in numbers]:
            with self._changing() as deck:
                for card in cards:
                    self._add(deck, msgspec.structs.replace(card, game=numbers[card.game]))

    def due(self) -> list[Card]:
        """Those that have come back, and then the new ones."""
        now = time.time()
        due = [card for card in self.cards() if card.due is not None and card.due <= now]
        return sorted(due, key=lambda card: card.stage is None)

    def card(self, id: int) -> Card:
        if not self._is_wanted(card := _find(self._deck(), id)):
            raise InputError(f"puzzle {id} is from a game that has been deleted, or is not yours")
        return card

    def unsearched(self) -> list[Entry]:
        """The latest games that may still hold a puzzle. None is taken from a game in progress."""
        searched = self._deck().searched
        return [entry for entry in self._latest() if searched.get(entry.id, 0) < entry.plies]

    def search(self, entry: Entry) -> Future[None]:
        """Look at the next few moves of a game. Nothing goes on unless this is called again."""
        future = Future[None]()

        def work(job: Job) -> None:
            if future.set_running_or_notify_cancel():
                try:
                    self._search(entry, job)
                    future.set_result(None)
                except Exception as error:  # Whoever waits must hear of it.
                    future.set_exception(error)

        self._workers.submit("grades", work)
        return future

    def position(self, id: int, played: int = 0) -> Position:
        """After so many moves of the solution."""
        puzzle = self.card(id).puzzle
        if not 0 <= played <= len(puzzle.solution):
            raise InputError("There is no such move in this puzzle.")
        start = load_game(puzzle.game, files=False).position(puzzle.position)
        return start.play(*puzzle.solution[:played])

    def answer(self, id: int, played: int, move: str | None) -> Answer:
        """Try a move after so many of the solution. With none, give up and be shown it."""
        position, rest = self.position(id, played), self.card(id).puzzle.solution[played:]
        if not rest:
            raise InputError("This puzzle is over.")
        if move is None:
            self._record(id, solved=False)
        move = position.move_text(position.parse_move(move or rest[0]))
        result = position.play(move).result
        if result and result.winner == position.mover:
            rest = (move,)
        if move != rest[0]:
            self._record(id, solved=False)
            return Answer(False)
        moves = _turn(position, rest)
        if solved := len(moves) == len(rest):
            self._record(id, solved=True)
        return Answer(True, moves, solved)

    def _record(self, id: int, *, solved: bool) -> None:
        with self._changing() as deck:
            card, now = _find(deck, id), time.time()
            if not solved:
                card.stage, card.due = 0, now + INTERVALS[0]
            # To solve it before it is due, as when finishing after a wrong move, earns nothing.
            elif card.due is not None and card.due <= now:
                if card.stage is None or card.stage + 1 == len(INTERVALS):
                    card.due = None
                else:
                    card.stage += 1
                    card.due = now + INTERVALS[card.stage]

    def _search(self, entry: Entry, job: Job) -> None:
        ply, found = self._deck().searched.get(entry.id, 0), list[Card]()
        try:
            state = State(self._library.sheet(entry.id))
        except InputError:  # It has been deleted, or is of a game that is no longer installed.
            ply = entry.plies
        else:
            sides, line = self._own_sides(state), state.sheet.onward(START)
            deadline = time.monotonic() + _SLICE_TIME
            while ply < len(line) and not found and time.monotonic() < deadline:
                if state.places[line[ply]].mover in sides:
                    found += self._cards_at(state, entry.id, line[ply], job)
                ply += 1
        with self._changing() as deck:
            latest = {each.id for each in self._latest()}
            deck.searched = {id: n for id, n in deck.searched.items() if id in latest}
            deck.searched[entry.id] = ply
            for card in found:
                self._add(deck, card)

    def _cards_at(self, state: State, id: int, node: int, job: Job) -> list[Card]:
        made = state.sheet.nodes[node]
        position = state.position(made.parent)
        goes_on = bool(state.sheet.onward(node))
        # A record may go on past a draw that nobody claimed, where there is no puzzle to set.
        with borrow_reviewer(self._workers, state.game) as reviewer, suppress(InputError):
            review = made.review or reviewer.review_move(
                position, made.move, job.cancelled, goes_on=goes_on
            )
            if puzzle := reviewer.puzzle(position, review, job.cancelled):
                return [Card(0, puzzle, id, node, state.places[node].text)]
        return []

    def _own_sides(self, state: State) -> list[int]:
        """In an imported game, the side that bears the person's name, or else both."""
        own = state.own_side(self._settings_store.settings.name)
        return state.people if own is None else [own]

    def _is_wanted(self, card: Card) -> bool:
        try:
            entry, mover = (
                self._library.entry(card.game),
                _mover(card.puzzle.game, card.puzzle.position),
            )
        except InputError:
            return False
        name = self._settings_store.settings.name
        return entry.source != "imported" or side_named(name, entry.players) in (None, mover)

    def _add(self, deck: Deck, card: Card) -> None:
        """A full deck drops its oldest card, a learned one if there is any."""
        place = card.puzzle.game, card.puzzle.position
        twins = (it for it in deck.cards if (it.puzzle.game, it.puzzle.position) == place)
        if any(twin.game == card.game or self._is_wanted(twin) for twin in twins):
            return
        card.id = max((each.id for each in deck.cards), default=0) + 1
        if len(deck.cards) >= _MOST_CARDS:
            deck.cards.remove(min(deck.cards, key=lambda each: each.due is not None))
        deck.cards.append(card)

    def _latest(self) -> list[Entry]:
        entries = self._library.page(in_progress=False, limit=_LATEST_GAMES).entries
        return [entry for entry in entries if entry.source in ("played", "imported")]

    def _deck(self) -> Deck:
        deck = self._library.recall(_KEY, Deck, Deck())
        if deck.name != (name := name_key(self._settings_store.settings.name)):
            deck.name, deck.searched = name, {}
        return deck

    @contextmanager
    def _changing(self) -> Iterator[Deck]:
        with self._library.transaction():
            deck = self._deck()
            yield deck
            self._library.remember(_KEY, deck)


def _find(deck: Deck, id: int) -> Card:
    for card in deck.cards:
        if card.id == id:
            return card
    raise InputError(f"there is no puzzle {id}")


@lru_cache(maxsize=2 * _MOST_CARDS)
def _mover(game: str, position: str) -> int:
    return load_game(game, files=False).position(position).mover


def _turn(position: Position, line: Sequence[str]) -> tuple[str, ...]:
    """The first move of the line, and all up to its player's next."""
    reached, count = position.play(line[0]), 1
    while count < len(line) and reached.mover != position.mover:
        reached, count = reached.play(line[count]), count + 1
    return tuple(line[:count])
