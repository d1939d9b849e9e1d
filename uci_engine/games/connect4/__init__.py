from uci_engine.kit import Manifest, WithOptions

GAME = Manifest(
    "movegen.games.connect4:Connect4",
    "eval.games.connect4.knowledge:Connect4Knowledge",
    hints="eval.games.connect4.hints:Connect4Hints",
    oracles=(WithOptions("uci_engine.games.connect4.perfect:PerfectPlay"),),
    place=4,
)
