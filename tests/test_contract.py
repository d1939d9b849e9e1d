"""What every registered game must do. A new game is held to this with no edit here."""

import ctypes
import random

import pytest

from eval.knowledge import MAX_EVALUATION
from movegen.contract import MAX_MOVES, NO_MOVE, NOISY, Header
from movegen.errors import MoveError
from movegen.jit import aligned_zeros
from movegen.perft import perft
from movegen.position import REMEMBERED_PLIES, Position
from tests.playouts import (
    LONGEST_GAME,
    NAMES,
    SPECS,
    candidates,
    game,
    listed,
    random_games,
    sample,
)

KNOWN_PERFT = {
    "chess": (20, 400, 8902, 197281, 4865609),
    "checkers": (7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680),
    "reversi": (4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571056),
    "connect4": (7, 49, 343, 2401, 16807, 117649, 823536, 5673234),
    "mancala": (6, 35, 185, 942, 4685, 23169, 113959, 559885, 2743126),
    "mancala:capture=nonempty": (6, 35, 185, 942, 4690, 23233, 114430, 563055, 2763490),
    "gomoku": (225, 50400, 11239200),
    "tictactoe": (9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872),
    "tictactoe:size=4,line=3": (16, 240, 3360, 43680, 524160, 5518656),
    "oxo3d": (64, 4032, 249984, 15249024),
    "dots": (60, 3540, 205320, 11703240),
    "dots:rows=3,cols=3": (24, 552, 12144, 255024, 5100480),
    "domineering": (56, 2940, 146580, 6823548),
    "wolves": (2, 14, 56, 344, 1032, 6264, 23387, 141427, 442493, 2674123),
    "nim": (16, 206, 2116, 17338, 113912),
    "mutorere": (2, 2, 2, 6, 8, 12, 28, 34, 52, 128),
    "halma": (24, 576, 20050, 700034),
}

every_game = pytest.mark.parametrize("spec", SPECS)


def observed(spec, position):
    """All that the search can learn of a position, but for its past."""
    state = position.state
    return {
        "text": str(position),
        "key": state.key,
        "structure": state.structure_keys.tolist(),
        "mover": state.mover,
        "threatened": bool(position.codes and state.threatened),
        "moves": sorted(position.codes),
        "value": game(spec).knowledge.score(position)
        if position.codes
        else position.rules.outcome(state),
    }


def bytes_of(record):
    return ctypes.string_at(record.address, record.dtype.itemsize)


@pytest.mark.parametrize("spec", KNOWN_PERFT)
def test_perft_gives_the_known_counts(spec):
    counts, start = KNOWN_PERFT[spec], game(spec).position()
    assert tuple(perft(start, depth + 1) for depth in range(len(counts))) == counts


@pytest.mark.parametrize("name", NAMES)
def test_a_game_describes_itself(name):
    rules = game(name).rules
    assert (rules.name, rules.spec) == (name, name)
    assert rules.title and rules.how_to_play and rules.solvability
    assert issubclass(rules.state, Header)
    assert game(name).position().mover == 0


@every_game
def test_random_games_end_by_the_rules(spec):
    for positions in random_games(spec):
        assert len(positions) <= LONGEST_GAME
        assert positions[-1].result.reason


@every_game
def test_the_header_tells_the_truth(spec):
    for positions in random_games(spec):
        last_seen = {}
        for ply, position in enumerate(positions):
            state, rules = position.state, position.rules
            assert state.mover in (0, 1)
            assert not (state.over and position.codes)
            assert 0 <= state.reversible_plies <= REMEMBERED_PLIES
            assert ply - last_seen.get(state.key, ply) <= state.reversible_plies, position
            last_seen[state.key] = ply
            if rules.count_moves:
                assert rules.count_moves(state) == len(position.codes)


@every_game
def test_a_position_read_from_its_text_is_the_one_reached_by_play(spec):
    """Parsing works the key out afresh, where playing updates it."""
    for position in sample(spec, 60):
        text = str(position)
        assert text.isascii() and text.isprintable() and "moves" not in text
        assert observed(spec, game(spec).position(text)) == observed(spec, position)


@every_game
def test_equal_keys_mean_equal_futures(spec):
    seen = {}
    for parent in sample(spec, 30):
        for position in map(parent.after, parent.codes[:12]):
            future = position.mover, sorted(position.codes), position.rules.outcome(position.state)
            if position.codes:
                assert seen.setdefault(position.state.key, future) == future, position


