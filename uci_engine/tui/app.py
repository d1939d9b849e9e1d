"""The application: the ways from one screen to another."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from textual import on, work
from textual.screen import Screen

from movegen.errors import InputError
from uci_engine.catalogue.compiling import is_ready, prepare
from uci_engine.catalogue.registry import Game, load_game
from uci_engine.formats.entries import Recognizer
from uci_engine.formats.games import is_record
from uci_engine.formats.text import pasted, plain, read_text
from uci_engine.library.library import LONGEST_PAGE
from uci_engine.profile.profile import Profile
from uci_engine.tui import files, help, palette, puzzles, repertoire
from uci_engine.tui.arena import Arena
from uci_engine.tui.dialogs import Cancelled, Notice, Paste
from uci_engine.tui.library import LibraryDialog
from uci_engine.tui.lobby import Lobby
from uci_engine.tui.menus import TALL, WIDE, Page
from uci_engine.tui.play import PlayScreen
from uci_engine.tui.preferences import Engines, Preferences
from uci_engine.tui.shell import (
    COMPLAINT_TIME,
    BeginGame,
    LoadText,
    OpenGame,
    OpenTournament,
    Shell,
)
from uci_engine.tui.tournament_setup import TournamentSetup

_IN_THE_LIBRARY = "in the library (Ctrl+D)."


class ZermeloApp(Shell):
    """`spec` is a game to go straight into."""

    TITLE = "Zermelo"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(self, profile: Profile, spec: str | None = None) -> None:
        super().__init__(profile)
        self._spec = spec
        self.HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]
        self.VERTICAL_BREAKPOINTS = [(0, "-short"), (TALL, "-tall")]
        self.register_theme(palette.THEME)
        self.theme = palette.THEME.name

    def get_default_screen(self) -> Screen[None]:
        return Lobby()

    def on_mount(self) -> None:
        for warning in self.profile.warnings:
            self.notify(warning, severity="warning", timeout=COMPLAINT_TIME * 2, markup=False)
        self._travel(self._arrive)

    @property
    def page(self) -> Page:
        """The screen under any dialogs."""
        return next(screen for screen in reversed(self.screen_stack) if isinstance(screen, Page))

    # Requests

    @on(BeginGame)
    def _on_begin(self, request: BeginGame) -> None:
        self._travel(partial(self._begin, request))

    @on(OpenGame)
    def _on_open(self, request: OpenGame) -> None:
        self._travel(partial(self._open, request.id))

    @on(OpenTournament)
    def _on_watch(self, request: OpenTournament) -> None:
        self._travel(partial(self._watch, request.id))

    @on(LoadText)
    def _on_load(self, request: LoadText) -> None:
        self._travel(partial(self._load, request.text))

    def action_choose_game(self) -> None:
        self.workers.cancel_group(self, "travel")
        self._turn_to(None)

    def action_library(self) -> None:
        self._travel(self._browse)

    def action_open(self) -> None:
        self._travel(self._open_file)

    def action_paste(self) -> None:
        self.push_screen(
            Paste(self.clipboard), lambda text: self._on_load(LoadText(text)) if text else None
        )

    def action_tournament(self) -> None:
        self._travel(self._hold_tournament, "The tournament cannot be held")

    def action_repertoires(self) -> None:
        self._travel(partial(repertoire.browse, self), "That cannot be done")

    def action_puzzles(self) -> None:
        self._travel(partial(puzzles.practise, self))

    def action_preferences(self) -> None:
        self.push_screen(Preferences(self.profile))

    def action_engines(self) -> None:
        self.push_screen(Engines(self.profile))

    def action_shortcuts(self) -> None:
        self.push_screen(Notice("Shortcuts", help.shortcuts()))

    def action_about(self) -> None:
        self.push_screen(Notice("About", help.about()))

    # The ways themselves

    @work(group="travel", exclusive=True)
    async def _travel(
        self, way: Callable[[], Awaitable[None]], failure: str = "That cannot be loaded"
    ) -> None:
        try:
            with suppress(Cancelled):
                await way()
        except InputError as error:
            self.push_screen(Notice(failure, str(error)))

    async def _arrive(self) -> None:
        if notice := self.profile.fault or self.profile.damage:
            await self.push_screen_wait(Notice("The library", notice))
            self.profile.dismiss_damage()
        if self._spec:
            await self._go_straight_to(self._spec)

    async def _go_straight_to(self, spec: str) -> None:
        """The latest game of this kind is taken up, unless it is over."""
        profile, game = self.profile, load_game(spec)
        name, has_parameters = game.rules.name, ":" in spec
        entries = profile.library.page(game=name, limit=LONGEST_PAGE).entries
        own = (each for each in entries if each.in_progress or each.source == "played")
        latest = next((it for it in own if not has_parameters or it.game == game.rules.spec), None)
        if latest and latest.in_progress:
            await self._open(latest.id)
        else:
            game = game if has_parameters else profile.usual_game(name)
            await self._begin(self._usual(game))

    def _usual(self, game: Game) -> BeginGame:
        clock = "" if game.rules.is_solitaire else self.profile.settings.clock
        return BeginGame(game.rules.spec, self.profile.usual_seats(game), clock)

    async def _begin(self, request: BeginGame) -> None:
        await self._prepare(load_game(request.spec, files=False))
        seats = self.profile.with_own_name(request.seats)
        id = self.profile.new_game(request.spec, seats, request.clock, request.start, request.moves)
        name = request.spec.partition(":")[0]
        is_from_lobby = isinstance(self.page, Lobby)
        self._turn_to(PlayScreen(self.profile.table(id)))
        if is_from_lobby and self.profile.library.page(game=name, in_progress=True, limit=1).total:
            self.tell(f"Your unfinished game is still {_IN_THE_LIBRARY}")

    async def _open(self, id: int) -> None:
        if isinstance(self.page, PlayScreen) and self.page.table.id == id:
            return
        await self._prepare(load_game(self.profile.library.entry(id).game, files=False))
        table = await self.wait_for("Opening the game", str, lambda _: self.profile.table(id))
        self._turn_to(PlayScreen(table))

    async def _open_file(self) -> None:
        await self._show_games(await files.open_file(self, self._game_in_use().rules.spec))

    async def _load(self, text: str) -> None:
        page, game = self.page, self._game_in_use()
        if is_record(text, game.rules.spec):
            await self._show_games(await files.take_games(self, pasted(text), game.rules.spec))
            return
        start = plain(read_text(pasted(text))).strip()
        await self._prepare(game)
        notation = Recognizer("", game.rules.spec).of_position(start)
        if notation and notation.rules.name != game.rules.name:
            request = self._usual(load_game(notation.rules.spec))
        else:
            request = page.another_game() if isinstance(page, PlayScreen) else self._usual(game)
        request.start = start
        await self._begin(request)

    def _game_in_use(self) -> Game:
        return (
            self.page.table.game if isinstance(self.page, PlayScreen) else self.profile.usual_game()
        )

    async def _show_games(self, ids: list[int]) -> None:
        if ids:
            await (self._open(ids[0]) if len(ids) == 1 else self._browse())

    async def _browse(self) -> None:
        page = self.page
        running = self.profile.running_tournaments()
        dialog = LibraryDialog(running, page.live.id if isinstance(page, Arena) else None)
        chosen = await self.push_screen_wait(dialog)
        is_gone = isinstance(page, PlayScreen) and not page.table.has(page.seat)
        if is_gone or (isinstance(page, Arena) and page.live.id in dialog.deleted_tournaments):
            self._turn_to(None)
        if chosen:
            await (self._open if isinstance(chosen, OpenGame) else self._watch)(chosen.id)

    async def _hold_tournament(self) -> None:
        if entry := await self.push_screen_wait(TournamentSetup(self.profile)):
            await self._prepare(entry.game)
            spec = entry.game.rules.spec
            id = self.profile.start_tournament(spec, entry.seats, entry.pairs, entry.clock)
            await self._watch(id)

    async def _watch(self, id: int) -> None:
        if not (isinstance(self.page, Arena) and self.page.live.id == id):
            live = self.profile.tournament(id)
            await self._prepare(live.game)
            self._turn_to(Arena(live))

    async def _prepare(self, game: Game) -> None:
        text = "The engine is being compiled for this computer. This happens only once."
        text = "" if is_ready(game) else text
        title = f"Getting {game.rules.heading} ready"
        await self.wait_for(title, lambda: text, partial(prepare, game))

    def _turn_to(self, page: Page | None) -> None:
        """The lobby is beneath every other page.

        This waits for nothing: a screen's handler that waited for its own screen to close would
        wait for ever.
        """
        left = self.page.unfinished_business
        if not isinstance(self.page, Lobby):
            self.clear_notifications()
        while len(self.screen_stack) > 1:
            self.pop_screen()
        if page:
            self.push_screen(page)
        if left:
            self.tell(f"{left} {_IN_THE_LIBRARY}")
