from uci_engine.games.chess.variants import variant_manifest

GAME = variant_manifest(
    "Crazyhouse", place=21, encoding="eval.games.chess.variant_encodings:CrazyhouseEncoding"
)
