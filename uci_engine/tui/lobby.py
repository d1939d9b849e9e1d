"""The first screen: which game, in which variant, and who plays."""

import asyncio
import threading
from typing import Any

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widget import Widget
from textual.widgets import Button, Input, OptionList, Select, Static
from textual.widgets.option_list import Option

from movegen.errors import InputError
from movegen.rules import Parameter, Rules
from movegen.scene import Scene
from uci_engine.catalogue.compiling import can_be_listed, prepare_listing
from uci_engine.catalogue.registry import Game, all_games, load_game
from uci_engine.coach.advice import plays_perfectly
from uci_engine.library.seats import Seat
from uci_engine.tui import palette
from uci_engine.tui.board import BoardView
from uci_engine.tui.dialogs import aside, entry, picker, row
from uci_engine.tui.help import rule_sheet
from uci_engine.tui.menus import MenuBar, Page
from uci_engine.tui.preferences import (
    keep_changes,
    minutes_text,
    opponents,
    read_minutes,
    read_move_time,
)
from uci_engine.tui.shell import BeginGame, LoadText, OpenGame

_MODES = {"One player": "one", "Two at one keyboard": "two", "Engine against engine": "watch"}
_AUTOMATIC = "automatic"
_GROUPS = {True: "Solved here", False: "Not solved here", None: "Being checked…"}
_BADGES = {
    True: ("✓ Can be played perfectly", f"bold {palette.GOOD}"),
    False: ("✗ Too big to play perfectly", palette.CAUTION),
    None: ("Checking its size…", palette.FAINT),
}


