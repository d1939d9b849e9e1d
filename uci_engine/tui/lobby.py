"""The first screen: which game, in which variant, and who plays."""

import asyncio
from typing import TYPE_CHECKING, Any

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widget import Widget
from textual.widgets import Button, Input, OptionList, Select, Static
from textual.widgets.option_list import Option

from movegen.errors import InputError
from movegen.rules import Parameter, Rules
from movegen.scene import Scene
from uci_engine.coach import plays_perfectly
from uci_engine.registry import Game, game_names, load_game
from uci_engine.tui import palette, survey
from uci_engine.tui.board import BoardView
from uci_engine.tui.choices import chosen_engines, new_record, remembered_game
from uci_engine.tui.compiling import run_python
from uci_engine.tui.dialogs import entry, picker, row
from uci_engine.tui.help import rule_sheet
from uci_engine.tui.menus import MenuBar, Page
from uci_engine.tui.notation import notation_of
from uci_engine.tui.preferences import engine_seats, read_move_time
from uci_engine.tui.record import Seat
from uci_engine.tui.storage import MODES

if TYPE_CHECKING:
    from uci_engine.tui.app import ZermeloApp

_MODE_LABELS = ("One player", "Two at one keyboard", "Engine against engine")
_AUTOMATIC = "automatic"
_GROUPS = {True: "Solved here", False: "Not solved here", None: "Being checked…"}
_BADGES = {
    True: ("✓ Can be played perfectly", f"bold {palette.GOOD}"),
    False: ("✗ Too big to play perfectly", palette.CAUTION),
    None: ("Checking its size…", palette.FAINT),
}


