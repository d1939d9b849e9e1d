from uci_engine.catalogue.manifest import NETWORK_OPTIONS
from uci_engine.kit import Manifest, Option, WithOptions

_SYZYGY_PATH = Option("SyzygyPath", "string")

GAME = Manifest(
    "movegen.games.chess.rules:Chess",
    "eval.games.chess.knowledge:ChessKnowledge",
    features="eval.games.chess.features:ChessFeatures",
    hints="eval.games.chess.hints:ChessHints",
    encoding="eval.games.chess.encoding:ChessEncoding",
    notation="uci_engine.games.chess.notation:ChessNotation",
    conventions="uci_engine.games.chess.conventions:ChessConventions",
    coaching="uci_engine.games.chess.coaching:ChessCoaching",
    configure=WithOptions(
        "uci_engine.games.chess.configure:configure",
        Option("UCI_Chess960", "check", False),
        *NETWORK_OPTIONS,
        _SYZYGY_PATH,
        Option("SyzygyProbeDepth", "spin", 1, 1, 100),
        Option("SyzygyProbeLimit", "spin", 7, 0, 7),
        Option("Syzygy50MoveRule", "check", True),
    ),
    oracles=(
        WithOptions(
            "uci_engine.games.chess.book:Book",
            Option("OwnBook", "check", False),
            Option("BookFile", "string"),
        ),
        WithOptions("uci_engine.games.chess.tablebases:Tablebases", _SYZYGY_PATH),
    ),
    standby="uci_engine.games.chess.standby:Standby",
    console="uci_engine.games.chess.console:ChessConsole",
    protocol="uci",
    uci_variant="chess",
    place=1,
)
