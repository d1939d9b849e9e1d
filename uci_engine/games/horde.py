from uci_engine.games.chess.variants import variant_manifest

GAME = variant_manifest("Horde", place=24)
