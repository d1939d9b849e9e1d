import random
from itertools import product

import pytest

from movegen.errors import GameError, MoveError, PositionError
from movegen.games.lines import Gomoku, TicTacToe
from movegen.games.lines.board import add_stone
from movegen.games.lines.geometry import (
    MAKES_FOUR,
    MAKES_LESS,
    MAKES_THREE,
    MAX_CELLS,
    PLAYER_BITS,
    board_lines,
    board_windows,
)
from movegen.perft import perft
from movegen.position import Position, Result
from tests.playouts import game, random_game


def played(spec, moves):
    return game(spec).position().play(*moves.split())


@pytest.mark.parametrize(
    ("shape", "windows"), [((3, 2, 3), 8), ((15, 2, 5), 572), ((4, 3, 4), 76), ((15, 2, 2), 812)]
)
def test_the_number_of_ways_to_win(shape, windows):
    assert len(set(board_windows(*shape))) == windows


@pytest.mark.parametrize(
    ("spec", "moves", "counts"),
    [
        ("gomoku", "f8 o1 g8 n2 h8 m3 j8 l4 k8 o15", [215, 45796, 9709179]),
        ("oxo3d", "1a1 1d1 2b2 1d2 3c3 1d3", [58, 3249, 178808, 9661960]),
    ],
)
def test_perft_where_wins_are_near(spec, moves, counts):
    position = played(spec, moves)
    assert [perft(position, depth + 1) for depth in range(len(counts))] == counts


def test_six_in_a_row_wins_gomoku():
    position = played("gomoku", "a8 a1 b8 c1 c8 e1 e8 g1 f8 i1 d8")
    assert position.result == Result(0, "five in a row")
    assert set(position.rules.scene(position.state).winning) == {f"{f}8" for f in "abcdef"}
    with pytest.raises(MoveError, match="the game is over"):
        position.play("h8")


@pytest.mark.parametrize(
    "spec",
    [
        *("gomoku", "gomoku:size=20", "gomoku:size=9,exact=true", "gomoku:size=20,exact=true"),
        *("oxo3d", "tictactoe", "tictactoe:size=5,line=2", "tictactoe:size=9,line=6"),
    ],
)
def test_patterns_kept_move_by_move_equal_a_count_of_the_windows(spec):
    rules, chance = game(spec).rules, random.Random(spec)
    windows = [set(window) for window in board_windows(rules.side, rules.dimensions, rules.goal)]
    beyond = {}
    for line in board_lines(rules.side, rules.dimensions, rules.goal):
        for start, ends in enumerate(zip(line, line[rules.goal - 1 :], strict=False)):
            beyond[ends] = {*line[:start][-1:], *line[start + rules.goal :][:1]}
    position, stones = game(spec).position(), (set(), set())
    while not position.result:
        prospects, wins = [0] * rules.cell_count, [0, 0]
        for player in (0, 1):
            for window in (window for window in windows if not window & stones[1 - player]):
                gaps = window - stones[player]
                if rules.is_exact and beyond[min(window), max(window)] & stones[player]:
                    continue
                for cell in gaps if len(gaps) <= 4 or gaps != window else ():
                    kind = {1: 0, 2: MAKES_FOUR, 3: MAKES_THREE}.get(len(gaps), MAKES_LESS)
                    prospects[cell] += kind << PLAYER_BITS * player
                    wins[player] |= (len(gaps) == 1) << cell
        assert position.state.prospects[: rules.cell_count].tolist() == prospects
        kept = [words.astype("<u8").tobytes() for words in position.state.wins.reshape(2, -1)]
        assert [int.from_bytes(words, "little") for words in kept] == wins
        move = chance.choice(position.codes)
        stones[position.mover].add((move - 1) % MAX_CELLS)
        position = position.after(move)


