"""The texts behind the Help menu."""

from importlib.metadata import PackageNotFoundError, version
from typing import Any

from rich.table import Table
from rich.text import Text

from movegen.rules import Rules
from uci_engine.tui import palette
from uci_engine.tui.menus import COMMANDS, key_names
from uci_engine.tui.painter import Mark

_BOARD_KEYS = {
    "Arrows": "Move the cursor",
    "Space or Enter": "Pick up a piece, or play the move",
    "Tab, Shift+Tab": "Next or previous piece or target",
    "Escape": "Put the piece down; stop a tournament",
    "Letters, digits": "Type a move, then Enter",
    "?  and  !": "Hint, and play the best move",
    "PgUp, PgDn": "One move back or forward; also Home and End",
    "Shift+Left, Right": "The same",
    "F10": "The menus",
}
_MARKS = {
    Mark.CURSOR: "The cursor",
    Mark.SELECTED: "The piece that is picked up",
    Mark.TARGET: "Where a move can go",
    Mark.LAST: "The last move",
    Mark.ROUTE: "A move's route",
    Mark.HINT: "The hint; in a review, the better move",
    Mark.THREAT: "After a mistake, what the opponent can do",
    Mark.CHANCE: "After a mistake, what was missed",
    Mark.DRAWN: "An arrow's end or a circle, from the game's record",
    Mark.BLAST: "What a capture blows up",
    Mark.ALERT: "Check, or other danger",
    Mark.WINNING: "What won the game",
}
_GRADES = {
    "!": "The only good move",
    "✓": "The best move that was found, or a book move",
    "~": "Proved to keep the result, but not the best",
    "?!  ?  ??": "An inaccuracy, a mistake, a blunder",
}


def rule_sheet(rules: Rules[Any]) -> Text:
    heading = f"bold {palette.ACCENT}"
    return Text.assemble(
        rules.how_to_play, ("\n\nCan it be solved?\n", heading), (rules.solvability, palette.FAINT)
    )


def shortcuts() -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(style=f"bold {palette.ACCENT}", no_wrap=True)
    table.add_column()
    commands = {key_names(each.keys): each.label for each in COMMANDS.values() if each.keys}
    marks = {f"{m.sides[0]} {m.centre or ' '} {m.sides[1]}": text for m, text in _MARKS.items()}
    for section in (_BOARD_KEYS, commands, marks, _GRADES):
        for key, meaning in section.items():
            table.add_row(Text(key), Text(meaning))
        table.add_row()
    return table


def about() -> str:
    try:
        release = version("zermelo-engine")
    except PackageNotFoundError:
        release = ""
    return (
        f"Zermelo {release}\n\nA chess and board-game engine in Python and numba. It is named for "
        "Ernst Zermelo, who showed in 1913 that a game such as chess has an exact value.\n\n"
        "Free software, under the GNU General Public License, version 3 or later."
    )
