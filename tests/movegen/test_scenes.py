"""What the games tell a player: pictures, editors, and the reasons for refusing a move."""

import pytest

from tests.playouts import NAMES, game, random_games


@pytest.mark.parametrize("name", NAMES)
def test_the_example_is_a_game_in_progress(name):
    rules = game(name).rules
    assert rules.tagline and rules.example
    assert not game(name).position().play(*rules.example.split()).result


@pytest.mark.parametrize("name", NAMES)
def test_the_rule_sheet_names_no_parameter(name):
    rules = game(name).rules
    assert "=" not in rules.how_to_play
    for parameter in rules.parameters:
        assert parameter.label
        assert len(parameter.words) in (0, len(parameter.accepts or ()))


@pytest.mark.parametrize("name", NAMES)
def test_a_scene_is_arranged_into_its_own_position(name):
    rules = game(name).rules
    for position in random_games(name)[0][:60:7]:
        scene = rules.scene(position.state)
        arranged = rules.parse(rules.arrange(scene, position.mover))
        assert (rules.scene(arranged).cells, arranged.mover) == (scene.cells, position.mover)
        assert {cell.piece for cell in scene.cells} <= {None, *scene.kit}


@pytest.mark.parametrize(
    ("name", "position", "origin", "target", "reason"),
    [
        ("checkers", "B:W18,30:B1,14", None, "1", "must capture"),
        ("checkers", None, "11", "19", "one square forward"),
        ("chess", None, "g1", "g3", "knight jumps"),
        ("chess", "4r1k1/8/8/8/8/8/4N3/4K3 w", None, "e2", "pinned"),
        ("chess", "4r1k1/8/8/8/8/8/4R3/4K3 w", "e2", "a2", "leave your king in check"),
        ("chess", "4r1k1/8/8/8/8/8/P7/4K3 w", None, "a2", "is in check"),
        ("chess", "5rk1/8/8/8/8/8/8/4K2R w K", "e1", "g1", "clear and safe"),
        ("chess", "6k1/8/8/8/8/8/8/4K2R w -", "e1", "h1", "has moved"),
        ("chess", "5rk1/8/8/8/8/8/8/4K3 w -", "e1", "f1", "would be in check"),
        ("reversi", None, None, "a1", "must trap"),
        ("mancala", None, None, "n2", "your own side"),
        ("mancala", "0,4,4,4,4,4/4 4,4,4,4,4,4/0 1", None, "s1", "empty"),
        ("mutorere", None, None, "2", "beside an enemy"),
        ("wolves", "e1 c7 wolves", "c7", "b8", "never back"),
        ("domineering", None, "a1", "b1", "one above the other"),
        ("dots", None, "a1", "b2", "next to each other"),
    ],
)
def test_a_refusal_gives_the_rule(name, position, origin, target, reason):
    assert reason in game(name).rules.refusal(game(name).position(position).state, origin, target)


@pytest.mark.parametrize(
    ("spec", "position", "move", "shortcuts"),
    [
        ("chess", "4k3/8/8/8/8/8/8/R3K2R w KQ", "e1g1", [("e1", "h1")]),
        ("chess", "4k3/8/8/8/8/8/8/R3K2R w KQ", "e1c1", [("e1", "a1")]),
        ("chess:chess960=true", "4k3/8/8/8/8/8/8/RK5R w HA", "b1h1", [("b1", "g1")]),
        ("chess:chess960=true", "4k3/8/8/8/8/8/8/RK5R w HA", "b1a1", []),
        ("dots", None, "a1b1", [("a1", "b1"), ("b1", "a1")]),
    ],
)
def test_a_move_can_be_made_in_more_than_one_way(spec, position, move, shortcuts):
    scene = game(spec).rules.scene(game(spec).position(position).state)
    assert list(scene.gestures[move].shortcuts) == shortcuts


@pytest.mark.parametrize(
    ("spec", "heading", "said", "unsaid"),
    [
        ("chess:chess960=true", "Chess960", "shuffled", "Checkmate the king"),
        ("tictactoe:size=4", "Tic-tac-toe (4x4)", "four in a row", "hree in a row"),
        ("nim:piles=3 4 5,misere=true", "Nim (rows 3-4-5, misère)", "match loses", "wins"),
        ("halma:players=1", "Halma (solitaire)", "alone", "draw"),
        ("gomoku:size=9,exact=true", "Gomoku (9x9, exactly five)", "exactly five", "or more"),
        ("mancala:capture=nonempty", "Mancala (no empty captures)", "it stays", "choose"),
        ("dots:rows=2,cols=3", "Dots and boxes (3x2)", "boxes", "5x5"),
    ],
)
def test_a_variant_says_what_is_played(spec, heading, said, unsaid):
    rules, usual = game(spec).rules, game(spec.partition(":")[0]).rules
    assert (rules.heading, usual.heading) == (heading, usual.title)
    assert said in rules.how_to_play
    assert unsaid not in rules.tagline + rules.how_to_play


@pytest.mark.parametrize("name", NAMES)
def test_the_smallest_board_has_a_move(name):
    for parameter in game(name).rules.parameters:
        if isinstance(parameter.accepts, range):
            assert not game(f"{name}:{parameter.name}={parameter.accepts[0]}").position().result


@pytest.mark.parametrize(
    ("spec", "fen"),
    [
        ("chess", "r3k2r/8/8/8/8/8/8/R3K2R w Kq - 0 1"),
        ("chess", "r3k2r/8/8/8/8/8/8/R3K2R w - - 0 1"),
        ("chess:chess960=true", "1rk3r1/8/8/8/8/8/8/1RK3R1 w Gb - 0 1"),
    ],
)
def test_arranging_keeps_the_rights_to_castle(spec, fen):
    rules = game(spec).rules
    scene = rules.scene(rules.parse(fen))
    assert len(scene.rights) == 4
    assert rules.format(rules.parse(rules.arrange(scene, 0))) == fen
