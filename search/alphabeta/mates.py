"""A search for mates alone: depth-first proof-number search, within a number of plies.

It needs no evaluation and prunes nothing. It goes where the defender has the fewest replies, which
is where mates lie that begin with a sacrifice or turn on zugzwang. A position's proof number
guesses how many more positions must be settled to show a mate, and its disproof number how many to
show that there is none.

Mates go into the table as alpha-beta's own do, so each search builds on the other's. Unsettled
numbers go there too, under keys that include the plies left, so that they can form no cycle.
"""

from movegen.contract import NO_MOVE, count_moves, play
from movegen.jit import U64, inline, kernel, routine, u64
from movegen.jit.intrinsics import scramble
from search.alphabeta.node import count_node, make, recall, remember, repetitions
from search.alphabeta.picker import ALL_QUIETS, BY_HISTORY, begin, is_playable, next_move
from search.alphabeta.state import FRAMES_BEFORE_ROOT, Frame, Worker, position_of, relative
from search.alphabeta.table import EXACT, LOWER, UPPER, fetch_early, probe, store
from search.scores import MATE, MAX_PLY, NO_SCORE, SLOWEST_MATE, final_score

OPEN, NO_MATE = 0, -1
"""What `hunt` gives, other than the plies to a mate."""

_SETTLED = 1 << 30
"""The disproof number of a mate, and the proof number of an escape."""
_MOST_PROOF, _MOST_DISPROOF = _SETTLED - 1, (1 << 15) - 1
"""What an entry has room for."""
_REPEATING_COST = 50
_PATIENCE = 4
"""A move is kept to until it looks worse than the next by one part in this many."""
_MATE_DEPTH = 20
"""A mate is stored as if searched this deep, to keep its place in the table."""


@inline
def _is_attack(worker: Worker, frame: Frame) -> bool:
    return frame.mover == worker.attacker


@inline
def _key(worker: Worker, frame: Frame, plies: int) -> U64:
    """A draw by repetition or by count makes the answer depend on more than the position."""
    position, stale_plies = position_of(frame), worker.margins.stale_plies
    count = position.reversible_plies if 0 < stale_plies < position.reversible_plies + plies else 0
    return position.key ^ scramble(
        worker.hunt_key + u64(worker.attacker + 2 * (plies + MAX_PLY * count))
    )


@inline
def _from_score(worker: Worker, frame: Frame, score: int) -> tuple[int, int, int]:
    is_mate = (score if _is_attack(worker, frame) else -score) >= SLOWEST_MATE
    return (0, _SETTLED, MATE - abs(score) - frame.ply) if is_mate else (_SETTLED, 0, 0)


@inline
def _stored_mate(worker: Worker, frame: Frame) -> tuple[int, int]:
    """Its move, and its plies from here: `MAX_PLY` if the table has none."""
    move, score, _, _, bound, _ = recall(worker, frame)
    is_attack = _is_attack(worker, frame)
    if bound & (LOWER if is_attack else UPPER) and (score if is_attack else -score) >= SLOWEST_MATE:
        return move, MATE - abs(score) - frame.ply
    return NO_MOVE, MAX_PLY


@inline
def _estimate(worker: Worker, frame: Frame, plies: int) -> tuple[int, int, int]:
    """Without searching: the proof and disproof numbers, and the plies to a proved mate."""
    position = position_of(frame)
    frame.mover = position.mover
    fetch_early(worker.table, position.key)
    fetch_early(worker.table, _key(worker, frame, plies))
    count = 0 if position.over else count_moves(worker.rules, position, frame.picker.quiet)
    if not count:
        return _from_score(worker, frame, final_score(worker.rules, position, frame.ply))
    in_line, in_game = repetitions(worker, frame)
    if position.drawn or in_game >= 2 or not plies:
        return _SETTLED, 0, 0
    length = _stored_mate(worker, frame)[1]
    if length <= plies:
        return 0, _SETTLED, length
    proof, _, disproof, _, bound, _ = probe(worker.table, _key(worker, frame, plies))
    if bound:
        return proof, disproof, 0
    # A repetition is not taken for an escape, since another line may come here without one.
    proof, disproof = (1, count) if _is_attack(worker, frame) else (count, 1)
    return proof + _REPEATING_COST * in_line, disproof, 0


@inline
def _expand(worker: Worker, frame: Frame, plies: int) -> int:
    """List the moves with their estimates, as far as one that settles the node, and count them."""
    ledger, child, count = frame.ledger, relative(frame, 1), 0
    child.plies_since_null = frame.plies_since_null + 1
    begin(worker, frame, NO_MOVE, ALL_QUIETS, BY_HISTORY)
    while move := next_move(worker, frame):
        play(worker.rules, position_of(frame), position_of(child), move)
        proof, disproof, length = _estimate(worker, child, plies - 1)
        ledger.moves[count], ledger.lengths[count] = move, length
        ledger.proofs[count], ledger.disproofs[count] = proof, disproof
        count += 1
        count_node(worker)
        if not (proof if _is_attack(worker, frame) else disproof):
            break
    return count


