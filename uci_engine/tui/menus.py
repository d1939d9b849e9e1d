"""The menu bar, the toolbar and the list of commands behind both and behind the keys."""

from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.screen import ModalScreen, Screen
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from uci_engine.tui import palette
from uci_engine.tui.shell import Shell

WIDE, TALL = 110, 34
"""The columns and rows from which a window counts as large."""


class Command(NamedTuple):
    label: str
    action: str
    """Offered if the screen or the app has this action, and `check_action` allows it."""
    keys: str = ""


MENUS: dict[str, list[Command]] = {
    "Game": [
        Command("Choose a game", "choose_game", "ctrl+g"),
        Command("Library", "library", "ctrl+d"),
        Command("New game", "new_game", "f2,ctrl+n"),
        Command("Rematch, changing sides", "rematch"),
        Command("Undo", "undo", "ctrl+z"),
        Command("Redo", "redo", "ctrl+y"),
        Command("Hint", "hint", "f3"),
        Command("Play the best move", "best", "f4"),
        Command("Flip the board", "flip", "ctrl+f"),
        Command("Pause or resume", "pause", "ctrl+p"),
        Command("Change the players", "players"),
        Command("Offer a draw", "draw"),
        Command("Resign", "resign", "ctrl+r"),
        Command("Abort", "abort"),
        Command("Open a file", "open", "ctrl+o"),
        Command("Save", "save", "ctrl+s"),
        Command("Copy the position (FEN)", "copy_position", "f5"),
        Command("Copy the game (PGN)", "copy_game", "f6"),
        Command("Paste a position or game", "paste", "f7"),
        Command("Quit", "quit", "ctrl+q"),
    ],
    "Study": [
        Command("Review the game", "review", "ctrl+t"),
        Command("Next mistake", "next_mistake", ">"),
        Command("Previous mistake", "previous_mistake", "<"),
        Command("Save with the review", "save_review"),
        Command("Analyse the position", "analyse", "ctrl+k"),
        Command("Show the value of every move", "values", "ctrl+u"),
        Command("Play out a line", "play_line", "ctrl+b"),
        Command("Next variation", "next_variation", "shift+down"),
        Command("Previous variation", "previous_variation", "shift+up"),
        Command("Make this the main line", "promote"),
        Command("Delete this variation", "prune", "delete"),
        Command("Comment on this move", "comment"),
        Command("Mark this move", "mark"),
        Command("Edit a tag", "retag"),
        Command("Bring back what was deleted", "restore"),
        Command("Play on from here", "play_on"),
        Command("Add this line to a repertoire", "add_to_repertoire"),
        Command("Where it left the repertoire", "compare_with_repertoire"),
        Command("Repertoires", "repertoires"),
        Command("Puzzles", "puzzles"),
    ],
    "Tournament": [
        Command("New tournament", "tournament", "f8"),
        Command("Adjudicate this game", "adjudicate", "ctrl+a"),
        Command("Stop", "stop"),
        Command("Resume", "resume"),
        Command("Results", "results"),
        Command("Save the games", "save_games"),
    ],
    "Settings": [
        Command("Preferences", "preferences", "f9"),
        Command("Engines", "engines", "ctrl+e"),
        Command("Show or hide engine lines", "lines", "ctrl+l"),
    ],
    "Help": [
        Command("How to play", "rules"),
        Command("Shortcuts", "shortcuts", "f1"),
        Command("About", "about"),
    ],
}
COMMANDS = {command.action: command for menu in MENUS.values() for command in menu}


def key_names(keys: str) -> str:
    return " or ".join(key.title() for key in keys.split(",") if key)


def command_bindings() -> list[BindingType]:
    return [
        Binding(command.keys, f"command('{command.action}')", show=False)
        for command in COMMANDS.values()
        if command.keys
    ]


