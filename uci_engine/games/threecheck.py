from uci_engine.games.chess.variants import variant_manifest

GAME = variant_manifest(
    "ThreeCheck",
    place=26,
    uci_variant="3check",
    encoding="eval.games.chess.variant_encodings:ThreeCheckEncoding",
)
