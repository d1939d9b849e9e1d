"""The games, by name. Adding one takes a line here."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from movegen.errors import GameError, quoted

if TYPE_CHECKING:
    from eval.knowledge import Knowledge
    from movegen.position import Position
    from movegen.rules import Rules

# Rules and knowledge are named, not imported, so that only the game in use is loaded.
_GAMES = {
    "chess": ("movegen.chess.rules:Chess", "eval.chess.knowledge:ChessKnowledge"),
    "checkers": ("movegen.checkers:Checkers", "eval.checkers:CheckersKnowledge"),
    "reversi": ("movegen.reversi:Reversi", "eval.reversi:ReversiKnowledge"),
    "connect4": ("movegen.connect4:Connect4", "eval.connect4:Connect4Knowledge"),
    "mancala": ("movegen.mancala:Mancala", "eval.mancala:MancalaKnowledge"),
    "gomoku": ("movegen.lines:Gomoku", "eval.lines:LinesKnowledge"),
    "tictactoe": ("movegen.lines:TicTacToe", "eval.lines:LinesKnowledge"),
    "oxo3d": ("movegen.lines:Oxo3d", "eval.lines:LinesKnowledge"),
    "dots": ("movegen.dots:Dots", "eval.dots:DotsKnowledge"),
    "domineering": ("movegen.domineering:Domineering", "eval.domineering:DomineeringKnowledge"),
    "wolves": ("movegen.wolves:Wolves", "eval.wolves:WolvesKnowledge"),
    "nim": ("movegen.nim:Nim", "eval.nim:NimKnowledge"),
    "mutorere": ("movegen.mutorere:MuTorere", "eval.mutorere:MuTorereKnowledge"),
    "halma": ("movegen.halma:Halma", "eval.halma:HalmaKnowledge"),
}


@dataclass(frozen=True)
class Game:
    """One game with its parameters chosen."""

    rules: "Rules[Any]"
    knowledge: "Knowledge"

    def position(self, text: str | None = None) -> "Position":
        """The position that `text` describes, or the start."""
        from movegen.position import Position

        return Position.start(self.rules) if text is None else Position.parse(self.rules, text)


def game_names() -> list[str]:
    return list(_GAMES)


def load_game(spec: str) -> Game:
    """The game named by, say, `tictactoe:size=4,line=3`. Nothing is compiled until it is used."""
    name, _, listed = (part.strip() for part in spec.partition(":"))
    if name.lower() not in _GAMES:
        raise GameError(f"unknown game {quoted(name)}; the games are {', '.join(_GAMES)}")
    settings: dict[str, str] = {}
    for item in filter(str.strip, listed.split(",")):
        key, equals, value = (part.strip() for part in item.partition("="))
        if not equals:
            raise GameError(f"a game's parameter is written NAME=VALUE, not {quoted(item)}")
        if key.lower() in settings:
            raise GameError(f"the parameter {quoted(key)} is given twice")
        settings[key.lower()] = value
    rules_type, knowledge_type = map(resolve_name, _GAMES[name.lower()])
    rules = rules_type(settings)
    return Game(rules, knowledge_type(rules))
