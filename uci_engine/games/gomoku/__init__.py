from uci_engine.kit import Manifest

GAME = Manifest(
    "movegen.games.lines:Gomoku",
    "eval.games.lines.knowledge:LinesKnowledge",
    hints="eval.games.lines.hints:LargeBoardHints",
    encoding="eval.games.lines.encoding:LinesEncoding",
    features="eval.games.lines.features:GomokuFeatures",
    coaching="uci_engine.games.gomoku.coaching:GomokuCoaching",
    place=6,
)