@pytest.mark.parametrize(
    ("distances", "pattern"),
    [((-1, 1), MAKES_LESS), ((-7, -6, -5, -2, -1, 1, 2, 3, 6, 7), MAKES_THREE)],
)
def test_a_cell_in_32_windows_overflows_no_count(distances, pattern):
    rules = game("tictactoe:size=15,line=8").rules
    middle = 15 * 7 + 7
    for player in (0, 1):
        board = rules.start()
        for step, distance in product((1, 14, 15, 16), distances):
            add_stone(board, player, middle + step * distance)
        assert board.prospects[middle] == 31 * pattern << PLAYER_BITS * player


def test_only_five_win_under_the_exact_rule():
    six = played("gomoku:exact=true", "a8 a1 b8 c1 c8 e1 e8 g1 f8 i1 d8")
    assert six.result is None and Position.parse(six.rules, str(six)) == six
    # The point that would make six across makes five upwards too.
    crossed = played(
        "gomoku:exact=true", "a8 a1 b8 c1 c8 e1 e8 g1 d9 i1 d10 k1 d11 m1 d12 o1 f8 o3"
    )
    assert crossed.play("d8").result == Result(0, "five in a row")
    winning = crossed.rules.scene(crossed.play("d8").state).winning
    assert set(winning) == {"d8", "d9", "d10", "d11", "d12"}


@pytest.mark.parametrize("exact", ["false", "true"])
def test_gomoku_ends_when_a_count_of_the_stones_says_so(exact):
    def run(own, x, y, across, up):
        return (x + across, y + up) in own and 1 + run(own, x + across, y + up, across, up)

    chance, long_rows = random.Random(exact), 0
    for size in [7, 8, 9] * 10 + [20]:
        position, stones = game(f"gomoku:size={size},exact={exact}").position(), (set(), set())
        while not position.result:
            move, own = chance.choice(position.moves), stones[position.mover]
            point = ord(move[0]), int(move[1:])
            steps = (1, 0), (0, 1), (1, 1), (1, -1)
            rows = [1 + run(own, *point, a, b) + run(own, *point, -a, -b) for a, b in steps]
            own.add(point)
            position = position.play(move)
            assert position.state.won == (5 in rows or (exact == "false" and max(rows) > 5))
            long_rows += max(rows) > 5
        assert Position.parse(position.rules, str(position)).result == position.result
    assert long_rows


def test_every_size_and_line_plays_to_an_end():
    chance = random.Random(1)
    for size in range(1, 16):
        for line in range(1, size + 1):
            rules = TicTacToe({"size": str(size), "line": str(line)})
            last = random_game(Position.start(rules), chance)[-1]
            assert Position.parse(rules, str(last)).result == last.result


def test_the_line_defaults_to_the_smaller_of_the_size_and_five():
    assert [TicTacToe({"size": size}).goal for size in ("3", "4", "5", "12")] == [3, 4, 5, 5]
    with pytest.raises(GameError, match="line must be 1 to the size, 3, not 4"):
        TicTacToe({"line": "4"})
    with pytest.raises(GameError, match="size must be 5 to 20"):
        Gomoku({"size": "21"})


def test_the_cube_is_written_layer_by_layer():
    assert str(played("oxo3d", "3B2 1a4")) == "o3/4/4/4|4/4/4/4|4/4/1x2/4|4/4/4/4 x"


@pytest.mark.parametrize(
    ("spec", "text", "cause"),
    [
        ("tictactoe", "xxx/oo1/o2 x", "x has three in a row"),
        ("tictactoe:size=4,line=3", "xxx1/oo1o/xxx1/oo2 o", "more rows than one move"),
        ("tictactoe", "3/3/3|3/3/3", "flat"),
        ("oxo3d", "4/4/4/4 x", "expected 4 layers"),
        ("gomoku", "3/3/3 x", "expected 15 ranks"),
    ],
)
def test_impossible_positions_are_refused(spec, text, cause):
    with pytest.raises(PositionError, match=cause):
        game(spec).position(text)


def test_one_move_may_complete_two_rows():
    assert game("tictactoe").position("xxx/xoo/xoo o").result.winner == 0
