import json
import random
from collections import Counter

import chess
import chess.pgn
import pytest

from uci_engine.cli import main
from uci_engine.library import import_games, open_library

LINES = "1. e4 e5 (1... c5 2. Nf3 d6 3. Ba6) (1... e6) (1... Nc6 2. Nf3) 2. Nf3 Nc6 3. Bb5 *"
CHOICES = "e4 d4 Nf3 Bb5 Bc4", "e5 c5 e6 Nc6 d6"


def add_games(path):
    with open_library() as library:
        return import_games(library, path).added


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("ZERMELO_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.pgn").write_text(LINES)

    def ran(*words, status=0):
        assert main(list(words)) == status
        out, err = capsys.readouterr()
        return err if status else json.loads(out) if "--json" in words else out

    return ran


@pytest.fixture
def season(run, tmp_path):
    """Ann has White in the even rounds. Returns each game's moves, and the position before each."""
    dice, played, texts = random.Random(3), [], []
    for number in range(120):
        board, steps = chess.Board(), []
        for ply in range(6):
            legal = {board.san(move): move for move in board.legal_moves}
            moves = [legal[it] for it in CHOICES[ply % 2].split() if it in legal]
            (move,) = dice.choices(moves, [6, 2, 1, 1, 1][: len(moves)])
            steps.append((board.epd(), move.uci()))
            board.push(move)
        game = chess.pgn.Game.from_board(board)
        names = ("Bo", "Ann") if number % 2 else ("Ann", "Bo")
        game.headers.update(White=names[0], Black=names[1], Round=str(number), Result="1-0")
        played.append([*steps, (board.epd(), None)])
        texts.append(str(game))
    (tmp_path / "season.pgn").write_text("\n\n".join(texts))
    add_games("season.pgn")
    return played


def prepared(tmp_path):
    """By python-chess: the moves that the repertoire has in each position."""
    with (tmp_path / "mine.pgn").open() as file:
        nodes, moves = [chess.pgn.read_game(file)], {}
    for node in nodes:
        moves.setdefault(node.board().epd(), []).extend(it.move.uci() for it in node.variations)
        nodes += node.variations
    return moves


def test_the_findings_of_a_check_equal_a_recount(run, season, tmp_path):
    found = run("repertoire", "check", "mine.pgn", "--json", "--nodes", "4000", "--threads", "2")
    assert (found["side"], found["checked"]) == ("first", 6)
    assert [(it["text"], it["grade"]) for it in found["unsound"]] == [
        ("1. e4 c5 2. Nf3 d6 3. Ba6", "blunder")
    ]
    known, counts = prepared(tmp_path), Counter(step for game in season for step in game[:-1])
    totals, wanted = Counter(epd for game in season for epd, _ in game[:-1]), {}
    for (epd, move), games in counts.items():
        board = chess.Board(epd)
        board.push_uci(move)
        is_common = games >= max(2, totals[epd] / 20)
        if epd in known and board.turn and is_common and not known.get(board.epd()):
            wanted[epd, move] = games
    gaps = {(chess.Board(it["position"]).epd(), it["move"]): it["games"] for it in found["gaps"]}
    assert gaps == wanted and len(gaps) > 3


def test_a_season_equals_a_recount(run, season, tmp_path):
    known, wanted = prepared(tmp_path), Counter()
    for game in season[::2]:
        epd, move = [step for step in game if step[0] in known][-1]
        leaver = "player" if " w " in epd else "opponent"
        wanted["nobody" if not move else leaver if known[epd] else "repertoire"] += 1
    found = run("repertoire", "compare", "mine.pgn", "--player", "ann", "--json")
    assert (found["games"], Counter(found["left"])) == (60, wanted)
    text = run("repertoire", "compare", "mine.pgn", "--player", "ann")
    assert f"White left first: {wanted['player']} games, scoring 100%" in text
    assert "the repertoire has 1. e4" in text


def test_one_is_kept_added_to_and_written_out(run, tmp_path):
    assert "Added 12 moves to 'mine'. Chess as White" in run("repertoire", "import", "mine.pgn")
    assert "give --name" in run("repertoire", "import", "mine.pgn", status=2)
    (tmp_path / "more.pgn").write_text("1. e4 e6 2. d4 *")
    assert "Added 1 move " in run("repertoire", "import", "more.pgn", "--name", "Mine")
    assert run("repertoire", "list") == "mine: Chess as White, 13 moves. 0 due, 7 new.\n"
    assert "( 1... e6 2. d4 )" in " ".join(run("repertoire", "export", "mine").split())
    assert "0 games compared" in run("repertoire", "compare", "mine")
    assert "first player" in run("repertoire", "compare", "mine", "--side", "second", status=2)
    assert "nothing.pgn" in run("repertoire", "check", "nothing.pgn", status=2)


def test_a_check_keeps_to_the_moves_that_are_given(run, season):
    found = run("repertoire", "check", "mine.pgn", "--json", "--moves", "e4", "e5")
    assert (found["checked"], found["unsound"]) == (2, [])
    assert found["gaps"] and all(gap["line"][:2] == ["e2e4", "e7e5"] for gap in found["gaps"])
    refusal = run("repertoire", "check", "mine.pgn", "--moves", "a3", status=2)
    assert "not in the repertoire" in refusal


def test_games_on_another_size_of_board_are_left_out(run, tmp_path):
    games = {"tictactoe": "1. b2 a2", "tictactoe:size=4": "1. d4 a1"}
    texts = (f'[Variant "{game}"]\n\n{moves} 1-0\n\n' for game, moves in games.items())
    (tmp_path / "rows.pgn").write_text("".join(texts))
    (tmp_path / "mine.pgn").write_text("1. b2 a1 *")
    assert add_games("rows.pgn") == 2
    found = run("repertoire", "compare", "mine.pgn", "--game", "tictactoe", "--json")
    assert (found["games"], found["left"]["opponent"]) == (1, 1)
