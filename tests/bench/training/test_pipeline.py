import tarfile
from itertools import islice
from pathlib import Path

import chess
import chess.polyglot
import numpy as np
import pytest

from bench.training import book, generate, label, quantise, train
from bench.training.chess.games import NO_SCORE, Shard, ShardError, unpack_move
from bench.training.chess.outcomes import fit
from bench.training.chess.samples import FEATURES, examples_of, fields_of, scored_samples
from bench.training.examples import NO_RESULT
from bench.training.model import Model, network_at, read_checkpoint
from bench.training.selfplay.command import main as learn
from bench.training.trainer import Trainer
from eval.games.chess.chances import win_chance
from eval.games.chess.knowledge import ChessKnowledge
from eval.nnue.network import load_network
from movegen.errors import InputError
from movegen.games.chess.rules import Chess
from tests.bench.training.samples import board_of
from tests.chess_games import position
from uci_engine import Engine

SMALL_GAMES = ("--shards", "2", "--games", "12", "--player", "classical")
SMALL_NETWORK = ("--width", "128", "--batch", "64", "--epochs", "8", "--threads", "2")


def run(command, *arguments):
    return command.main(list(map(str, arguments)))


def load_model(path):
    with read_checkpoint(path) as stored:
        return Model.of_checkpoint(FEATURES, stored)


def arrays_of(network):
    parts = network.buckets, network.rows, network.biases, *vars(network.heads).values()
    return [part.tolist() for part in parts]


def boards(shard):
    """The position before each move."""
    moves = iter(shard.moves.tolist())
    for length in shard.lengths:
        board = chess.Board()
        for _ in range(length):
            yield board
            move = unpack_move(next(moves))
            assert board.is_legal(move)
            board.push(move)


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    assert run(generate, folder, *SMALL_GAMES) == 0
    return folder


