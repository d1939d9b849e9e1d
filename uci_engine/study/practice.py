"""Puzzles from a person's own games. One that is solved at first sight is learned. One that is
failed comes back, at longer and longer intervals."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import lru_cache, partial

import msgspec

from movegen.errors import InputError
from movegen.position import Position
from uci_engine.catalogue.registry import load_game
from uci_engine.formats.names import name_key
from uci_engine.library.library import Library
from uci_engine.library.listing import Entry
from uci_engine.library.scoresheet import START
from uci_engine.library.settings import SettingsStore
from uci_engine.study.background import SLICE_TIME, submit
from uci_engine.study.deck import MOST_CARDS, Card, Deck, load_deck, save_deck
from uci_engine.study.schedule import DAY, after_answer
from uci_engine.system.workers import Job, Workers
from uci_engine.table.adviser import borrow_reviewer
from uci_engine.table.state import State, side_named

_LATEST_GAMES = 200
_LONGEST_INTERVAL = 60 * DAY
"""A puzzle that could wait for longer has been learned."""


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

    def due(self, theme: str = "") -> list[Card]:
        """Those that have come back, and then the new ones; of any theme by default."""
        now = time.time()
        due = [card for card in self.cards() if card.due is not None and card.due <= now]
        wanted = (card for card in due if not theme or theme in card.themes)
        return sorted(wanted, key=lambda card: card.memory is None)

    def themes(self, but: int | None = None) -> list[tuple[str, int]]:
        """How many that are due have each. The one being solved is left out, as it is a hint."""
        others = (card for card in self.due() if card.id != but)
        return Counter(theme for card in others for theme in card.themes).most_common()

    def card(self, id: int) -> Card:
        if not self._is_wanted(card := _find(self._deck(), id)):
            raise InputError(f"puzzle {id} is from a game that has been deleted, or is not yours")
        return card

    def unsearched(self) -> list[Entry]:
        """The latest games that may still hold a puzzle. None is taken from a game in progress."""
        searched = self._deck().searched
        return [entry for entry in self._latest() if searched.get(entry.id, 0) < entry.plies]

    def next_to_search(self, theme: str = "", stock: int = 1) -> Entry | None:
        """None once so many puzzles are due, or no game is left."""
        return next(iter(self.unsearched()), None) if len(self.due(theme)) < stock else None

    def search(self, entry: Entry) -> Future[None]:
        """Look at the next few moves of a game. Nothing goes on unless this is called again."""
        return submit(self._workers, partial(self._search, entry))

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
            if solved and (card.is_learned or not card.memory):
                card.is_learned = True
            else:
                memory = card.memory = after_answer(card.memory, now, right=solved)
                card.is_learned = memory.due - memory.reviewed > _LONGEST_INTERVAL

    def _search(self, entry: Entry, job: Job) -> None:
        ply, found = self._deck().searched.get(entry.id, 0), list[Card]()
        try:
            state = State(self._library.sheet(entry.id))
        except InputError:  # It has been deleted, or is of a game that is no longer installed.
            ply = entry.plies
        else:
            sides, line = self._own_sides(state), state.sheet.onward(START)
            deadline = time.monotonic() + SLICE_TIME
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
        if len(deck.cards) >= MOST_CARDS:
            deck.cards.remove(min(deck.cards, key=lambda each: each.due is not None))
        deck.cards.append(card)

    def _latest(self) -> list[Entry]:
        entries = self._library.page(in_progress=False, limit=_LATEST_GAMES).entries
        return [entry for entry in entries if entry.source in ("played", "imported")]

    def _deck(self) -> Deck:
        deck = load_deck(self._library)
        if deck.name != (name := name_key(self._settings_store.settings.name)):
            deck.name, deck.searched = name, {}
        return deck

    @contextmanager
    def _changing(self) -> Iterator[Deck]:
        with self._library.transaction():
            deck = self._deck()
            yield deck
            save_deck(self._library, deck)


def _find(deck: Deck, id: int) -> Card:
    for card in deck.cards:
        if card.id == id:
            return card
    raise InputError(f"there is no puzzle {id}")


@lru_cache(maxsize=2 * MOST_CARDS)
def _mover(game: str, position: str) -> int:
    return load_game(game, files=False).position(position).mover


def _turn(position: Position, line: Sequence[str]) -> tuple[str, ...]:
    """The first move of the line, and all up to its player's next."""
    reached, count = position.play(line[0]), 1
    while count < len(line) and reached.mover != position.mover:
        reached, count = reached.play(line[count]), count + 1
    return tuple(line[:count])
