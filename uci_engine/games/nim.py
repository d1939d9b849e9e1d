from uci_engine.kit import Manifest

GAME = Manifest(
    "movegen.games.nim:Nim",
    "eval.games.nim.knowledge:NimKnowledge",
    hints="eval.games.nim.hints:NimHints",
    encoding="eval.games.nim.encoding:NimEncoding",
    place=12,
)
