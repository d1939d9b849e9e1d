import pytest

from movegen.errors import PositionError
from movegen.games.mutorere import MuTorere
from movegen.perft import perft
from movegen.position import Position, Result

RULES = MuTorere()


def naive_moves(text):
    """Each legal move, with the text of the position after it."""
    board, own = text.split()
    enemy, empty, moves = "XO".replace(own, ""), board.index("-"), {}
    for point in (point for point in range(9) if board[point] == own):
        neighbours = [(point - 1) % 8, (point + 1) % 8]
        enters = empty == 8 and any(board[neighbour] == enemy for neighbour in neighbours)
        if point == 8 or empty in neighbours or enters:
            after = list(board)
            after[point], after[empty] = "-", own
            moves["12345678c"[point] + "-" + "12345678c"[empty]] = f"{''.join(after)} {enemy}"
    return moves


def test_perft():
    counts = [perft(Position.start(RULES), depth) for depth in range(1, 17)]
    assert counts == [2, 2, 2, 6, 8, 12, 28, 34, 52, 128, 184, 324, 746, 1052, 1866, 4116]


def test_every_reachable_position_follows_a_naive_version():
    queue = [Position.start(RULES)]
    keys = {queue[0].state.key}
    for position in queue:
        children = {move: position.play(move) for move in position.moves}
        assert {move: str(child) for move, child in children.items()} == naive_moves(str(position))
        assert Position.parse(RULES, str(position)).state.key == position.state.key
        if not children:
            assert position.result.winner == 1 - position.mover
        for child in children.values():
            if child.state.key not in keys:
                keys.add(child.state.key)
                queue.append(child)
    assert len(keys) == len(set(map(str, queue))) == 1180


def test_the_third_occurrence_draws():
    position, texts = Position.start(RULES), []
    while not position.result:
        texts.append(str(position))
        position = next(p for p in map(position.play, position.moves) if p.moves)
    assert position.result == Result(None, "threefold repetition")
    assert texts.count(str(position)) == 2


@pytest.mark.parametrize("text", ["", "XXXXOOOO-", "XXXXXOOO- X", "XXXXOOOO- Z", "XXXXOOOO-- X"])
def test_bad_positions_show_the_form(text):
    with pytest.raises(PositionError, match="as in 'XXXXOOOO- X'"):
        Position.parse(RULES, text)
