"""The rules of a game in progress: whose turn it is, what a move does to the tree and the clocks,
and how a game ends. Nothing here waits, stores or searches."""

import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from movegen.errors import InputError, MoveError, quoted
from movegen.position import Position
from uci_engine.catalogue.registry import Game, load_game
from uci_engine.client import Clock, TimeControl
from uci_engine.engine.engine import LONGEST_GAME
from uci_engine.formats.names import find_player
from uci_engine.formats.notation import notation_of
from uci_engine.library.scoresheet import START, Ending, Scoresheet, Source, date_tag, fresh_seed
from uci_engine.library.seats import Seats

MOST_NODES = 2 * LONGEST_GAME
ABORTED = Ending(None, "aborted", text="The game was aborted, and has no result.")
_LONGEST_CLOCK = 24 * 3600
"""Seconds."""


class Place(NamedTuple):
    """What follows from the moves that lead to a node."""

    position: Position
    text: str = ""
    mover: int = 0
    """Who made the move."""
    number: int = 0
    ply: int = 0


def read_clock(text: str) -> str:
    """A game's clock in its usual form, `SECONDS+INCREMENT`; blank for none."""
    if not text.strip():
        return ""
    control = TimeControl.parse(text)
    if control.moves or control.seconds + control.increment > _LONGEST_CLOCK:
        raise InputError(
            f"a clock is up to a day and an increment, as in 5:00+3, not {quoted(text)}"
        )
    return str(control)


def side_named(name: str, players: Sequence[str]) -> int | None:
    """The one side that this person played."""
    found = find_player(name, players)
    sides = [side for side, player in enumerate(players) if player in found]
    return sides[0] if len(sides) == 1 else None


