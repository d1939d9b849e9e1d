"""FEN and EPD lines. `chess.Board.from_epd` refuses too much that real files contain."""

import re

import chess

from uci_engine.tournament.errors import excerpt

_POSITION = re.compile(r"((?:[^\s;]+\s+){3}[^\s;]+)((?:\s+\d+(?![^\s;,])){0,2})(.*)")
# A `#` begins a comment, except in `Qh7#` and `bm #3`.
_OPERAND = re.compile(r'"(?P<quoted>[^"]*)"?|(?P<comment>(?:#(?!-?\d)|//).*)|;|[^\s;,"]+')

# Published suites have positions with checks that no game could reach. Engines take them anyway.
_HARMLESS = chess.STATUS_IMPOSSIBLE_CHECK | chess.STATUS_INVALID_CASTLING_RIGHTS


def parse_epd(line: str, chess960: bool = False) -> tuple[chess.Board, dict[str, list[str]]]:
    """A position, and the operands of each opcode after it. Raises `ValueError`."""
    if line.startswith('"') and line.endswith('"'):
        # A spreadsheet saved the line as one cell.
        line = line[1:-1].replace('""', '"')
    match = _POSITION.match(line.strip())
    if not match:
        raise ValueError(f"'{excerpt(line)}' is not a position: it has fewer than four fields")
    operations: dict[str, list[str]] = {}
    operands: list[str] | None = None
    for token in _OPERAND.finditer(match[3]):
        if token[0] == ";" or token["comment"]:
            operands = None
        elif operands is None:
            operands = operations.setdefault(token[0].lower(), [])
        else:
            operands.append(token[0] if token["quoted"] is None else token["quoted"])
    counters = match[2].split() or [*operations.get("hmvc", ["0"]), *operations.get("fmvn", [])]
    return parse_fen(" ".join([*match[1].split(), *counters]), chess960), operations


def parse_fen(fen: str, chess960: bool = False) -> chess.Board:
    """A position that is safe to send to an engine. Raises `ValueError`.

    Castling rights and en-passant squares that the board does not support are dropped. Chess960
    is recognized by its starting positions, and by rights that are written with file letters.
    """
    board = chess.Board(fen, chess960=chess960)
    if board.has_chess960_castling_rights():
        has_file_letters = not set(fen.split()[2]) <= set("KQkq-")
        is_a_start = chess.BaseBoard.chess960_pos(board) is not None
        board.chess960 = chess960 or has_file_letters or is_a_start
    status = board.status()
    if status & chess.STATUS_INVALID_EP_SQUARE:
        board.ep_square = None
        status = board.status()
    if faults := status & ~_HARMLESS:
        names = (str(fault.name).lower().replace("_", " ") for fault in faults)
        raise ValueError(f"the position is impossible: {', '.join(names)}")
    board.castling_rights = board.clean_castling_rights()
    return board