class Tool(Static):
    """A word to click. Unlike a button it never takes the keyboard from the board."""

    ALLOW_SELECT = False

    def __init__(self, label: str, action: str, **options: Any) -> None:
        super().__init__(Text(label), **options)
        self.action = action

    def relabel(self, label: str) -> None:
        if self.content != Text(label):
            self.update(Text(label))

    async def on_click(self) -> None:
        await self.screen.run_action(self.action)


class MenuBar(Horizontal):
    app: Shell

    def compose(self) -> ComposeResult:
        for index, title in enumerate(MENUS):
            yield Tool(title, f"menu({index})", id=f"menu-{title.lower()}")
        unstored = Text("Games are not being stored", f"bold {palette.BAD}")
        keys = "F10 Menu  F1 Help  Ctrl+Q Quit"
        yield Static(unstored if self.app.profile.fault else keys, id="reminder")


class Toolbar(Horizontal):
    def __init__(self, tools: Iterable[tuple[str, str]]) -> None:
        """Each tool is a label and the action of a command."""
        super().__init__()
        self._tools = tools

    def compose(self) -> ComposeResult:
        for label, action in self._tools:
            tool = Tool(label, f"command('{action}')", id=action)
            command = COMMANDS[action]
            tool.tooltip = f"{command.label}  {key_names(command.keys)}".strip()
            yield tool


class Page(Screen[None]):
    """A screen with the menu bar."""

    app: Shell

    BINDINGS: ClassVar = [Binding("f10", "menu(0)", show=False), *command_bindings()]

    @property
    def unfinished_business(self) -> str:
        """What whoever leaves should be told is in the library."""
        return ""

    @property
    def has_been_left(self) -> bool:
        """Its timers and messages go on for a moment, while its widgets are being removed."""
        return not self.app.is_running or self not in self.app.screen_stack

    def offers(self, action: str) -> bool:
        exists = hasattr(self, f"action_{action}") or hasattr(self.app, f"action_{action}")
        return exists and bool(self.check_action(action, ()))

    async def action_command(self, action: str | None) -> None:
        if action and self.offers(action):
            await self.run_action(action if hasattr(self, f"action_{action}") else f"app.{action}")

    def action_menu(self, index: int) -> None:
        self.app.push_screen(DropDown(self, index), self.action_command)

    def refresh_tools(self) -> None:
        for tool in self.query("Toolbar Tool"):
            tool.set_class(not self.offers(tool.id or ""), "unavailable")


class DropDown(ModalScreen[str | None]):
    BINDINGS: ClassVar = [
        ("escape,f10", "dismiss"),
        ("left", "neighbour(-1)"),
        ("right", "neighbour(1)"),
    ]

    def __init__(self, page: Page, index: int) -> None:
        super().__init__()
        self._page, self._index = page, index

    def compose(self) -> ComposeResult:
        yield OptionList()

    def on_mount(self) -> None:
        self._open(self._index)

    def action_neighbour(self, step: int) -> None:
        self._open((self._index + step) % len(MENUS))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option.id)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            titles = self._page.query("MenuBar Tool")
            hit = [n for n, title in enumerate(titles) if event.screen_offset in title.region]
            if hit and hit[0] != self._index:
                self._open(hit[0])
            else:
                self.dismiss()

    def _open(self, index: int) -> None:
        self._index = index
        title, commands = list(MENUS.items())[index]
        width = max(len(command.label) for command in commands) + 2
        menu = self.query_one(OptionList)
        menu.set_options(
            Option(
                Text(label.ljust(width) + key_names(keys.split(",")[0])),
                action,
                disabled=not self._page.offers(action),
            )
            for label, action, keys in commands
        )
        menu.border_title = title
        menu.styles.offset = self._page.query("MenuBar Tool")[index].region.x, 1
        keys_width = max(len(key_names(command.keys.split(",")[0])) for command in commands)
        menu.styles.width = width + keys_width + menu.gutter.width
        menu.action_first()
