from uci_engine.games.chess.variants import variant_manifest

GAME = variant_manifest("KingOfTheHill", place=25)
