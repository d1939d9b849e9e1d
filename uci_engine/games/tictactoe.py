from uci_engine.kit import Manifest

GAME = Manifest(
    "movegen.games.lines:TicTacToe",
    "eval.games.lines.knowledge:LinesKnowledge",
    hints="eval.games.lines.hints:square_hints",
    encoding="eval.games.lines.encoding:LinesEncoding",
    coaching="uci_engine.games.gomoku.coaching:LinesCoaching",
    place=7,
)
