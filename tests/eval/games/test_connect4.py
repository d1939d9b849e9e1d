from eval.games.connect4.knowledge import DECIDED, ZUGZWANG
from tests.eval.exhaustive import considered
from tests.playouts import game, random_games

GAME = game("connect4")
POSITIONS = [each for positions in random_games("connect4") for each in positions if each.codes]


def wins(position):
    results = {move: position.play(move).result for move in position.moves}
    return {move for move, result in results.items() if result and result.winner is not None}


def test_it_lists_a_win_or_else_exactly_the_moves_that_do_not_lose_at_once():
    kinds = set()
    for position in POSITIONS:
        moves, score = considered("connect4", position), GAME.knowledge.score(position)
        safe = {move for move in position.moves if not wins(position.play(move))}
        if wins(position):
            assert len(moves) == 1 and moves <= wins(position) and score == DECIDED
        elif safe:
            assert moves == safe and abs(score) < DECIDED
        else:
            assert len(moves) == 1 and score == -DECIDED
        kinds.add((bool(wins(position)), bool(safe)))
    assert kinds >= {(True, True), (False, True), (False, False)}


def test_a_mirror_image_scores_the_same():
    for position in POSITIONS:
        grid, mover = str(position).split()
        mirrored = GAME.position("/".join(row[::-1] for row in grid.split("/")) + " " + mover)
        assert GAME.knowledge.score(mirrored) == GAME.knowledge.score(position)


def test_a_threat_counts_on_its_owners_rows():
    def for_red(text):
        position = GAME.position(text)
        return GAME.knowledge.score(position) * (-1 if position.mover else 1)

    red_on_the_third, red_on_the_second = "7/7/7/xxx4/oox4/xoo3o x", "7/7/7/7/xxx3o/xoo3o x"
    assert for_red(red_on_the_third) > for_red(red_on_the_second) + ZUGZWANG / 2
    yellow_on_the_second = "7/7/7/7/ooo3x/xxo3x x"
    assert for_red(yellow_on_the_second) < -ZUGZWANG
