"""What every node does, in the main search and in quiescence alike."""

from eval.knowledge import NOT_IN_TABLES, TABLE_WIN, evaluate
from eval.knowledge import probe as probe_ending
from movegen.contract import play
from movegen.jit import inline
from movegen.jit.intrinsics import atomic_load, call
from search.alphabeta.history import fetch_corrections
from search.alphabeta.state import (
    Frame,
    Root,
    Worker,
    knowledge_of,
    margins_of,
    position_of,
    relative,
    rules_of,
)
from search.alphabeta.table import EXACT, LOWER, NO_BOUND, UPPER, fetch_early, probe, store
from search.scores import (
    INFINITE,
    MATE,
    MAX_PLY,
    NO_SCORE,
    SLOWEST_MATE,
    WON,
    final_score,
    is_decisive,
    shift_mate,
)

_POLL_MASK = 511
"""The stop flag is read once in this many nodes, so that even a stopped search does a little."""


@inline
def repetitions(worker: Worker, frame: Frame) -> tuple[int, int]:
    """How often this position has stood in the line, and how often in the game up to the root."""
    position, here = position_of(frame), worker.earlier_plies + frame.ply
    worker.keys[here] = position.key
    in_line = in_game = 0
    for plies_ago in range(2, min(position.reversible_plies, frame.plies_since_null) + 1):
        if worker.keys[here - plies_ago] == position.key:
            in_line += plies_ago < frame.ply
            in_game += plies_ago >= frame.ply
    return in_line, in_game


@inline
def draw_score(worker: Worker, frame: Frame) -> int:
    return worker.draw_scores[frame.mover]


@inline
def ended_score(worker: Worker, frame: Frame) -> int:
    """The score of a position that has no moves."""
    score = final_score(rules_of(worker), position_of(frame), frame.ply)
    return score if score else draw_score(worker, frame)


@inline
def can_repeat(worker: Worker, frame: Frame) -> bool:
    """Whether the mover has a move back to a position of the line, and so has a draw in hand."""
    entry = knowledge_of(worker).returns_to
    if entry and margins_of(worker).foresees_repetition:
        reach = min(position_of(frame).reversible_plies, frame.plies_since_null, frame.ply - 1)
        for plies_ago in range(3, reach + 1, 2):
            if call(entry, frame.position, relative(frame, -plies_ago).position, 0):
                return True
    return False


@inline
def firmed(worker: Worker, score: int, beta: int) -> int:
    """A score that has failed high, drawn back towards beta."""
    if is_decisive(score) or is_decisive(beta):
        return score
    return score - ((score - beta) * margins_of(worker).firmness >> 10)


@inline
def static_evaluation(worker: Worker, frame: Frame) -> int:
    return evaluate(knowledge_of(worker), position_of(frame), worker.workspace, frame.ply)


@inline
def enter(worker: Worker, frame: Frame) -> int:
    """Begin a node. Returns its score if that needs no search, and otherwise `NO_SCORE`."""
    position = position_of(frame)
    frame.line_length = 0
    frame.mover = position.mover
    worker.seldepth = max(worker.seldepth, frame.ply)
    if not frame.ply:
        return NO_SCORE  # A move is wanted even where a draw could be claimed.
    if position.over:
        return ended_score(worker, frame)
    # One repetition inside the line is a draw, since whoever chose it can choose it again.
    in_line, in_game = repetitions(worker, frame)
    if position.drawn or in_line or in_game >= 2:
        return draw_score(worker, frame)
    if frame.ply >= MAX_PLY - 1:
        return static_evaluation(worker, frame)
    if knowledge_of(worker).anticipate:
        call(knowledge_of(worker).anticipate, frame.position, worker.workspace, frame.ply)
    return NO_SCORE


@inline
def recall(worker: Worker, frame: Frame) -> tuple[int, int, int, int, int, bool]:
    """What `probe` gives, with a mate counted from the root.

    Stored mates build on one another. One that would come after a draw by move count is no win,
    and one too long for the scale would pass for some other kind of score.
    """
    position, stale_plies = position_of(frame), margins_of(worker).stale_plies
    move, score, evaluation, depth, bound, was_principal = probe(worker.table, position.key)
    plies_to_mate = MATE - abs(score)
    is_too_late = 0 < stale_plies < position.reversible_plies + plies_to_mate
    if abs(score) >= SLOWEST_MATE and (is_too_late or abs(score) - frame.ply < SLOWEST_MATE):
        score, bound = 0, NO_BOUND
    return move, shift_mate(score, -frame.ply), evaluation, depth, bound, was_principal


