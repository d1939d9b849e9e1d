"""The application: its screens, and the ways into and out of a game."""

import asyncio
import io
import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from textual import work
from textual.app import App
from textual.screen import Screen

from movegen.errors import InputError
from uci_engine.registry import Game, load_game
from uci_engine.tournament.textfiles import TextFile
from uci_engine.tui import help, palette
from uci_engine.tui.arena import Arena
from uci_engine.tui.choices import new_record, remembered_game
from uci_engine.tui.compiling import Compiling, is_ready, load_kernels
from uci_engine.tui.dialogs import Ask, Choose, Confirm, Notice, Paste
from uci_engine.tui.history import History
from uci_engine.tui.lobby import Lobby
from uci_engine.tui.menus import TALL, WIDE, Page
from uci_engine.tui.notation import games_in, is_record, pasted
from uci_engine.tui.play import PlayScreen
from uci_engine.tui.preferences import Engines, Preferences
from uci_engine.tui.record import GameRecord
from uci_engine.tui.storage import Storage, read_file, typed_path, write_file
from uci_engine.tui.tournament_setup import TournamentSetup

_COMPLAINT_SECONDS = 8
_LONGEST_SHOWN_COPY = 200


class ZermeloApp(App[None]):
    """With `guest`, the user is a visitor to a web page, who may name no program and no file.

    `spec` is a game to go straight into.
    """

    TITLE = "Zermelo"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(self, storage: Storage, spec: str | None = None, *, guest: bool = False) -> None:
        super().__init__()
        self.storage, self.guest, self._spec = storage, guest, spec
        self._warnings_shown = 0
        self.HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]
        self.VERTICAL_BREAKPOINTS = [(0, "-short"), (TALL, "-tall")]
        self.register_theme(palette.THEME)
        self.theme = palette.THEME.name

    def get_default_screen(self) -> Screen[None]:
        return Lobby()

    def on_mount(self) -> None:
        self.set_interval(1, self._show_warnings)
        self.call_after_refresh(self._show_warnings)
        if self._spec:
            self._go_straight_to(self._spec)

    @property
    def page(self) -> Page:
        """The screen under any dialogs."""
        return next(screen for screen in reversed(self.screen_stack) if isinstance(screen, Page))

    def complain(self, cause: str) -> None:
        self.clear_notifications()
        self.notify(cause, severity="error", timeout=_COMPLAINT_SECONDS, markup=False)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not (self.guest and action == "open")

    # Into a game

    @work(group="opening", exclusive=True)
    async def open_game(self, record: GameRecord, *, new: bool) -> None:
        """`new` is false only for the game in progress itself."""
        await self._open(record, new=new)

    def load_pasted(self, text: str | None) -> None:
        if not text:
            return
        if is_record(text):
            self._load(lambda: pasted(text))
            return
        page, settings = self.page, self.storage.settings
        if isinstance(page, PlayScreen):
            record = GameRecord(page.rules.spec, page.history.seats)
        else:
            record = new_record(remembered_game(settings.game, settings), settings)
        self.open_game(replace(record, start=pasted(text).text), new=True)

    def keep(self, history: History) -> None:
        self.storage.keep(history.rules.name, history.record())

    def _go_straight_to(self, spec: str) -> None:
        settings, game = self.storage.settings, load_game(spec)
        name, has_parameters = game.rules.name, ":" in spec
        record = self.storage.game_in_progress(name)
        if record and (not has_parameters or record.game == game.rules.spec):
            self.open_game(record, new=False)
        else:
            game = game if has_parameters else remembered_game(name, settings)
            self.open_game(new_record(game, settings), new=True)

    @work(group="opening", exclusive=True)
    async def _load(self, read: Callable[[], TextFile]) -> None:
        try:
            found = await asyncio.to_thread(lambda: games_in(read()))
            index: int | None = 0
            if len(found) > 1:
                index = await self.push_screen_wait(Choose("Which game?", [g.title for g in found]))
            if index is not None:
                await self._open(await asyncio.to_thread(found[index].read), new=True)
        except InputError as error:
            self.push_screen(Notice("That cannot be loaded", str(error)))

    async def _open(self, record: GameRecord, *, new: bool) -> None:
        try:
            if not await self._made_ready(load_game(record.game)):
                return
            history = await asyncio.to_thread(History, record)
        except InputError as error:
            self.push_screen(Notice("That cannot be loaded", str(error)))
            return
        await self._back_to_lobby()
        if new:
            self.storage.retire(history.rules.name)
            self.keep(history)
        self.push_screen(PlayScreen(history))

    async def _made_ready(self, game: Game) -> bool:
        rules = game.rules
        if not await asyncio.to_thread(is_ready, game):
            compiled = await self.push_screen_wait(Compiling(rules.title, rules.spec))
            if not compiled:
                return False
        await asyncio.to_thread(load_kernels, game)
        return True

    async def _back_to_lobby(self) -> None:
        self.clear_notifications()
        while len(self.screen_stack) > 1:
            await self.pop_screen()

    # Out of a game

    def copy(self, what: str, text: str) -> None:
        self.copy_to_clipboard(text)
        shown = f": {text}" if len(text) <= _LONGEST_SHOWN_COPY else "."
        self.notify(f"The {what} is on the clipboard{shown}", markup=False)

    @work(group="saving", exclusive=True)
    async def save_as(self, suggestion: str, text_for: Callable[[str], str]) -> None:
        """`text_for` gives what to write, for a file's name. A guest gets a download instead."""
        if self.guest:
            self.deliver_text(io.StringIO(text_for(suggestion)), save_filename=suggestion)
            return
        question = f"The name of the file, in {Path.cwd()} or with its folder:"
        while path := await self.push_screen_wait(Ask("Save", question, suggestion, typed_path)):
            suggestion = str(path)
            overwrite = Confirm("Save", f"{path} exists. Replace it?", "Replace")
            if os.path.exists(path) and not await self.push_screen_wait(overwrite):
                continue
            try:
                write_file(path, text_for(path.name))
            except InputError as error:
                question = f"{error}. Try another name:"
            else:
                self.notify(f"Saved as {path.absolute()}", markup=False)
                return

    # Commands

    async def action_choose_game(self) -> None:
        await self._back_to_lobby()

    def action_open(self) -> None:
        def chosen(path: Path | None) -> None:
            if path:
                self._load(partial(read_file, path))

        question = f"A saved game or a PGN file, in {Path.cwd()} or with its folder:"
        self.push_screen(Ask("Open a file", question, "", typed_path), chosen)

    def action_paste(self) -> None:
        self.push_screen(Paste(self.clipboard), self.load_pasted)

    @work(group="opening", exclusive=True)
    async def action_tournament(self) -> None:
        entry = await self.push_screen_wait(TournamentSetup(self.storage))
        if entry and await self._made_ready(entry.game):
            await self._back_to_lobby()
            self.push_screen(Arena(entry, self.storage))

    def action_preferences(self) -> None:
        self.push_screen(Preferences(self.storage))

    def action_engines(self) -> None:
        self.push_screen(Engines(self.storage, guest=self.guest))

    def action_shortcuts(self) -> None:
        self.push_screen(Notice("Shortcuts", help.shortcuts()))

    def action_about(self) -> None:
        self.push_screen(Notice("About", help.about()))

    def _show_warnings(self) -> None:
        for warning in self.storage.warnings[self._warnings_shown :]:
            self.notify(warning, severity="warning", timeout=_COMPLAINT_SECONDS * 2, markup=False)
        self._warnings_shown = len(self.storage.warnings)
