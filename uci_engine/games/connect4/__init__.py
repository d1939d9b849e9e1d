from uci_engine.kit import Manifest, WithOptions

GAME = Manifest(
    "movegen.games.connect4:Connect4",
    "eval.games.connect4.knowledge:Connect4Knowledge",
    hints="eval.games.connect4.hints:Connect4Hints",
    encoding="eval.games.connect4.encoding:Connect4Encoding",
    oracles=(WithOptions("uci_engine.games.connect4.perfect:PerfectPlay"),),
    coaching="uci_engine.games.connect4.coaching:Connect4Coaching",
    place=4,
)
