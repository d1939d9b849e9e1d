import pytest

from eval.games.lines.knowledge import DECIDED
from tests.eval.exhaustive import Minimax, considered, late_positions
from tests.playouts import game, listed, sample

GOMOKU = game("gomoku")


def played(black, white):
    """White's stones are played in turn with Black's."""
    black, white = black.split(), white.split()
    moves = [move for pair in zip(black, white, strict=False) for move in pair]
    return GOMOKU.position().play(*moves, *black[len(white) :])


@pytest.mark.parametrize(
    ("black", "white", "answers"),
    [
        ("", "", "h8"),
        ("g8 h8 i8", "a1 o1", "f8 j8"),
        ("g8 h8 j8", "a1 o1", "f8 i8 k8"),
        ("g8 h8 i8", "e8 o1", "f8 j8 k8"),
        ("g8 h8 i8 o15", "a1 b1 c1", "f8 j8 d1 e1"),
        ("g8 h8 i8 j8", "f8 a1 o1", "k8"),
        ("g8 h8 i8 j8 o15", "a1 b1 c1 d1", "e1"),
    ],
)
def test_threats_narrow_the_choice(black, white, answers):
    assert considered("gomoku", played(black, white)) == set(answers.split())


def test_quiet_moves_stay_near_the_stones():
    position = played("h8", "")
    assert len(position.moves) == 224 and len(considered("gomoku", position)) == 16


def test_two_windows_that_lack_the_same_cells_make_no_fork():
    assert not played("e8 f8 i8 j8", "a1 o1 a15 o15").state.threatened


@pytest.mark.parametrize(
    ("black", "white", "attacks"),
    [
        ("f8 g8 h9 h10", "a1 o1 a15 o15", "h8"),
        ("e8 f8 g8 i9 i10", "d8 a1 o1 a15 o15", "i8"),
        ("e8 f8 g8", "d8 a1 o1", ""),
    ],
)
def test_forcing_moves_are_those_that_attack_in_two_lines(black, white, attacks):
    position = played(black, white)
    moves = listed(GOMOKU.knowledge.forcing_moves, position)
    assert set(map(position.move_text, moves)) == set(attacks.split())


def test_patterns_are_ranked_as_players_rank_them():
    def score(black):
        return GOMOKU.knowledge.score(played(black, "a1 o1 a15"))

    assert score("c3 h8 m13") < score("c3 h8 i8") < score("h9 h8 i8") < score("g8 h8 i8") == DECIDED


@pytest.mark.parametrize("spec", ["gomoku", "oxo3d"])
def test_a_mirror_image_scores_the_same(spec):
    for position in sample(spec, 40):
        diagram, mover = str(position).split()
        flipped = "|".join("/".join(layer.split("/")[::-1]) for layer in diagram.split("|"))
        twin = game(spec).position(f"{flipped} {mover}")
        assert game(spec).knowledge.score(twin) == game(spec).knowledge.score(position)


@pytest.mark.parametrize(
    ("spec", "games", "vacancies"),
    [
        ("tictactoe", 1, 9),
        ("tictactoe:size=4,line=3", 6, 9),
        ("tictactoe:size=5,line=4", 6, 8),
        ("gomoku:size=7,exact=true", 10, 7),
    ],
)
def test_the_moves_left_out_are_never_the_only_good_ones(spec, games, vacancies):
    minimax = Minimax()
    for position in late_positions(spec, games, lambda each: len(each.codes) <= vacancies):
        minimax.value(position)
    minimax.check_listed_moves(game(spec).knowledge)
