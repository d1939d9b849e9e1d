"""What players of gomoku and its relatives know: line patterns, and attacks by forced moves.

The words are those of the rules' `geometry.py`. A *fork* is a move that makes two winning cells,
as an open four does, so a player who has one to play is two moves from a win.
"""

import numpy as np

from eval.knowledge import Knowledge
from eval.margins import Margins
from movegen.contract import MoveList
from movegen.games.lines import Lines
from movegen.games.lines.board import (
    NO_CELL,
    TURN_KEY,
    Board,
    add_moves,
    cell_of,
    cells_with,
    copy_board,
    follow_ups,
    fork_cell,
    give_turn,
    move_to,
    other_gaps,
    possible_forks,
    stone_key,
    window_starts,
    winning_cell,
)
from movegen.games.lines.geometry import MAKES_FOUR, MAKES_THREE, MAX_WORDS, PLAYER_BITS, Geometry
from movegen.jit import U64, inline, kernel, routine, u64
from movegen.jit.intrinsics import bit, divide, lowest, popcount, without_lowest

DECIDED = 5000
"""A win or a loss within two moves."""

# A cell's worth to a player, for each window in which a stone there would make the pattern. The
# evaluation adds the squares of the worths, so patterns count for most where they cross.
LESS = 1
OWN_THREE, THEIR_THREE = 10, 6
OWN_FOUR, THEIR_FOUR = 32, 16
SQUARES_PER_UNIT = 64
TEMPO = 10

ORDER_SCALE = 400
"""From a cell's worth to both players to the scale of the history."""
ORDER_BASE = -12000

EXACT_CELLS = 16
"""Boards up to this size are searched to the end with no pruning."""

_THREES = MAKES_FOUR - MAKES_THREE
_FOURS = (1 << PLAYER_BITS) - MAKES_FOUR
_PROMISING = (1 << PLAYER_BITS) - 4
"""Four windows with a stone, as beside a lone one, or anything better."""
_CROWD = 8
_MANY_THREES = MAKES_FOUR - 4 * MAKES_THREE
"""Two open threes need four windows."""


@inline
def _worths(prospects: int, mover: int) -> tuple[int, int]:
    """A cell's worth to the mover and to the opponent."""
    own = prospects >> PLAYER_BITS * mover
    theirs = prospects >> PLAYER_BITS * (1 - mover)
    return _worth(own, OWN_THREE, OWN_FOUR), _worth(theirs, THEIR_THREE, THEIR_FOUR)


@inline
def _worth(prospects: int, three: int, four: int) -> int:
    threes, fours = (prospects & _THREES) // MAKES_THREE, (prospects & _FOURS) // MAKES_FOUR
    return LESS * (prospects % MAKES_THREE) + three * threes + four * fours


@inline
def _balance(board: Board, mover: int) -> int:
    """The mover's squared worths less the opponent's. Kept to 32 bits, the loop fills vectors."""
    total = np.int32(0)
    for cell in range(64 * Geometry(board.geometry).words):
        own, theirs = _worths(board.prospects[cell], mover)
        total = np.int32(total + (own + theirs) * (own - theirs))
    return int(total)


@inline
def verdict(board: Board) -> int:
    """`DECIDED`, its opposite, or 0."""
    mover = board.mover
    if board.threatened:
        if winning_cell(board, mover) != NO_CELL:
            return DECIDED
        their_wins = 0
        for word in range(Geometry(board.geometry).words):
            their_wins += popcount(board.wins[MAX_WORDS * (1 - mover) + word])
        if their_wins > 1:
            return -DECIDED
        if their_wins == 0 and fork_cell(board, mover) != NO_CELL:
            return DECIDED
    return 0


