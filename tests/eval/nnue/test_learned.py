"""Any game's network: what it sees, its arithmetic, its file and its options."""

import ctypes
import inspect
import random
from functools import cache
from itertools import pairwise, product

import numpy as np
import pytest

from bench.training.heads import float_heads
from bench.training.model import Model
from eval.knowledge import Knowledge
from eval.nnue.heads import Heads
from eval.nnue.learned import LearnedKnowledge, plain_of
from eval.nnue.network import NetworkError, load_network
from movegen.contract import Header
from movegen.errors import InputError
from movegen.jit import Longs, aligned_zeros, kernel
from tests.eval.sights import sight_of
from tests.playouts import NAMES, game, random_game, sample
from uci_engine import Engine, Game, Limits
from uci_engine.catalogue.networks import features_of


def _has_one_view(name):
    return features_of(game(name)).players == 1


SPECS = [
    *(name for name in NAMES if game(name).manifest.features and _has_one_view(name)),
    *("gomoku:size=20", "connect4", "nim"),
]


@cache
def random_knowledge(spec):
    features, chance = features_of(game(spec)), np.random.default_rng(1)
    model = Model(features, features.sums, seed=1)
    heads = float_heads(model.heads.weights)
    heads.first_weights[:] = chance.normal(0, 0.1, heads.first_weights.shape)
    heads.last_weights[:] = chance.normal(0, 0.3, heads.last_weights.shape)
    model.take_terms(chance.normal(0, 9, (features.stages, len(model.twins))))
    network = model.quantised()
    return LearnedKnowledge(plain_of(game(spec).knowledge), features, lambda: network)


def plain_arithmetic(knowledge, position):
    network, sight = knowledge.network, sight_of(knowledge.features, position)
    index = 2 * sight.stage + position.mover
    head = Heads(*(array[index].astype(np.int64) for array in vars(network.heads).values()))
    sums = network.rows[sight.slots[sight.slots > 0]].sum(0, np.int64) + network.biases
    products = (sums >> 3).clip(0, 128).reshape(2, -1).prod(0) + 64 >> 7
    first = products @ head.first_weights + head.first_biases
    plain = (first + 32 >> 6).clip(0, 128)
    second = np.append(plain, plain * plain + 64 >> 7) @ head.second_weights + head.second_biases
    output = second.clip(0, 8192) @ head.last_weights + 1024 * first[0] + head.last_biases
    terms = network.terms[sight.stage, sight.terms[: knowledge.features.terms]].sum(dtype=int)
    return sight.base + 2 * terms + (1 - 2 * position.mover) * int(200 * output / 2**23)


@pytest.mark.parametrize("spec", SPECS)
def test_the_score_is_that_of_plain_arithmetic_wherever_the_search_has_been(spec):
    knowledge, chance, scores = random_knowledge(spec), random.Random(1), set()
    stack, workspace = aligned_zeros(40, knowledge.rules.state.dtype), knowledge.workspace()
    line = [game(spec).position()]
    for _ in range(250):
        position, address = line[-1], stack[len(line) - 1 :].ctypes.data
        ctypes.memmove(address, position.state.address, stack.itemsize)
        if position.codes and chance.random() < 0.5 and sight_of(knowledge.features, position):
            scores.add(score := knowledge.evaluate(address, workspace, len(line) - 1))
            assert score == plain_arithmetic(knowledge, position)
        if len(line) > 1 and (not position.codes or len(line) == 40 or chance.random() < 0.3):
            line.pop()
        else:
            line.append(position.after(chance.choice(position.codes)))
    assert len(scores) > 5


def seen(features, position, symmetry=None):
    sight = sight_of(features, position)
    image, swaps = symmetry or (np.arange(features.count), False)
    return sight and (
        tuple(sorted(image[sight.slots])),
        sight.stage,
        sight.base,
        position.mover ^ swaps,
    )


def reversi_images(text):
    marks, mover = text.split()
    board = np.array(list(marks)).reshape(8, 8)
    for side, turns in product((board, board.T), range(4)):
        yield (image := f"{''.join(np.rot90(side, turns).flat)} {mover}")
        yield image.translate(str.maketrans("XO", "OX"))


def checkers_images(text):
    mover, white, black = text.split(":")[:3]
    white, black = (
        ",".join("K" * ("K" in man) + str(33 - int(man.strip("K"))) for man in side[1:].split(","))
        for side in (black, white)
    )
    return text, f"{'BW'[mover == 'B']}:W{white}:B{black}"


def mancala_images(text):
    south, north, mover = text.split()
    return text, f"{north} {south} {3 - int(mover)}"


