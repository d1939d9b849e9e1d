from uci_engine.kit import Manifest, WithOptions

GAME = Manifest(
    "movegen.games.dots:Dots",
    "eval.games.dots.knowledge:DotsKnowledge",
    hints="eval.games.dots.hints:DotsHints",
    encoding="eval.games.dots.encoding:DotsEncoding",
    coaching="uci_engine.games.dots.coaching:DotsCoaching",
    oracles=(WithOptions("uci_engine.games.dots.outlook:Outlook"),),
    place=9,
)