@kernel
def evaluate(board: Board) -> int:
    if decided := verdict(board):
        return decided
    # With a constant for the mover, the shifts are constants too.
    balance = _balance(board, 1) if board.mover else _balance(board, 0)
    return TEMPO + max(-DECIDED // 2, min(DECIDED // 2, divide(balance, SQUARES_PER_UNIT)))


@inline
def _score_moves(board: Board, moves: MoveList, count: int) -> int:
    """A stone both builds and blocks, so a cell is ordered by its worth to the two players."""
    for index in range(count):
        own, theirs = _worths(board.prospects[cell_of(moves.moves[index])], board.mover)
        moves.scores[index] = ORDER_BASE + ORDER_SCALE * (own + theirs + max(own, theirs)) // 2
    return count


@inline
def _only(cell: int, word: int) -> U64:
    """A cell as a set, within one word."""
    return bit(cell & 63) if cell >> 6 == word else u64(0)


@routine
def _fork_defences(board: Board, moves: MoveList) -> int:
    """The moves that stop every fork of the opponent's, and the fours that put off the question."""
    words, opponent = Geometry(board.geometry).words, 1 - board.mover
    # Any defence is one of the first fork's three cells, so there are never more to keep track of.
    one = two = three = first_fork = NO_CELL
    for word in range(words):
        cells = possible_forks(board, opponent, word)
        while cells:
            fork = 64 * word + lowest(cells)
            cells = without_lowest(cells)
            wins, first, last = follow_ups(board, opponent, fork)
            if wins < 2:
                continue
            if wins > 2:
                first = last = fork
            if first_fork == NO_CELL:
                one, two, three, first_fork = fork, first, last, fork
            one = one if one in (fork, first, last) else NO_CELL
            two = two if two in (fork, first, last) else NO_CELL
            three = three if three in (fork, first, last) else NO_CELL
    if max(one, two, three) == NO_CELL:
        one = first_fork
    count = 0
    for word in range(words):
        defences = _only(one, word) | _only(two, word) | _only(three, word)
        fours = cells_with(board, board.mover, word, _FOURS)
        count = add_moves(board, word, defences | fours, moves, count)
    return count


@inline
def _answers(board: Board, moves: MoveList) -> int:
    """In order of urgency: win, block a four, fork, or meet the threat of a fork."""
    cell = winning_cell(board, board.mover)
    if cell == NO_CELL:
        cell = winning_cell(board, 1 - board.mover)
    if cell == NO_CELL:
        cell = fork_cell(board, board.mover)
    if cell == NO_CELL:
        return _fork_defences(board, moves)
    moves.moves[0] = move_to(board, cell)
    return 1


@kernel
def quiet_moves(board: Board, moves: MoveList) -> int:
    """The answers to a threat, or else the cells that make a pattern. While stones or such cells
    are few, so do all that are near a stone."""
    if board.over:
        return 0
    if board.threatened:
        return _score_moves(board, moves, _answers(board, moves))
    shape, count = Geometry(board.geometry), 0
    if shape.words > 1 and shape.cell_count - board.vacancies >= _CROWD:
        for word in range(shape.words):
            cells = cells_with(board, 0, word, _PROMISING) | cells_with(board, 1, word, _PROMISING)
            count = add_moves(board, word, cells, moves, count)
        if count >= _CROWD:
            return _score_moves(board, moves, count)
    count = 0
    for word in range(shape.words):
        cells = board.empty[word] & board.near[word]
        cells |= cells_with(board, 0, word, _THREES | _FOURS)
        cells |= cells_with(board, 1, word, _THREES | _FOURS)
        count = add_moves(board, word, cells, moves, count)
    return _score_moves(board, moves, count)


@routine
def _attacks(board: Board, cell: int) -> bool:
    """Whether a stone makes two open threes, or a four and in another line a three.

    A four that makes nothing else only spends a threat.
    """
    shape = Geometry(board.geometry)
    fours = threes = open_threes = 0
    for index in range(shape.crossing_counts[cell]):
        line, place = shape.crossings[cell, index, 0], shape.crossings[cell, index, 1]
        begin, end = window_starts(shape, line, place)
        makes_four, previous, once, twice = False, 0, 0, 0
        for start in range(begin, end):
            gaps = other_gaps(board, board.mover, line, place, start)
            lacking = popcount(gaps)
            makes_four |= lacking == 1
            if lacking == 2 and gaps != previous:
                previous, once, twice = gaps, once | gaps, twice | once & gaps
        fours += makes_four
        threes += once != 0 and not makes_four
        open_threes += twice != 0
    return threes > 0 if fours else open_threes > 1


@kernel
def forcing_moves(board: Board, moves: MoveList) -> int:
    if board.threatened or board.over:
        return 0
    count = 0
    for word in range(Geometry(board.geometry).words):
        cells = cells_with(board, board.mover, word, _FOURS | _MANY_THREES)
        cells &= cells_with(board, board.mover, word, _THREES)
        while cells:
            cell = 64 * word + lowest(cells)
            cells = without_lowest(cells)
            if _attacks(board, cell):
                moves.moves[count] = move_to(board, cell)
                count += 1
    return _score_moves(board, moves, count)


@kernel
def is_legal(board: Board, move: int) -> bool:
    cell = cell_of(move)
    free = board.empty[cell >> 6] & bit(cell & 63) != 0
    return free and move == move_to(board, cell) and not board.over


@kernel
def pass_turn(parent: Board, child: Board) -> bool:
    """One more stone hardly ever hurts its owner, so zugzwang can be ignored."""
    copy_board(parent, child)
    give_turn(child, 1 - parent.mover)
    return True


@kernel
def key_after(board: Board, move: int) -> U64:
    return board.key ^ stone_key(board.mover, cell_of(move)) ^ TURN_KEY


class LinesKnowledge(Knowledge):
    evaluate = evaluate
    quiet_moves = quiet_moves
    forcing_moves = forcing_moves
    is_legal = is_legal
    pass_turn = pass_turn
    key_after = key_after

    margins = Margins(
        aspiration_window=30,
        quiescence_plies=10,
        forcing_plies=3,
        evasions_tried=2,
        reverse_futility_depth=6,
        reverse_futility_margin=90,
        null_move_depth=3,
        null_move_reduction=3,
        late_move_depth=8,
        late_move_base=4,
        reduction_depth=2,
        history_bonus=80,
        history_bonus_limit=700,
    )

    def __init__(self, rules: Lines) -> None:
        super().__init__(rules)
        if rules.cell_count <= EXACT_CELLS:
            self.margins = Margins()
