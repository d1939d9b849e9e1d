from uci_engine.games.chess.variants import variant_manifest

GAME = variant_manifest(
    "Antichess", place=23, encoding="eval.games.chess.variant_encodings:AntichessEncoding"
)