class Lobby(Page):
    app: "ZermeloApp"

    AUTO_FOCUS = "#games"

    def __init__(self) -> None:
        super().__init__()
        self.game: Game | None = None
        """As the form describes it; None while the form is at fault."""
        self._rules: Rules[Any] | None = None
        self._fault = ""
        self._games = [load_game(name) for name in game_names()]
        every = (game.rules for game in self._games)
        self._unsurveyed = {rules.name for rules in every if not rules.legal_moves.is_compiled}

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
                        yield Button("Resume", id="resume", compact=True)
                        yield Button("Play", "primary", id="play", compact=True)

    def on_mount(self) -> None:
        self._list_games()
        if self._unsurveyed:
            self.run_worker(self._survey(), group="survey")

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
        if self.game is None:
            self.app.complain(self._fault)
        else:
            self.app.open_game(new_record(self.game, self.app.storage.settings), new=True)

    @on(Button.Pressed, "#resume")
    def _resume(self) -> None:
        if self._rules and (record := self.app.storage.game_in_progress(self._rules.name)):
            self.app.open_game(record, new=False)

    async def _survey(self) -> None:
        if not await run_python("-P", "-m", survey.__name__, *self._unsurveyed):
            self._unsurveyed.clear()
            self._list_games()
            self._changed()

    def _is_perfect(self, game: Game) -> bool | None:
        """None while finding out would mean compiling."""
        return None if game.rules.name in self._unsurveyed else plays_perfectly(game)

    def _list_games(self) -> None:
        verdicts = [(game.rules, self._is_perfect(game)) for game in self._games]
        options = []
        for verdict, heading in _GROUPS.items():
            if group := [rules for rules, each in verdicts if each is verdict]:
                options.append(Option(Text(heading, f"bold {palette.ACCENT}"), disabled=True))
                options += [Option(Text(f" {rules.title}"), rules.name) for rules in group]
        games = self.query_one("#games", OptionList)
        wanted = self._rules.name if self._rules else self.app.storage.settings.game
        name = wanted if wanted in game_names() else game_names()[0]
        games.set_options(options)
        games.highlighted = games.get_option_index(name)

    async def _present(self, name: str) -> None:
        storage = self.app.storage
        rules = remembered_game(name, storage.settings).rules
        self.query_one("#sheet").border_title = Text(rules.title)
        self.query_one("#rules", Static).update(rule_sheet(rules))
        self.query_one("#sheet .prose").scroll_home(animate=False)
        self.query_one("#resume").display = storage.game_in_progress(name) is not None
        form, self._rules = self.query_one("#form"), None
        async with form.batch():
            await form.remove_children()
            await form.mount_all(self._form(rules))
        self._rules = rules
        self._read_form(rules)

    def _form(self, rules: Rules[Any]) -> list[Widget]:
        settings = self.app.storage.settings
        engines = engine_seats(settings, outside=notation_of(rules).takes_outside_engines)
        sides = [(f"{rules.players[0]}, who starts", 0), (rules.players[1], 1)]
        opponent, rival = chosen_engines(rules, settings)
        return [
            row("Players", picker(zip(_MODE_LABELS, MODES, strict=True), settings.mode, "mode")),
            row("You are", picker(sides, settings.side, "side"), id="side-row"),
            row("Engine", picker(engines, opponent, "opponent"), id="opponent-row"),
            row("Against", picker(engines, rival, "rival"), id="rival-row"),
            row(
                "Seconds", entry(f"{settings.move_time:g}", "seconds"), _aside("a move"), id="time"
            ),
            *(_parameter_row(each, rules.settings[each.name]) for each in rules.parameters),
        ]

    def _read_form(self, rules: Rules[Any]) -> None:
        settings = self.app.storage.settings
        values = {field.id: field.value for field in self.query(Select)}
        values |= {field.id: field.value for field in self.query(Input)}
        chosen: dict[str, Any] = {
            name: values[name] for name in ("mode", "side", "opponent", "rival")
        }
        texts = {each.name: str(values[f"set-{each.name}"]).strip() for each in rules.parameters}
        listed = ",".join(f"{name}={text}" for name, text in texts.items() if text != _AUTOMATIC)
        badge = self.query_one("#badge", Static)
        try:
            game = load_game(f"{rules.name}:{listed}")
            if self._ask_about_engines(chosen, game.rules):
                chosen["move_time"] = read_move_time(str(values["seconds"]))
        except InputError as error:
            self.game, self._fault = None, str(error)
            badge.update(Text(self._fault, palette.BAD))
            return
        if self.game is None or self.game.rules.spec != game.rules.spec:
            self.query_one(BoardView).show(Scene([]))
            self.run_worker(self._preview(game), exclusive=True)
        self.game = game
        badge.update(Text(*_BADGES[self._is_perfect(game)]))
        chosen |= {"game": rules.name, "specs": settings.specs | {rules.name: game.rules.spec}}
        if any(getattr(settings, name) != value for name, value in chosen.items()):
            vars(settings).update(chosen)
            self.app.storage.save_settings()

    def _ask_about_engines(self, chosen: dict[str, Any], rules: Rules[Any]) -> bool:
        """Show the rows that the chosen players need. True if an engine takes a time per move."""
        people = {"one": 1, "two": 2, "watch": 0}[chosen["mode"]]
        count = max(0, (1 if rules.is_solitaire else 2) - people)
        playing: list[Seat] = [chosen["opponent"], chosen["rival"]][:count]
        timed = any(seat.own_move_time is None for seat in playing)
        shown = {
            "side-row": people == count == 1,
            "opponent-row": count > 0,
            "rival-row": count > 1,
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


def _aside(text: str) -> Static:
    return Static(Text(text), classes="aside")


def _parameter_row(parameter: Parameter, value: object) -> Widget:
    name = f"set-{parameter.name}"
    if parameter.accepts is None:
        control: Widget = entry(value, name)
    else:
        words = [_AUTOMATIC] * (parameter.default is None) + [*map(str, parameter.accepts)]
        labels = {"true": "yes", "false": "no"}
        control = picker([(labels.get(word, word), word) for word in words], str(value), name)
    control.tooltip = Text(parameter.meaning)
    return row(parameter.name.capitalize(), control, _aside(parameter.meaning))
