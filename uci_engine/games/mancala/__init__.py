from uci_engine.kit import Manifest

GAME = Manifest(
    "movegen.games.mancala:Mancala",
    "eval.games.mancala.knowledge:MancalaKnowledge",
    hints="eval.games.mancala.hints:MancalaHints",
    encoding="eval.games.mancala.encoding:MancalaEncoding",
    features="eval.games.mancala.features:MancalaFeatures",
    coaching="uci_engine.games.mancala.coaching:MancalaCoaching",
    place=5,
)