@every_game
def test_moves_are_distinct_words_that_read_back(spec):
    for position in sample(spec, 20):
        codes, texts = position.codes, position.moves
        assert NO_MOVE not in codes
        assert len(set(codes)) == len(set(texts)) == len(codes) <= MAX_MOVES
        assert all(text.split() == [text.lower()] for text in texts)
        for code, text in list(zip(codes, texts, strict=True))[:: len(codes) // 4 + 1]:
            assert position.parse_move(text) == position.parse_move(text.upper()) == code
        with pytest.raises(MoveError, match="z99"):
            position.play("z99")


@every_game
def test_play_writes_the_whole_child_and_leaves_the_parent_alone(spec):
    chance = random.Random(1)
    for parent in sample(spec, 30):
        if parent.codes:
            move, before = chance.choice(parent.codes), bytes_of(parent.state)
            used = parent.rules.state.new()
            ctypes.memset(used.address, 0x55, used.dtype.itemsize)
            parent.rules.play(parent.state, used, move)
            assert bytes_of(parent.state) == before
            clean = parent.after(move)
            for field in Header.dtype.names[2:]:
                assert getattr(used, field) == getattr(clean.state, field), field
            assert observed(spec, Position(parent.rules, used)) == observed(spec, clean)


@every_game
def test_noisy_and_quiet_moves_divide_legal_ones_between_them(spec):
    knowledge = game(spec).knowledge
    for position in sample(spec, 150):
        if position.codes:
            noisy, searched = (
                listed(knowledge.noisy_moves, position),
                candidates(knowledge, position),
            )
            assert searched and len(set(searched)) == len(searched), position
            assert set(searched) <= set(position.codes), position
            assert {move for move in position.codes if move & NOISY} == set(noisy), position


@every_game
def test_optional_entries_agree_with_the_rules(spec):
    knowledge, chance = game(spec).knowledge, random.Random(2)
    positions = [position for position in sample(spec, 40) if position.codes]
    strangers = [move for position in positions for move in position.codes]
    for position in positions:
        state = position.state
        for move in () if state.threatened else listed(knowledge.forcing_moves, position):
            assert move in position.codes and not move & NOISY
            child = position.after(move)
            assert child.state.threatened or not child.codes, position
        if knowledge.is_legal:
            assert all(knowledge.is_legal(state, move) for move in position.codes), position
            # A move that misstates its circumstances may pass, if it does what a legal one does.
            children = {position.after(move).state.key for move in position.codes}
            for move in chance.choices(strangers, k=40) + [
                chance.getrandbits(32) for _ in range(20)
            ]:
                assert (
                    not knowledge.is_legal(state, move)
                    or position.after(move).state.key in children
                )
        child = position.rules.state.new()
        if knowledge.pass_turn and not state.threatened and knowledge.pass_turn(state, child):
            assert child.mover != state.mover and child.key != state.key


@every_game
def test_an_evaluation_kept_along_a_line_equals_a_fresh_one(spec):
    knowledge, rules = game(spec).knowledge, game(spec).rules
    line = [position for position in random_games(spec)[0][:40] if position.codes]
    stack, workspace = aligned_zeros(len(line), rules.state.dtype), knowledge.workspace()
    for height, position in enumerate(line):
        address = stack[height:].ctypes.data
        ctypes.memmove(address, position.state.address, stack.itemsize)
        arguments = (address, workspace, height)[: len(knowledge.evaluate.parameters)]
        value = max(-MAX_EVALUATION, min(MAX_EVALUATION, knowledge.evaluate(*arguments)))
        assert value == knowledge.score(position), position


@every_game
def test_the_scene_offers_every_move(spec):
    for position in sample(spec, 10):
        scene = position.rules.scene(position.state)
        names = {cell.name for cell in scene.cells}
        places = [(cell.x, cell.y + row) for cell in scene.cells for row in range(cell.height)]
        assert len(names) == len(scene.cells) and len(set(places)) == len(places)
        assert sorted(scene.gestures) == sorted(position.moves)

        ways = {(each.origin, each.target, each.label) for each in scene.gestures.values()}
        assert len(ways) == len(position.moves), "two moves are made in the same way"
        mentioned = {*scene.alerts, *scene.winning, *(end for link in scene.links for end in link)}
        for gesture in scene.gestures.values():
            mentioned |= {gesture.origin, gesture.target, *gesture.route}
        for cell in scene.cells:
            mentioned |= {cell.joined, cell.stands_for}
        assert mentioned - {None} <= names
        assert scene.as_text().isascii()
