"""The dialog in which past games and tournaments are found again."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Button, Input, OptionList, Select, Static
from textual.widgets.option_list import Option

from movegen.errors import InputError, excerpt
from uci_engine.catalogue.registry import all_games
from uci_engine.coach.coaching import counted
from uci_engine.formats.games import format_game
from uci_engine.library.library import LONGEST_PAGE
from uci_engine.library.listing import Entry, Page, search_words, searchable, wording_of
from uci_engine.library.tournaments import TournamentEntry
from uci_engine.tui.dialogs import Confirm, Dialog, entry, picker
from uci_engine.tui.files import save_as
from uci_engine.tui.shell import OpenGame, OpenTournament, Shell

_PAGE = 100
"""Rows fetched at a time, beyond a screenful."""
_KINDS = {
    "All games": "all",
    "Unfinished": "unfinished",
    "Tournaments": "tournaments",
    "Deleted": "deleted",
}
_OTHER_COLUMNS = 38
"""The width of all but the players' and the event's."""
_WIDEST_PLAYERS = 48
_FRAME = 5
"""The columns that the border, the padding and the scroll bar take."""


class LibraryDialog(Dialog[OpenGame | OpenTournament]):
    """It opens at the games of `tournament`, if one is given. `running` are those in progress."""

    app: Shell

    AUTO_FOCUS = "#words"
    BINDINGS: ClassVar = [
        Binding("up", "list('cursor_up')"),
        Binding("down", "list('cursor_down')"),
        Binding("pageup", "list('page_up')"),
        Binding("pagedown", "list('page_down')"),
        Binding("delete", "delete"),
    ]

    def __init__(self, running: Collection[int], tournament: int | None = None) -> None:
        super().__init__("Library", "Open", "Close")
        self.deleted_tournaments: set[int] = set()
        self._in_progress, self._tournament = running, tournament
        self._titles = {game.rules.name: game.rules.title for game in all_games()}
        self._entries: list[Entry | TournamentEntry] = []
        self._total = 0

    def body(self) -> ComposeResult:
        kinds = ({"This tournament": "this"} if self._tournament else {}) | _KINDS
        games = [("Any game", ""), *sorted((title, name) for name, title in self._titles.items())]
        with Horizontal(classes="row"):
            yield entry("", "words", "Search names, events, dates")
            yield picker(kinds.items(), "this", "kind")
            yield picker(games, "", "game")
        yield Static(id="headings", classes="aside")
        yield Rows(compact=True)

    def more_buttons(self) -> ComposeResult:
        yield Static(id="count", classes="aside")
        yield Button("Save all", id="save", compact=True)
        yield Button("Delete", id="delete", compact=True)

    def answer(self) -> OpenGame | OpenTournament:
        if not (chosen := self._chosen):
            raise InputError("There is nothing to open.")
        library, is_game = self.app.profile.library, isinstance(chosen, Entry)
        if self._query[1] == "deleted":
            (library.restore if is_game else library.restore_tournament)(chosen.id)
        return OpenGame(chosen.id) if is_game else OpenTournament(chosen.id)

    def on_mount(self) -> None:
        self.watch(self.query_one(Rows), "scroll_y", self._scrolled, init=False)

    def on_resize(self) -> None:
        rows = self.query_one(OptionList)
        place = rows.highlighted
        rows.set_options(map(self._option, self._entries))
        rows.highlighted = place
        self._show_count()

    async def action_list(self, action: str) -> None:
        await self.query_one(OptionList).run_action(action)

    @on(Input.Changed)
    @on(Select.Changed)
    def _search(self) -> None:
        self._entries, self._total = [], 0
        self.query_one(OptionList).clear_options()
        self._fetch()
        self.query_one(OptionList).action_first()

    def _scrolled(self, y: float) -> None:
        is_near_end = y + 2 * self.size.height >= len(self._entries)
        if is_near_end and len(self._entries) < self._total:
            self._fetch()

    @on(OptionList.OptionSelected)
    def _selected(self) -> None:
        self.accept()

    @on(Button.Pressed, "#delete")
    def action_delete(self) -> None:
        if not (chosen := self._chosen):
            return
        profile, for_good = self.app.profile, self._query[1] == "deleted"
        if isinstance(chosen, Entry):
            remove = profile.library.erase if for_good else profile.delete
            what = f"{chosen.pairing}, {counted(chosen.plies, 'move')}"
        else:
            remove = profile.library.erase_tournament if for_good else profile.delete_tournament
            what = f"this tournament and its {counted(chosen.games, 'game')}"

        def delete(yes: bool | None) -> None:
            if yes:
                with self.app.complaining():
                    remove(chosen.id)
                    if not isinstance(chosen, Entry):
                        self.deleted_tournaments.add(chosen.id)
                        self._search()
                        return
                    self._entries.remove(chosen)
                    self._total -= 1
                    self.on_resize()

        question = f"Delete {what}{', for good?' if for_good else '? It stays under Deleted.'}"
        self.app.push_screen(Confirm("Delete", question, "Delete"), delete)

    @on(Button.Pressed, "#save")
    def _save(self) -> None:
        profile, page = self.app.profile, self._pager()

        def text() -> str:
            starts = range(0, page(0, 1).total, LONGEST_PAGE)
            ids = [each.id for start in starts for each in page(start, LONGEST_PAGE).entries]
            return "".join(format_game(profile.record(id)) for id in reversed(ids))

        self.run_worker(save_as(self.app, "games.pgn", text))

    @property
    def _chosen(self) -> Entry | TournamentEntry | None:
        place = self.query_one(OptionList).highlighted
        return None if place is None else self._entries[place]

    @property
    def _query(self) -> tuple[str, str, str | None]:
        kind, game = (str(choice.value) for choice in self.query(Select))
        return self.query_one(Input).value, kind, game or None

    def _pager(self) -> Callable[[int, int], Page]:
        words, kind, game = self._query
        tournament = self._tournament if kind == "this" else None
        return partial(
            self.app.profile.library.page,
            words,
            game,
            kind == "unfinished" or None,
            tournament,
            deleted=kind == "deleted",
        )

    def _fetch(self) -> None:
        """The next page, which is wanted only once the end of the last is near."""
        found: Sequence[Entry | TournamentEntry] = ()
        with self.app.complaining():
            kind = self._query[1]
            tournaments = self._tournaments() if kind in ("tournaments", "deleted") else []
            found, self._total = [] if self._entries else tournaments, len(tournaments)
            if kind != "tournaments":
                offset = sum(isinstance(each, Entry) for each in self._entries)
                page = self._pager()(offset, _PAGE + self.size.height)
                found, self._total = [*found, *page.entries], self._total + page.total
        self._entries += found
        self.query_one(OptionList).add_options(map(self._option, found))
        self._show_count()

    def _tournaments(self) -> list[TournamentEntry]:
        words, kind, game = self._query
        return [
            each
            for each in self.app.profile.library.tournaments(deleted=kind == "deleted")
            for shown in [(each.game, wording_of(each.game).title, each.date, *each.names)]
            if game in (None, each.game.partition(":")[0])
            and all(word in searchable(" ".join(shown)) for word in search_words(words))
        ]

    def _show_count(self) -> None:
        has_games = self._query[1] != "tournaments"
        is_bin = self._query[1] == "deleted"
        count = counted(self._total, "item" if is_bin else "game" if has_games else "tournament")
        accept = self.query_one("#accept", Button)
        accept.label = "Bring back" if is_bin else "Open"
        accept.refresh(layout=True)
        self.query_one("#count", Static).update(count)
        last = ("Result", "Moves", "Event") if has_games else ("State", "Games", "Clock")
        self.query_one("#headings", Static).update(self._row("Date", "Game", "Players", *last))
        self.query_one("#save").disabled = not (has_games and self._total)
        self.query_one("#delete").disabled = not self._total

    def _option(self, listed: Entry | TournamentEntry) -> Option:
        if isinstance(listed, Entry):
            result = "playing" if listed.in_progress else listed.result.replace("1/2", "½")
            rest = listed.pairing, result, str(listed.plies), listed.event.strip("?")
        else:
            state = "running" if listed.id in self._in_progress else listed.state
            rest = ", ".join(listed.names), state, str(listed.games), listed.clock
        date = listed.date.replace("?", "").strip(".")
        return Option(self._row(date, wording_of(listed.game).title, *rest))

    def _row(self, date: str, game: str, players: str, result: str, count: str, event: str) -> Text:
        room = self.size.width - _FRAME - _OTHER_COLUMNS
        widths = 10, 11, max(8, min(room, _WIDEST_PLAYERS)), 7, 5, room - _WIDEST_PLAYERS
        texts = date, game, players, result, f"{count:>5}", event
        row = Text(no_wrap=True)
        for text, width in zip(texts, widths, strict=True):
            if width >= 5:
                cell = Text(excerpt(text, 200))
                cell.truncate(width, overflow="ellipsis", pad=True)
                row += cell + " "
        return row


class Rows(OptionList):
    def on_click(self, event: events.Click) -> None:
        """One click chooses a row, for a button to act on, and a second opens it."""
        event.prevent_default()
        if (place := event.style.meta.get("option")) is not None:
            self.highlighted = place
            if event.chain > 1:
                self.action_select()