@pytest.fixture(scope="module")
def labelled(games, program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("labelled")
    assert run(label, games, folder, "--stockfish", program("stockfish")) == 0
    return folder


def test_generation_is_legal_seeded_and_resumes(games, tmp_path, capsys):
    first, second = (Shard.load(games / f"00000{n}.npz") for n in range(2))
    assert sum(1 for _ in boards(first)) == len(first.moves) > 200
    assert first.moves[:8].tolist() != second.moves[:8].tolist()
    run(generate, tmp_path, *SMALL_GAMES, "--shards", 1)
    written = (tmp_path / "000000.npz").stat().st_mtime_ns
    run(generate, tmp_path, *SMALL_GAMES)
    assert (tmp_path / "000000.npz").stat().st_mtime_ns == written
    assert Shard.load(tmp_path / "000001.npz").moves.tolist() == second.moves.tolist()
    assert run(generate, tmp_path, *SMALL_GAMES, "--seed", 2) == 2
    assert "begun with seed 1, not 2" in capsys.readouterr().err


def test_a_cluster_makes_the_same_games(games, tmp_path):
    distributed = pytest.importorskip("distributed")
    settings = {"n_workers": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**settings) as cluster:
        assert run(generate, tmp_path, *SMALL_GAMES, "--scheduler", cluster.scheduler_address) == 0
    here, there = (Shard.load(folder / "000001.npz") for folder in (games, tmp_path))
    assert here.scores.tolist() == there.scores.tolist()


def test_stockfish_can_play_the_games(program, tmp_path):
    player = ("--player", "stockfish", "--stockfish", program("stockfish"))
    assert run(generate, tmp_path, "--shards", 1, "--games", 5, *player) == 0
    shard = Shard.load(tmp_path / "000000.npz")
    assert sum(1 for _ in boards(shard)) > (shard.scores != NO_SCORE).sum() > 50
    assert shard.labeller.startswith("Stockfish")


def test_labels_belong_to_their_positions(labelled):
    shard, knowledge = Shard.load(labelled / "000000.npz"), ChessKnowledge(Chess())
    fens, ours = [board.fen() for board in boards(shard)], []
    for ply, move in zip(shard.branch_plies[::5], shard.branch_moves[::5].tolist(), strict=True):
        ours.append(knowledge.score(position(fens[ply]).play(unpack_move(move).uci())))
    scores = np.array([ours, shard.branch_scores[::5]]).clip(-600, 600)
    assert np.corrcoef(scores)[0, 1] > 0.8
    assert len(scored_samples(shard)) == (abs(shard.branch_scores) < 3000).sum()


def test_a_side_branch_is_not_given_the_games_result(labelled):
    shard = Shard.load(labelled / "000000.npz")
    shard.results[:] = 1
    is_kept = abs(shard.branch_scores) < 3000
    was_played = (shard.branch_moves == shard.moves[shard.branch_plies])[is_kept]
    samples = fields_of(scored_samples(shard))
    assert 0 < was_played.mean() < 0.5
    assert (samples["result"] == np.where(was_played, 1 - 2 * samples["mover"], NO_RESULT)).all()

    side = scored_samples(shard)[~was_played]
    losses = [
        Trainer(Model(FEATURES, 256, 1, 1), 1, weight).loss(examples_of(side)) for weight in (0, 1)
    ]
    assert losses[0] == losses[1]


def test_training_learns_and_the_engine_runs_what_was_learned(labelled, tmp_path):
    assert run(train, labelled, "--out", tmp_path, *SMALL_NETWORK) == 0
    assert run(quantise, tmp_path, tmp_path / "small.nnue") == 0
    model = load_model(tmp_path / train.CHECKPOINT)
    samples = scored_samples(Shard.load(labelled / "000000.npz"))
    untrained = Trainer(Model(FEATURES, 256, 4, 1), 1, 0).loss(examples_of(samples))
    assert Trainer(model, 1, 0).loss(examples_of(samples)) < untrained / 3

    # Labelled with what the engine says, the trainer finds nothing wrong but the last rounding.
    knowledge = ChessKnowledge(Chess(), tmp_path / "small.nnue")
    samples = samples[fields_of(samples)["pieces"] > 17][::7].copy()
    for sample in fields_of(samples):
        sample["score"] = knowledge.score(position(board_of(sample).fen()))
    assert Trainer(model, 1, 0).loss(examples_of(samples)) < 0.002**2


def test_training_can_start_from_a_finished_network(games, tmp_path, capsys):
    start, network = tmp_path / "start.nnue", Model(FEATURES, 256, 4, 5).quantised()
    network.save(start)
    Model.of_network(FEATURES, network, 4).quantised().save(tmp_path / "back.nnue")
    assert arrays_of(load_network(tmp_path / "back.nnue", FEATURES)) == arrays_of(network)

    further = games, "--start", start, "--epochs", 1, "--width", 128, "--king-buckets"
    assert run(train, *further, 10, "--out", tmp_path / "run") == 0
    trained = load_model(tmp_path / "run" / train.CHECKPOINT).rows.weights
    assert np.allclose(trained, Model.of_network(FEATURES, network, 10).rows.weights, atol=0.01)
    assert run(train, games, "--out", tmp_path / "wide", "--start", start) == 2
    assert "another --width" in capsys.readouterr().err


def test_what_the_first_release_stored_still_works(tmp_path):
    with tarfile.open(Path(__file__).with_name("released") / "version_1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    knowledge = ChessKnowledge(Chess(), tmp_path / "small.nnue")
    assert knowledge.score(position("8/2R3p1/r3k3/P3p1p1/8/6PP/4PK2/8 b - - 13 43")) == -8
    assert run(quantise, tmp_path / "run", tmp_path / "again.nnue") == 0
    assert arrays_of(load_network(tmp_path / "again.nnue", FEATURES)) == arrays_of(
        knowledge.network
    )

    old = (tmp_path / "run" / train.CHECKPOINT).read_bytes()
    assert run(generate, tmp_path / "games", "--shards", 1, "--games", 4, *SMALL_GAMES[-2:]) == 0
    settings = "--width", 128, "--king-buckets", 1, "--batch", 64, "--epochs", 3
    assert run(train, tmp_path / "games", "--out", tmp_path / "run", *settings) == 0
    assert load_model(tmp_path / "run" / train.CHECKPOINT).steps > 12
    assert (tmp_path / "run" / "checkpoint.version-1.npz").read_bytes() == old


def test_what_the_second_release_stored_still_works(tmp_path):
    with tarfile.open(Path(__file__).with_name("released") / "version_2.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    knowledge = ChessKnowledge(Chess(), tmp_path / "chess.nnue")
    assert knowledge.score(position("8/2R3p1/r3k3/P3p1p1/8/6PP/4PK2/8 b - - 13 43")) == 13
    assert arrays_of(network_at(tmp_path / "run", FEATURES)) == arrays_of(knowledge.network)
    steps = load_model(tmp_path / "run" / train.CHECKPOINT).steps
    settings = "--width", 128, "--king-buckets", 2, "--batch", 1, "--positions", 20
    assert run(train, tmp_path / "games", "--out", tmp_path / "run", *settings) == 0
    assert load_model(tmp_path / "run" / train.CHECKPOINT).steps > steps > 0

    engine = Engine(spec := "mancala:pits=3,stones=2")
    engine.set_option("EvalFile", str(tmp_path / "mancala.nnue"))
    assert engine.evaluate() == -4
    played = engine.game.knowledge
    assert arrays_of(network_at(tmp_path / "mancala", played.features)) == arrays_of(played.network)
    words = "--generations=2 --plies=600 --nodes=5 --pairs=5 --threads=1 --sums=128"
    assert learn([spec, f"--out={tmp_path / 'mancala'}", *words.split()]) == 0
    assert sorted(path.stem for path in tmp_path.glob("mancala/games-*")) == [
        "games-001",
        "games-002",
    ]


def test_careful_openings_give_little_away(tmp_path):
    assert run(generate, tmp_path, "--shards", 1, "--games", 8, "--care", 30) == 0
    shard = Shard.load(tmp_path / "000000.npz")
    openings = {board.fen() for board in boards(shard) if board.ply() == 19}
    assert len(openings) == 8
    assert all(abs(ChessKnowledge(Chess()).score(position(fen))) < 600 for fen in openings)


def test_a_teacher_trains_on_as_many_positions_as_are_asked_for(games, program, tmp_path, capsys):
    teacher = "--teacher", "--stockfish", program("stockfish"), "--positions", 60_000
    assert run(train, games, "--out", tmp_path, *SMALL_NETWORK[:4], *teacher) == 0
    with np.load(tmp_path / train.CHECKPOINT) as stored:
        assert 60_000 <= stored["place"][-1] < 60_300
    assert "positions" in capsys.readouterr().out


def test_an_interrupted_run_resumes_to_the_same_weights(games, tmp_path, monkeypatch):
    monkeypatch.setattr(train, "_STEPS_PER_CHECKPOINT", 10)
    run(train, games, "--out", tmp_path / "whole", *SMALL_NETWORK)
    learn = Trainer.learn

    def interrupted(trainer, *arguments):
        if trainer._model.steps == 25:
            raise KeyboardInterrupt
        return learn(trainer, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "learn", interrupted)
        assert run(train, games, "--out", tmp_path / "cut", *SMALL_NETWORK) == 130
    assert run(train, games, "--out", tmp_path / "cut", *SMALL_NETWORK) == 0
    whole, cut = (load_model(tmp_path / name / train.CHECKPOINT) for name in ("whole", "cut"))
    assert np.array_equal(whole.rows.weights, cut.rows.weights)


def test_damaged_shards_are_refused(games, tmp_path):
    (tmp_path / "cut.npz").write_bytes((games / "000000.npz").read_bytes()[:500])
    with pytest.raises(InputError, match=r"cut\.npz"):
        Shard.load(tmp_path / "cut.npz")
    shard = Shard.load(games / "000000.npz")
    shard.moves[shard.lengths[0] + 3] = 0
    with pytest.raises(ShardError, match="game 2"):
        scored_samples(shard)


def test_the_chances_model_is_recovered_from_games_that_follow_it():
    chance, truth = np.random.default_rng(1), (200, 120, 40, 70)
    scores, pieces = chance.integers(-400, 400, 40000), chance.integers(2, 33, 40000)
    luck = chance.random(40000)
    results = (luck < win_chance(scores, pieces, truth)) * 1
    results -= 1 - luck < win_chance(-scores, pieces, truth)
    assert fit(scores, pieces, results) == pytest.approx(truth, abs=8)


def test_a_made_book_is_a_polyglot_book(tmp_path):
    assert run(book, tmp_path / "book.bin", "--positions", 5, "--nodes", 3000) == 0
    with chess.polyglot.open_reader(tmp_path / "book.bin") as reader:
        assert chess.Board().is_legal(reader.find(chess.Board()).move)


@pytest.mark.parametrize("kind", ["chess960", "endings"])
def test_games_from_other_starts_are_the_ones_that_python_chess_replays(tmp_path, kind):
    assert run(generate, tmp_path, "--shards", 1, "--games", 30, "--start", kind) == 0
    shard, boards, castlings = Shard.load(tmp_path / "000000.npz"), set(), 0
    moves = iter(shard.moves.tolist())
    for fen, length in zip(shard.starts, shard.lengths, strict=True):
        board = chess.Board(fen.decode(), chess960=True)
        for move in map(unpack_move, islice(moves, length)):
            boards.add(board.board_fen())
            if not board.is_legal(move):  # A king on its usual file names where it lands.
                move = board.parse_san("O-O" if move.to_square > move.from_square else "O-O-O")
            castlings += board.is_castling(move)
            board.push(move)
    samples = fields_of(scored_samples(shard))
    assert len(samples) > 200 and {board_of(sample).board_fen() for sample in samples} <= boards
    assert len(set(shard.starts)) > 25 and (castlings > 0) == (kind == "chess960")


def test_even_games_begin_with_a_books_lines_and_stay_level(tmp_path, capsys):
    (tmp_path / "book.pgn").write_text("1. e4 e5 2. Nf3 Nc6 3. Bb5 Nf6 4. O-O *\n")
    words = "--shards", 1, "--games", 40, "--depth", 1, "--openings", tmp_path / "book.pgn"
    level = []
    for name, flags in (("usual", ()), ("even", ("--even",))):
        assert run(generate, tmp_path / name, *words, "--care", 30, *flags) == 0
        shard = Shard.load(tmp_path / name / "000000.npz")
        assert len({board.fen() for board in boards(shard) if board.ply() == 7}) == 1
        level.append(np.mean(abs(shard.scores[shard.scores != NO_SCORE]) < 200))
    assert level[1] > level[0] + 0.15

    (tmp_path / "book.pgn").write_text("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\n")
    assert run(generate, tmp_path / "set", *words) == 2
    assert "has set positions" in capsys.readouterr().err


def test_a_teacher_that_is_not_there_is_named(games, tmp_path, capsys):
    assert run(train, games, "--out", tmp_path, "--teacher", tmp_path / "absent.nnue") == 2
    assert "cannot read the teacher" in capsys.readouterr().err