class Lobby(Page):
    AUTO_FOCUS = "#games"

    def __init__(self) -> None:
        super().__init__()
        self.game: Game | None = None
        """As the form describes it; None while the form is at fault."""
        self._rules: Rules[Any] | None = None
        self._fault = ""
        self._chosen: dict[str, Any] = {}
        """The settings as the form last gave them."""
        self._broken_games: list[str] = []
        self._games = all_games(self._broken_games.append)
        self._unsurveyed = {game.rules.name for game in self._games if not can_be_listed(game)}

    def compose(self) -> ComposeResult:
        yield MenuBar()
        with Horizontal(id="lobby"):
            games = OptionList(id="games")
            games.border_title = "Zermelo"
            yield games
            with Vertical():
                with Horizontal(id="sheet"):
                    yield VerticalScroll(Static(id="rules"), classes="prose")
                    yield BoardView()
                with Vertical(id="setup"):
                    yield Vertical(id="form")
                    with Horizontal(id="buttons"):
                        yield Static(id="badge")
                        yield Button("Library", id="library", compact=True)
                        yield Button("Resume", id="resume", compact=True)
                        yield Button("Play", "primary", id="play", compact=True)

    def on_mount(self) -> None:
        self._list_games()
        if self._unsurveyed:
            self.run_worker(self._survey(), group="survey")
        for fault in self._broken_games:
            self.notify(fault, severity="warning", markup=False)

    def on_paste(self, event: events.Paste) -> None:
        if event.text.strip():
            self.post_message(LoadText(event.text))

    async def on_screen_resume(self) -> None:
        if self._rules:
            await self._present(self._rules.name)

    @on(OptionList.OptionHighlighted, "#games")
    async def _highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option.id and not (self._rules and self._rules.name == event.option.id):
            await self._present(event.option.id)

    @on(OptionList.OptionSelected, "#games")
    def _selected(self) -> None:
        self.query_one("#resume" if self.query_one("#resume").display else "#play").focus()

    @on(Select.Changed)
    @on(Input.Changed)
    def _changed(self) -> None:
        if self._rules:
            self._read_form(self._rules)

    @on(Input.Submitted)
    @on(Button.Pressed, "#play")
    def _play(self) -> None:
        profile, game = self.app.profile, self.game
        if game is None:
            self.app.complain(self._fault)
            return
        with self.app.complaining():
            # All of them, in case another window has chosen otherwise.
            profile.change_settings(**self._chosen)
            clock = self._chosen.get("clock", "")
            self.post_message(BeginGame(game.rules.spec, profile.usual_seats(game), clock))

    @on(Button.Pressed, "#resume")
    def _resume(self) -> None:
        if self._rules and (id := self._unfinished(self._rules.name)):
            self.post_message(OpenGame(id))

    @on(Button.Pressed, "#library")
    async def _library(self) -> None:
        await self.action_command("library")

    def _unfinished(self, name: str) -> int | None:
        with self.app.complaining():
            for latest in self.app.profile.library.page(
                game=name, in_progress=True, limit=1
            ).entries:
                return latest.id
        return None

    async def _survey(self) -> None:
        stop = threading.Event()
        try:
            await asyncio.to_thread(prepare_listing, self._games, stop)
        finally:
            stop.set()
        self._unsurveyed -= {game.rules.name for game in self._games if can_be_listed(game)}
        self._list_games()
        self._changed()

    def _is_perfect(self, game: Game) -> bool | None:
        """None while finding out would mean compiling."""
        return None if game.rules.name in self._unsurveyed else plays_perfectly(game)

    def _list_games(self) -> None:
        titles = {game.rules.name: game.rules.title for game in self._games}
        groups: dict[str, list[Option]] = {heading: [] for heading in _GROUPS.values()}
        for game in self._games:
            head = titles.get(game.manifest.family)
            heading = f"{head} variants" if head else _GROUPS[self._is_perfect(game)]
            option = Option(Text(f" {game.rules.title}"), game.rules.name)
            groups.setdefault(heading, []).append(option)
        options = []
        for heading, group in groups.items():
            if group:
                options += [Option(Text(heading, f"bold {palette.ACCENT}"), disabled=True), *group]
        games = self.query_one("#games", OptionList)
        wanted = self._rules.name if self._rules else self.app.profile.settings.game
        name = wanted if wanted in titles else next(iter(titles))
        games.set_options(options)
        games.highlighted = games.get_option_index(name)

    async def _present(self, name: str) -> None:
        game = self.app.profile.usual_game(name)
        rules = game.rules
        self._show_rules(rules)
        self.query_one("#sheet .prose").scroll_home(animate=False)
        self.query_one("#resume").display = self._unfinished(name) is not None
        form, self._rules = self.query_one("#form"), None
        async with form.batch():
            await form.remove_children()
            await form.mount_all(self._form(game))
        if not form.children:  # Nothing is mounted once the program has begun to quit.
            return
        opponent, rival = self.app.profile.usual_opponents(game)
        self._rules, self._chosen = rules, {"opponent": opponent, "rival": rival}
        self._read_form(rules)

    def _show_rules(self, rules: Rules[Any]) -> None:
        self.query_one("#sheet").border_title = Text(rules.heading)
        self.query_one("#rules", Static).update(rule_sheet(rules))

    def _form(self, game: Game) -> list[Widget]:
        profile, rules = self.app.profile, game.rules
        settings, (opponent, rival) = profile.settings, profile.usual_opponents(game)
        engines = opponents(profile, game, opponent, rival)
        sides = [(f"{rules.players[0]}, who starts", 0), (rules.players[1], 1)]
        clock = entry(minutes_text(settings.clock), "clock", "none")
        clock.tooltip = "Minutes for the game + seconds added after each move"
        return [
            row("Players", picker(_MODES.items(), settings.mode, "mode")),
            row(
                "You are",
                picker(sides, settings.sides.get(rules.name, rules.favoured_side), "side"),
                id="side-row",
            ),
            row("Engine", picker(engines, opponent, "opponent"), id="opponent-row"),
            row("Against", picker(engines, rival, "rival"), id="rival-row"),
            row("Clock", clock, aside("min+sec, as 5+3"), id="clock-row"),
            row("Seconds", entry(f"{settings.move_time:g}", "seconds"), aside("a move"), id="time"),
            *(_parameter_row(each, rules.settings[each.name]) for each in rules.parameters),
        ]

    def _read_form(self, rules: Rules[Any]) -> None:
        values = {field.id: field.value for field in self.query(Select)}
        values |= {field.id: field.value for field in self.query(Input)}
        chosen: dict[str, Any] = {name: values[name] for name in ("mode", "opponent", "rival")}
        chosen["sides"] = self.app.profile.settings.sides | {rules.name: values["side"]}
        # A comma would end the parameter.
        texts = {
            each.name: str(values[f"set-{each.name}"]).replace(",", " ").strip()
            for each in rules.parameters
        }
        listed = ",".join(f"{name}={text}" for name, text in texts.items() if text != _AUTOMATIC)
        badge = self.query_one("#badge", Static)
        try:
            game = load_game(f"{rules.name}:{listed}")
            if not game.rules.is_solitaire:
                chosen["clock"] = read_minutes(str(values["clock"]))
            if self._ask_about_engines(chosen, game.rules):
                chosen["move_time"] = read_move_time(str(values["seconds"]))
        except InputError as error:
            self.game, self._fault = None, str(error)
            badge.update(Text(self._fault, palette.BAD))
            return
        if self.game is None or self.game.rules.spec != game.rules.spec:
            self._show_rules(game.rules)
            self.query_one(BoardView).show(Scene([]))
            self.run_worker(self._preview(game), exclusive=True)
        self.game = game
        badge.update(Text(*_BADGES[self._is_perfect(game)]))
        # An opponent that only stands in for one who cannot play this game is not a choice.
        changes = {name: it for name, it in chosen.items() if self._chosen.get(name) != it}
        specs = self.app.profile.settings.specs | {rules.name: game.rules.spec}
        self._chosen = chosen
        with self.app.complaining():
            keep_changes(self.app.profile, changes | {"game": rules.name, "specs": specs})

    def _ask_about_engines(self, chosen: dict[str, Any], rules: Rules[Any]) -> bool:
        """Show the rows that the chosen players need. True if an engine takes a time per move."""
        people = {"one": 1, "two": 2, "watch": 0}[chosen["mode"]]
        count = max(0, (1 if rules.is_solitaire else 2) - people)
        playing: list[Seat] = [chosen["opponent"], chosen["rival"]][:count]
        timed = any(seat.needs_move_time for seat in playing) and not chosen.get("clock")
        shown = {
            "side-row": people == count == 1,
            "opponent-row": count > 0,
            "rival-row": count > 1,
            "clock-row": not rules.is_solitaire,
            "time": timed,
        }
        for name, wanted in shown.items():
            self.query_one(f"#{name}").display = wanted
        return timed

    async def _preview(self, game: Game) -> None:
        """Only a game that is already compiled can show its board."""
        board = self.query_one(BoardView)
        if board.display and game.rules.legal_moves.is_compiled:
            board.players = game.rules.players
            board.show(await asyncio.to_thread(lambda: game.rules.scene(game.rules.start())))


def _parameter_row(parameter: Parameter, value: object) -> Widget:
    name = f"set-{parameter.name}"
    if parameter.accepts is None:
        control: Widget = entry(value, name)
    else:
        words = [_AUTOMATIC] * (parameter.default is None) + [*map(str, parameter.accepts)]
        labels = {"true": "yes", "false": "no"}
        control = picker([(labels.get(word, word), word) for word in words], str(value), name)
    control.tooltip = Text(parameter.meaning)
    return row(parameter.name.capitalize(), control, aside(parameter.meaning))
