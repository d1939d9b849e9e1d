from uci_engine.kit import Manifest

GAME = Manifest(
    "movegen.games.halma:Halma",
    "eval.games.halma.knowledge:HalmaKnowledge",
    hints="eval.games.halma.hints:HalmaHints",
    encoding="eval.games.halma.encoding:HalmaEncoding",
    features="eval.games.halma.features:HalmaFeatures",
    coaching="uci_engine.games.halma.coaching:HalmaCoaching",
    place=14,
)
