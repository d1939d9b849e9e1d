from uci_engine.kit import Manifest

GAME = Manifest(
    "movegen.games.wolves:Wolves",
    "eval.games.wolves.knowledge:WolvesKnowledge",
    hints="eval.games.wolves.hints:WolvesHints",
    encoding="eval.games.wolves.encoding:WolvesEncoding",
    place=11,
)
