"""A very small chess search in plain Python, so that a clock need not wait for the compiler.

Our own rules may not be compiled yet, so it plays by python-chess's. A warm engine never loads it.
"""

from collections.abc import Sequence

import chess

from movegen.errors import MoveError, PositionError, quoted
from movegen.games.chess import legality
from movegen.games.chess.fen import FAULTS
from movegen.games.chess.rules import Chess
from search.limits import Control, Limits
from search.report import Info
from search.scores import INFINITE, MATE, moves_to_mate
from uci_engine.engine.engine import check_game_length

_VALUES = (0, 100, 310, 320, 500, 950, 0)
_CENTRE = chess.BB_CENTER | chess.BB_C3 | chess.BB_F3 | chess.BB_C6 | chess.BB_F6
_CENTRE_BONUS = 15
_DEEPEST = 3
_UNPLAYABLE = {
    chess.STATUS_MISSING_KING: legality.NO_KING,
    chess.STATUS_TOO_MANY_KINGS: legality.EXTRA_KING,
    chess.STATUS_PAWNS_ON_BACKRANK: legality.PAWN_ON_LAST_RANK,
    chess.STATUS_OPPOSITE_CHECK: legality.KING_EXPOSED,
}


class _OutOfTime(Exception):
    pass


class Standby:
    """A position, and a search of it."""

    def __init__(self, rules: Chess, fen: str | None, moves: Sequence[str]) -> None:
        check_game_length(moves)
        self._board = _board(fen or chess.STARTING_FEN, rules.chess960)
        for text in moves:
            self._board.push(self.parse_move(text))
        self._nodes = 0

    @property
    def mover(self) -> int:
        return int(not self._board.turn)

    def search(self, limits: Limits, seconds: float, control: Control) -> Info:
        board = self._board.copy()
        moves = list(map(self.parse_move, limits.moves)) or list(board.legal_moves)
        if not moves:
            return Info(score=-MATE, mate=0) if board.is_check() else Info(score=0)
        self._nodes, self._has_time = (
            0,
            lambda: control.clock_used < seconds and not control.stopped.is_set(),
        )
        best, score, depth = moves[0], _evaluate(board), 0
        try:
            while depth < _DEEPEST:
                score, best = self._best(board, [best, *moves], depth + 1, -INFINITE, INFINITE, 0)
                depth += 1
        except _OutOfTime:
            pass
        return Info(
            score=score,
            mate=moves_to_mate(score),
            pv=(self._board.uci(best),),
            depth=max(1, depth),
            nodes=self._nodes,
            seconds=control.elapsed,
        )

    def parse_move(self, text: str) -> chess.Move:
        word = text.lower()
        try:
            if word.replace("0", "o") in ("o-o", "o-o-o"):
                return self._board.parse_san(word.upper().replace("0", "O"))
            if move := self._board.parse_uci(word):
                return move
        except ValueError:
            pass
        raise MoveError(f"illegal move {quoted(text)} in {self._board.fen()}")

    def _best(
        self,
        board: chess.Board,
        moves: list[chess.Move],
        depth: int,
        alpha: int,
        beta: int,
        ply: int,
    ) -> tuple[int, chess.Move]:
        best = chess.Move.null()
        for move in moves:
            board.push(move)
            score = -self._score(board, depth - 1, -beta, -alpha, ply + 1)
            board.pop()
            if score > alpha:
                alpha, best = score, move
                if alpha >= beta:
                    break
        return alpha, best

    def _score(self, board: chess.Board, depth: int, alpha: int, beta: int, ply: int) -> int:
        self._nodes += 1
        if not self._has_time():
            raise _OutOfTime
        if not any(board.legal_moves):
            return ply - MATE if board.is_check() else 0
        if depth > 0:
            moves = list(board.legal_moves)
        else:
            # Past the horizon only recaptures are followed, which keeps the tree tiny.
            alpha = max(alpha, _evaluate(board))
            square = chess.BB_SQUARES[board.peek().to_square]
            moves = list(board.generate_legal_captures(to_mask=square)) if alpha < beta else []
        moves.sort(key=lambda move: -_VALUES[board.piece_type_at(move.to_square) or 0])
        return self._best(board, moves, depth, alpha, beta, ply)[0]


def _board(fen: str, chess960: bool) -> chess.Board:
    try:
        board = chess.Board(
            fen, chess960=chess960 or bool("".join(fen.split()[2:3]).strip("KQkq-"))
        )
    except ValueError as error:
        raise PositionError(f"bad FEN {quoted(fen)}: {str(error).partition(':')[0]}") from None
    for status, fault in _UNPLAYABLE.items():
        if board.status() & status:
            raise PositionError(FAULTS[fault].format(quoted(fen)))
    if board.status() & chess.STATUS_INVALID_EP_SQUARE:
        board.ep_square = None
    board.castling_rights = board.clean_castling_rights()
    board.chess960 = chess960 or board.has_chess960_castling_rights()
    return board


def _evaluate(board: chess.Board) -> int:
    def worth(colour: chess.Color) -> int:
        material = sum(
            _VALUES[kind] * len(board.pieces(kind, colour)) for kind in chess.PIECE_TYPES
        )
        return material + _CENTRE_BONUS * chess.popcount(board.occupied_co[colour] & _CENTRE)

    return worth(board.turn) - worth(not board.turn)
