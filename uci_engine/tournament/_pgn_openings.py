"""Openings from PGN."""

import sys

import chess

from uci_engine.tournament.arbiter import ChessArbiter
from uci_engine.tournament.epd import check_pawns
from uci_engine.tournament.pgn_reader import (
    error_at,
    parse_move,
    read_games,
    setup_of,
    starting_board,
)
from uci_engine.tournament.records import Opening
from uci_engine.tournament.textfiles import TextFile


def read_pgn_openings(file: TextFile, plies: int, chess960: bool) -> list[Opening]:
    """The main line of each game, cut to `plies`."""
    games = list(read_games(file, plies))
    openings: dict[int, Opening] = {}
    # In sorted order each game shares most of its moves with the one before, and those moves need
    # not be parsed again. That makes a large book several times quicker to check.
    arbiter, setup, start = ChessArbiter(), None, None
    spelled: list[str] = []
    played: list[str] = []
    for game in sorted(games, key=lambda game: (setup_of(game), game.moves)):
        if setup_of(game) != setup:
            setup, spelled, played = setup_of(game), [], []
            arbiter.board = starting_board(file, game, chess960)
            try:
                check_pawns(arbiter.board)
            except ValueError as error:
                raise error_at(file, game.place, error) from None
            usual = not arbiter.board.chess960 and arbiter.position() == chess.STARTING_FEN
            start = None if usual else arbiter.position()
        board = arbiter.board
        while spelled != game.moves[: len(spelled)]:
            spelled.pop()
            played.pop()
            board.pop()
        for index in range(len(spelled), len(game.moves)):
            move = parse_move(file, game, index, board)
            board.push(move)
            spelled.append(game.moves[index])
            played.append(sys.intern(move.uci()))
        if verdict := arbiter.verdict():
            cause = f"the game is already over ({verdict.reason}); cut it short with --plies"
            raise error_at(file, game.place, cause)
        openings[game.place] = Opening(start, tuple(played), board.chess960)
    return [openings[game.place] for game in games]
