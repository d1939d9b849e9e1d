from uci_engine.kit import Manifest

GAME = Manifest(
    "movegen.games.domineering:Domineering",
    "eval.games.domineering.knowledge:DomineeringKnowledge",
    hints="eval.games.domineering.hints:DomineeringHints",
    encoding="eval.games.domineering.encoding:DomineeringEncoding",
    features="eval.games.domineering.features:DomineeringFeatures",
    place=10,
)
