"""Chess as its options would have it."""

from collections.abc import Callable, Mapping
from os.path import expanduser
from pathlib import Path
from typing import Any

from eval.games.chess.knowledge import ChessKnowledge
from eval.games.chess.syzygy.folders import Tables, find_files
from movegen.games.chess.rules import Chess
from uci_engine.catalogue.registry import Game


def configure(game: Game, options: Mapping[str, Any], notice: Callable[[str], None]) -> Game:
    rules = Chess({"chess960": "true"}) if options["UCI_Chess960"] else game.rules
    network = Path(expanduser(options["EvalFile"])) if options["EvalFile"] else None
    tables = None
    # The `Tablebases` oracle says what is in the folders, and only when they change.
    if paths := find_files(options["SyzygyPath"], lambda text: None):
        tables = Tables(
            paths,
            notice,
            most_pieces=options["SyzygyProbeLimit"],
            least_depth=options["SyzygyProbeDepth"],
            counts_moves=options["Syzygy50MoveRule"],
        )
    learned = ChessKnowledge(rules, network, tables)
    return Game(rules, learned if options["Use NNUE"] else learned.plain)
