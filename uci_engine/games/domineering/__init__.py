from uci_engine.kit import Manifest, WithOptions

GAME = Manifest(
    "movegen.games.domineering:Domineering",
    "eval.games.domineering.knowledge:DomineeringKnowledge",
    hints="eval.games.domineering.hints:DomineeringHints",
    features="eval.games.domineering.features:DomineeringFeatures",
    oracles=(WithOptions("uci_engine.games.domineering.endgame:Endgame"),),
    place=10,
)