@routine
def _prove(worker: Worker, frame: Frame, plies: int, proof_limit: int, disproof_limit: int) -> None:
    """Work on a position until it is settled or one of its numbers reaches its limit. They are
    left in its ledger."""
    ledger, is_attack, nodes_before = frame.ledger, _is_attack(worker, frame), worker.nodes
    count = _expand(worker, frame, plies)
    while True:
        # The mover needs one good move, and the opponent an answer to every move.
        best, least, next_least, total, most, unsettled = 0, _SETTLED, _SETTLED, 0, 0, 0
        for index in range(count):
            own = ledger.proofs[index] if is_attack else ledger.disproofs[index]
            other = ledger.disproofs[index] if is_attack else ledger.proofs[index]
            total, most, unsettled = total + other, max(most, other), unsettled + (other > 0)
            if own < least:
                best, least, next_least = index, own, least
            else:
                next_least = min(next_least, own)
        if is_attack:
            # The attacker's moves transpose so often that a sum would count much twice.
            proof, disproof = least, min(most + max(0, unsettled - 1), _MOST_DISPROOF)
        else:
            proof, disproof = min(total, _MOST_PROOF), least
        if not (proof and disproof):
            proof, disproof = (_SETTLED, 0) if proof else (0, _SETTLED)
        ledger.proof, ledger.disproof = proof, disproof
        if proof >= proof_limit or disproof >= disproof_limit or worker.stopped:
            break

        rival = min(_SETTLED, next_least + 1 + next_least // _PATIENCE)
        proofs = min(proof_limit, rival) if is_attack else proof_limit - proof + ledger.proofs[best]
        disproofs = (
            disproof_limit - disproof + ledger.disproofs[best]
            if is_attack
            else min(disproof_limit, rival)
        )
        child = relative(frame, 1)
        make(worker, frame, ledger.moves[best])
        child.mover = position_of(child).mover
        worker.keys[worker.earlier_plies + child.ply] = position_of(child).key
        _prove(worker, child, plies - 1, min(proofs, _SETTLED), min(disproofs, _SETTLED))
        ledger.proofs[best], ledger.disproofs[best] = child.ledger.proof, child.ledger.disproof
        ledger.lengths[best] = child.ledger.length

    if proof:
        work = min(_MATE_DEPTH, _bits(worker.nodes - nodes_before))
        store(worker.table, _key(worker, frame, plies), proof, 0, disproof, work, EXACT, False)
        return
    if not is_attack:
        for index in range(count):
            best = index if ledger.lengths[index] > ledger.lengths[best] else best
    ledger.move, ledger.length = ledger.moves[best], ledger.lengths[best] + 1
    if ledger.length < _stored_mate(worker, frame)[1]:
        score = MATE - frame.ply - ledger.length
        score, bound = (score, LOWER) if is_attack else (-score, UPPER)
        remember(worker, frame, ledger.move, score, NO_SCORE, _MATE_DEPTH, bound, False)


@inline
def _bits(number: int) -> int:
    bits = 0
    while number >> bits:
        bits += 1
    return bits


@kernel
def hunt(worker: Worker, is_for_mover: bool, plies: int, nodes: int) -> int:
    """Spend up to `nodes` on finding a mate, for the mover or against, within `plies` of the root;
    a later call goes on from there. Returns its length, with its line in the root's frame, or
    `NO_MATE`, or `OPEN`."""
    root, node_limit = worker.frames[FRAMES_BEFORE_ROOT], worker.node_limit
    worker.attacker = root.mover if is_for_mover else 1 - root.mover
    worker.node_limit = min(node_limit, worker.nodes + nodes)
    _prove(worker, root, plies, _SETTLED, _SETTLED)
    # A stop for any other reason will be noticed again at once.
    worker.node_limit, worker.stopped = node_limit, worker.nodes >= node_limit
    if root.ledger.proof:
        return OPEN if root.ledger.disproof else NO_MATE

    frame, move, root.line_length = root, root.ledger.move, 0
    while move and frame.ply < root.ledger.length:
        root.line[frame.ply], root.line_length = move, frame.ply + 1
        play(worker.rules, position_of(frame), position_of(relative(frame, 1)), move)
        frame = relative(frame, 1)
        frame.mover = position_of(frame).mover
        move = _stored_mate(worker, frame)[0]
        if position_of(frame).over or not (move and is_playable(worker, frame, move)):
            break
    return root.ledger.length