class State:
    """Raises `InputError` for a scoresheet whose game, position or moves are not valid."""

    def __init__(self, sheet: Scoresheet) -> None:
        self.game = load_game(sheet.game, files=False)
        self.rules, self.notation = self.game.rules, notation_of(self.game)
        self.places = [Place(self.game.position(sheet.start))]
        self.control = TimeControl.parse(sheet.clock) if sheet.clock else None
        self.sheet = sheet
        self._clock_began: float | None = None
        self.adopt(sheet)

    @classmethod
    def new(
        cls,
        game: Game,
        seats: Seats,
        clock: str = "",
        start: str | None = None,
        moves: Sequence[str] = (),
        source: Source = "played",
    ) -> "State":
        seats = (seats[0], seats[0]) if game.rules.is_solitaire else seats
        is_set_up, is_fresh = start is not None, start is None and not moves
        start = notation_of(game).fresh_start() if is_fresh else start
        start = None if start is None else str(game.position(start))
        event = "Casual game" if source == "played" else "Analysis"
        tags = {"Event": event, "Date": date_tag()}
        sheet = Scoresheet(game.rules.spec, seats, start, source, tags, seed=fresh_seed())
        sheet.is_set_up = is_set_up
        state = cls(sheet)
        for move in moves:
            state.play(sheet.head, move)
        state.settle()
        if source == "played":
            state.name_players(seats)
        if clock := read_clock(clock):
            sheet.clock = sheet.tags["TimeControl"] = clock
        kinds = {seat.kind for seat in seats}
        sheet.counts = is_fresh and kinds == {"human", "adaptive"}
        return cls(sheet)

    def adopt(self, sheet: Scoresheet) -> None:
        """Take up a later or an earlier scoresheet of the same game."""
        mine = self.sheet
        if (sheet.head, sheet.spent) != (mine.head, mine.spent):
            self._clock_began = None
        self.sheet = sheet
        del self.places[len(sheet.nodes) :]
        for node in sheet.nodes[len(self.places) :]:
            try:
                self.places.append(self._place_after(node.parent, node.move))
            except MoveError as error:
                ply = self.places[node.parent].ply + 1
                raise MoveError(f"move {ply} of the record: {error}") from None

    def position(self, node: int) -> Position:
        return self.places[node].position

    def ending(self, node: int) -> Ending | None:
        """A recorded game may go on past a draw that nobody claimed."""
        result, here = self.position(node).result, self.sheet.nodes[node]
        conceded = here.concession
        if here.is_last and self.sheet.source == "played":
            return ABORTED
        if result and not here.children and (not conceded or conceded.winner == result.winner):
            return Ending(result.winner, result.reason, result.margin)
        return conceded

    def is_human(self, node: int) -> bool:
        """Whether a person has the move there."""
        return self.sheet.seats[self.position(node).mover].is_human

    @property
    def people(self) -> list[int]:
        sides = (0,) if self.rules.is_solitaire else (0, 1)
        return [side for side in sides if self.sheet.seats[side].is_human]

    @property
    def is_contested(self) -> bool:
        """Whether the result is still being played for."""
        return self.sheet.source == "played" and not (self.sheet.outcome or self.is_aborted)

    @property
    def is_aborted(self) -> bool:
        return self.sheet.source == "played" and self.sheet.nodes[self.sheet.last].is_last

    def number_after(self, node: int) -> int:
        """That of the next move."""
        place = self.places[node]
        if node == START:
            return self.notation.first_move_number(place.position)
        return place.number + (self.rules.is_solitaire or place.mover > place.position.mover)

    def own_side(self, name: str) -> int | None:
        """That of the library's owner, whose name this is. None if it could be either."""
        sheet, people = self.sheet, self.people
        if len(people) < 2:
            return people[0] if people else None
        if self.is_contested:
            return None
        if sheet.own is not None:
            return sheet.own
        return side_named(name, [seat.name for seat in sheet.seats])

    def stops(self, nodes: Iterable[int], side: int | None) -> Iterable[int]:
        """Those at which taking back and redoing come to rest."""
        sides = self.people or (0, 1) if side is None else (side,)
        return (node for node in nodes if self.position(node).mover in sides)

    # Changes. Each either raises `InputError` at once or is made whole.

    def add(self, at: int, move: str) -> int:
        """A move that is not in the tree yet is added to it, and nothing is ever taken out."""
        sheet, position = self.sheet, self.position(at)
        move = position.move_text(position.parse_move(move))
        node = sheet.child(at, move)
        if node is None:
            if self.places[at].ply >= LONGEST_GAME or len(sheet.nodes) > MOST_NODES:
                raise MoveError(
                    f"a game has at most {LONGEST_GAME} plies, and as many in variations"
                )
            self.places.append(self._place_after(at, move))
            node = sheet.add(at, move)
        return node

    def play(self, at: int, move: str) -> int:
        """Add the move, and let the game stand after it."""
        sheet, position, node = self.sheet, self.position(at), self.add(at, move)
        if self.control and self.is_contested:
            left = self.remaining(position.mover, at)
            sheet.nodes[node].clock = round(left + self.control.increment * self._is_timed(at), 3)
        offer, declined = sheet.offer, sheet.declined
        self.move_head(node)
        if self.is_contested:
            # An offer of a draw stands over its maker's move. The other side's move refuses it.
            if offer and offer.side != position.mover:
                sheet.declined = offer
            elif offer and offer.kind == "draw":
                sheet.offer = offer
            elif declined and declined.side != position.mover:
                sheet.declined = declined
        return node

    def move_head(self, node: int) -> None:
        sheet = self.sheet
        sheet.head, sheet.spent, self._clock_began = node, 0.0, None
        sheet.offer = sheet.declined = None
        if self.is_contested:
            sheet.promote(node)
        self.settle()

    def settle(self) -> None:
        """The game is over once its main line has been played to an end."""
        sheet = self.sheet
        is_open = not (sheet.outcome or sheet.is_fixed)
        if is_open and (ending := self.ending(sheet.head)) and sheet.head == sheet.last:
            sheet.outcome = ending

    def concede(self, winner: int | None, reason: str) -> None:
        sheet = self.sheet
        self.run_clock(False)
        sheet.promote(sheet.head)
        sheet.nodes[sheet.head].concession = sheet.outcome = Ending(winner, reason)
        sheet.offer, sheet.declined, sheet.paused = None, None, False

    def abort(self) -> None:
        sheet = self.sheet
        self.run_clock(False)
        sheet.nodes[sheet.head].is_last, sheet.counts = True, False
        sheet.tags["Termination"] = "abandoned"
        sheet.offer, sheet.declined, sheet.paused = None, None, False

    def seat(self, seats: Seats) -> None:
        """The players of a game that is on record keep their names in its tags."""
        sheet = self.sheet
        sheet.seats = (seats[0], seats[0]) if self.rules.is_solitaire else seats
        sheet.counts, sheet.paused, sheet.offer = False, False, None
        if self.is_contested:
            self.name_players(sheet.seats)

    def name_players(self, seats: Seats) -> None:
        self.sheet.seats = seats
        for tag, seat in zip(self.notation.player_tags, seats, strict=True):
            self.sheet.tags[tag] = seat.title or "?"

    # The clocks. As is usual online, each player's first move is free.

    def remaining(self, side: int, node: int | None = None) -> float:
        """At the head, unless another node is given."""
        assert self.control
        sheet = self.sheet
        node = sheet.head if node is None else node
        left = self._last_clock(side, node)
        left = Clock(self.control).remaining if left is None else left
        if node == sheet.head and side == self.position(node).mover:
            left -= sheet.spent + self._elapsed
        return max(0.0, left)

    @property
    def running(self) -> int | None:
        return None if self._clock_began is None else self.position(self.sheet.head).mover

    def run_clock(self, on: bool) -> None:
        if on and self.control and self.is_contested and self._is_timed(self.sheet.head):
            if self._clock_began is None:
                self._clock_began = time.monotonic()
        else:
            self.sheet.spent += self._elapsed
            self._clock_began = None

    def check_flag(self) -> None:
        if (side := self.running) is None or self.remaining(side) > 0:
            return
        reason = f"{self.rules.players[side]} ran out of time"
        if self.notation.board(self.position(self.sheet.head)).can_win(1 - side):
            self.concede(1 - side, reason)
        else:
            self.concede(None, f"{reason}, but {self.rules.players[1 - side]} could not have won")

    @property
    def _elapsed(self) -> float:
        return 0.0 if self._clock_began is None else time.monotonic() - self._clock_began

    def _is_timed(self, node: int) -> bool:
        return self._last_clock(self.position(node).mover, node) is not None

    def _last_clock(self, side: int, node: int) -> float | None:
        own = (each for each in self.sheet.back_from(node) if self.places[each].mover == side)
        return self.sheet.nodes[next(own, START)].clock

    def _place_after(self, parent: int, move: str) -> Place:
        before = self.places[parent]
        position, mover = before.position, before.position.mover
        code = position.parse_move(move)
        after = position.after(code)
        text = self.notation.spell_move(position, code, after)
        return Place(after, text, mover, self.number_after(parent), before.ply + 1)
