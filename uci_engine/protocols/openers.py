"""Which protocol a first line is in. Only the one that is chosen gets imported."""

import re

UCI = "uci_engine.protocols.uci:Uci"
GOMOCUP = "uci_engine.protocols.gomocup:Gomocup"
NBOARD = "uci_engine.protocols.nboard:NBoard"
GTP = "uci_engine.protocols.gtp:Gtp"

UCI_COMMANDS = (
    *("uci", "ugi", "isready", "setoption", "ucinewgame", "uginewgame", "position", "go", "stop"),
    *("ponderhit", "query", "solve", "d", "eval", "flip", "bench", "debug", "register", "help"),
    "quit",
)
GTP_COMMANDS = (
    *("protocol_version", "name", "version", "known_command", "list_commands", "quit"),
    *("boardsize", "clear_board", "komi", "play", "genmove", "reg_genmove", "undo"),
    *("time_settings", "time_left", "final_score", "showboard", "list_games", "set_game"),
)


def protocol_of(first_line: str) -> str | None:
    """None if it is no protocol's, and so leaves the choice to the next line."""
    if re.match(r"(?i)(START|RECTSTART|ABOUT|INFO)\b", first_line):
        return GOMOCUP
    if re.match(r"nboard\b", first_line):
        return NBOARD
    # Only GTP numbers its commands, and only its controllers wait for an answer to `quit`.
    if re.match(rf"[0-9]+\s+[a-z]|({'|'.join(GTP_COMMANDS)})\b", first_line):
        return GTP
    # UCI has unknown words before a command skipped.
    if not set(UCI_COMMANDS).isdisjoint(first_line.split()):
        return UCI
    # So GTP names the commands that we lack, such as `fixed_handicap` and `gogui-interrupt`.
    return GTP if re.match(r"loadsgf\b|[a-z]+[-_][a-z]", first_line) else None
