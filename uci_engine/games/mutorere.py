from uci_engine.kit import Manifest

GAME = Manifest(
    "movegen.games.mutorere:MuTorere",
    "eval.games.mutorere.knowledge:MuTorereKnowledge",
    hints="eval.games.mutorere.hints:MuTorereHints",
    encoding="eval.games.mutorere.encoding:MuTorereEncoding",
    place=13,
)