@pytest.mark.parametrize(
    ("spec", "images"),
    [("reversi", reversi_images), ("checkers", checkers_images), ("mancala", mancala_images)],
)
def test_symmetries_give_what_is_seen_in_a_positions_images(spec, images):
    features = features_of(game(spec))
    for position in (p for p in sample(spec, 12) if p.codes):
        expected = {seen(features, game(spec).position(text)) for text in images(str(position))}
        assert {seen(features, position, s) for s in (None, *features.symmetries())} == expected


@pytest.mark.parametrize("spec", ["domineering", "domineering:size=5"])
def test_dominoes_see_the_same_game_in_a_mirror(spec):
    rules, features = game(spec).rules, features_of(game(spec))
    last = rules.settings["size"] - 1
    line = random_game(game(spec).position(), random.Random(3), 4)
    for flips_files in (False, True):
        mirrored = line[0]
        for before, after in pairwise(line):
            move = next(move for move in before.moves if before.play(move) == after)
            cells = [(ord(move[n]) - 97, int(move[n + 1]) - 1) for n in (0, 2)]
            cells = [(last - x, y) if flips_files else (x, last - y) for x, y in cells]
            mirrored = mirrored.play("".join(f"{chr(97 + x)}{y + 1}" for x, y in sorted(cells)))
        images = [seen(features, line[-1], s) for s in features.symmetries()]
        assert seen(features, mirrored) and seen(features, mirrored) in images


@pytest.mark.parametrize(
    ("stones", "four", "open_threes", "threes", "open_twos"),
    [
        ("f8 g8", 0, 1, 0, 0),
        ("f8 g8 h9 h10", 0, 2, 0, 0),
        ("f8 g8 h9 h12", 0, 1, 1, 0),
        ("f8 g8 g7 i7", 0, 1, 0, 2),
        ("d8 e8 g8 h9 h10", 1, 1, 0, 0),
    ],
)
def test_gomoku_tells_a_cells_lines_apart(stones, four, open_threes, threes, open_twos):
    far = ["a1", "o1", "a15", "o15", "h1"]
    moves = [move for pair in zip(stones.split(), far, strict=False) for move in pair]
    position = game("gomoku").position().play(*moves[:-1])
    promise = sight_of(features_of(game("gomoku")), position).slots[7 * 15 + 7] // 70
    assert promise - 16 == 27 * four + 9 * open_threes + 3 * threes + open_twos


@pytest.fixture
def saved(tmp_path):
    random_knowledge("connect4").network.save(tmp_path / "four.nnue")
    return tmp_path / "four.nnue"


def test_evalfile_plays_a_network_in_its_own_game_and_leaves_other_games_alone(saved):
    notices = []
    engine = Engine("connect4", notices.append)
    plain = engine.evaluate()
    engine.set_option("EvalFile", str(saved))
    assert engine.evaluate() == random_knowledge("connect4").score(engine.position) != plain
    engine.set_option("Game", "mancala")
    assert engine.evaluate() == Engine("mancala").evaluate()
    assert "is for connect4" in notices[0]
    engine.set_option("Game", "connect4")
    engine.set_option("Use NNUE", False)
    assert engine.evaluate() == plain
    with pytest.raises(InputError, match=r"is for connect4.*set Game first"):
        Engine().set_option("EvalFile", str(saved))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-40], "damaged or cut short"),
        (lambda data: data[:9000] + b"?" + data[9001:], "damaged"),
        (lambda data: data[:8] + b"\x05" + data[9:], "format version 5"),
        (lambda data: b"", "not a Zermelo network"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(saved, damage, cause):
    saved.write_bytes(damage(saved.read_bytes()))
    with pytest.raises(NetworkError, match=cause):
        load_network(saved, features_of(game("connect4")))


@kernel
def fill_own_workspace(position: Header, workspace: int, height: int) -> None:
    Longs(workspace)[0] = 0


def test_a_network_takes_the_place_of_the_games_evaluation_and_of_nothing_else():
    learned = random_knowledge("connect4")

    class Own(type(learned.plain)):
        anticipate = fill_own_workspace

        def chances(self, position, score):
            return 500, 300, 200

        def reported(self, position, score):
            return score // 2

        def from_reported(self, position, score):
            return score * 2

    knowledge = LearnedKnowledge(Own(learned.rules), learned.features, lambda: learned.network)
    assert not knowledge.table.anticipate and not knowledge.anticipate
    infos = []
    for each in (learned, knowledge):
        engine = Engine(Game(learned.rules, each))
        engine.set_option("UCI_ShowWDL", True)
        infos.append(engine.search(Limits(depth=4)))
    assert (infos[1].score, infos[1].wdl) == (infos[0].score // 2, (500, 300, 200))
    assert knowledge.from_reported(engine.position, 7) == 14


def test_a_network_leaves_no_method_of_the_game_at_its_default():
    methods = {name for name, value in vars(Knowledge).items() if inspect.isfunction(value)}
    assert methods - set(vars(LearnedKnowledge)) == {"score"}
