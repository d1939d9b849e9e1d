from uci_engine.kit import Manifest, Option, WithOptions

GAME = Manifest(
    "movegen.games.checkers:Checkers",
    "eval.games.checkers.knowledge:CheckersKnowledge",
    hints="eval.games.checkers.hints:CheckersHints",
    encoding="eval.games.checkers.encoding:CheckersEncoding",
    notation="uci_engine.games.checkers.notation:CheckersNotation",
    conventions="uci_engine.games.checkers.conventions:CheckersConventions",
    features="eval.games.checkers.features:CheckersFeatures",
    coaching="uci_engine.games.checkers.coaching:CheckersCoaching",
    oracles=(
        WithOptions(
            "uci_engine.games.checkers.endings:Endings", Option("Checkers Tables", "check", True)
        ),
    ),
    place=2,
)
