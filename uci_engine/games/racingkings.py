from uci_engine.games.chess.variants import variant_manifest

GAME = variant_manifest("RacingKings", place=27)
