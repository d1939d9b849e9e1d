from uci_engine.kit import Manifest, WithOptions

GAME = Manifest(
    "movegen.games.reversi:Reversi",
    "eval.games.reversi.knowledge:ReversiKnowledge",
    hints="eval.games.reversi.hints:ReversiHints",
    encoding="eval.games.reversi.encoding:ReversiEncoding",
    features="eval.games.reversi.features:ReversiFeatures",
    notation="uci_engine.games.reversi.notation:ReversiNotation",
    coaching="uci_engine.games.reversi.coaching:ReversiCoaching",
    oracles=(WithOptions("uci_engine.games.reversi.endgame:Endgame"),),
    place=3,
)
