from uci_engine.kit import Manifest

GAME = Manifest(
    "movegen.games.lines:Oxo3d",
    "eval.games.lines.knowledge:LinesKnowledge",
    hints="eval.games.lines.hints:CubeHints",
    encoding="eval.games.lines.encoding:LinesEncoding",
    features="eval.games.lines.features:CubeFeatures",
    coaching="uci_engine.games.gomoku.coaching:LinesCoaching",
    place=8,
)