@inline
def remember(
    worker: Worker,
    frame: Frame,
    move: int,
    score: int,
    evaluation: int,
    depth: int,
    bound: int,
    was_principal: bool,
) -> None:
    """What is found after a stop rests on unfinished work, and is not kept."""
    if not worker.stopped:
        key, score = position_of(frame).key, shift_mate(score, frame.ply)
        store(worker.table, key, move, score, evaluation, depth, bound, was_principal)


@inline
def is_proof(worker: Worker, bound: int, score: int) -> bool:
    """Whether a stored result says "mates in so many or fewer", or "is mated". No move of the
    loser's is ever pruned, so that is true at any depth."""
    is_mate = abs(score) >= SLOWEST_MATE and margins_of(worker).deeper_entries
    return bool(is_mate and bound & (LOWER if score > 0 else UPPER))


@inline
def look_up_ending(worker: Worker, frame: Frame, depth: int) -> tuple[int, int]:
    """The least and the most that the position is worth, by the game's endgame tables."""
    # Tables come and go, so this entry is never among the constants of `knowledge_of`.
    found = probe_ending(worker.knowledge, position_of(frame), worker.prober, depth)
    if found == NOT_IN_TABLES:
        return -INFINITE, INFINITE
    worker.table_hits += 1
    if abs(found) < TABLE_WIN:
        drawn = found + draw_score(worker, frame)
        return drawn, drawn
    won = WON + (1 if rules_of(worker).scored else MAX_PLY - frame.ply)
    return (won, INFINITE) if found > 0 else (-INFINITE, -won)


@inline
def fetch_entry_after(worker: Worker, frame: Frame, move: int) -> None:
    """Memory is slow, so ask for a child's entry as soon as its move is a candidate."""
    if knowledge_of(worker).key_after:
        fetch_early(worker.table, call(knowledge_of(worker).key_after, frame.position, move, 0))


@inline
def make(worker: Worker, frame: Frame, move: int) -> None:
    """Play a move into the next frame, and count it as a node."""
    child = position_of(relative(frame, 1))
    play(rules_of(worker), position_of(frame), child, move)
    fetch_early(worker.table, child.key)
    frame.move = move
    fetch_corrections(worker, relative(frame, 1))
    relative(frame, 1).plies_since_null = frame.plies_since_null + 1
    count_node(worker)


@inline
def count_node(worker: Worker) -> None:
    worker.nodes += not worker.stopped
    if worker.nodes >= worker.node_limit or (
        not worker.nodes & _POLL_MASK and atomic_load(worker.stop_flag)
    ):
        worker.stopped = 1


@inline
def moves_again(frame: Frame) -> bool:
    """Whether the move just made earned another turn, so that score and window keep their sign."""
    return position_of(relative(frame, 1)).mover == frame.mover


@inline
def extend_line(frame: Frame, move: int) -> None:
    """The principal variation from here is now `move`, then its child's."""
    child = relative(frame, 1)
    frame.line[0] = move
    for index in range(child.line_length):
        frame.line[index + 1] = child.line[index]
    frame.line_length = child.line_length + 1


@inline
def promote(root: Root, index: int, place: int) -> None:
    move, nodes = root.moves[index], root.nodes[index]
    for later in range(index, place, -1):
        root.moves[later], root.nodes[later] = root.moves[later - 1], root.nodes[later - 1]
    root.moves[place], root.nodes[place] = move, nodes


@inline
def note_root_move(worker: Worker, score: int, alpha: int, beta: int) -> None:
    """Keep up the root's outcome after each move, since the search may be stopped at any time."""
    root = worker.root
    root.nodes[root.current] += worker.nodes - root.nodes_before
    if worker.stopped:
        return
    root.score = max(root.score, score)
    if score > alpha:
        root.bound = LOWER if score >= beta else EXACT
        promote(root, root.current, root.first)
