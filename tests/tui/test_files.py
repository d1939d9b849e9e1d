"""Records, settings and notation, with no screen."""

import io
import json

import chess.pgn
import pytest

from movegen.errors import InputError
from uci_engine.registry import game_names, load_game
from uci_engine.tui.history import History
from uci_engine.tui.notation import games_in, is_record, notation_of, pasted
from uci_engine.tui.record import HUMAN, GameRecord, Seat
from uci_engine.tui.storage import Settings, Storage, read_file, write_file

OPERA = '[White "Morphy"]\n[Black "Duke, Count"]\n[Result "1-0"]\n\n1. e4 e5 2. Nf3 {a} d6 1-0\n'
REFUSED = {"anastasian-lewis.pgn": "null move", "saturs-jannlee-zh-lichess.pgn": "Crazyhouse"}
BAD_SETTINGS = [("side", 2), ("pace", "x"), ("game", "go"), ("engines", {"a": "\0"})]


def loaded(text):
    (game,) = games_in(pasted(text))
    return History(game.read())


@pytest.mark.parametrize("name", game_names())
def test_a_saved_game_comes_back_the_same(name):
    history = History(GameRecord(name, (HUMAN, Seat("level", "Rook"))))
    for _ in range(3):
        history.play(history.position.moves[-1])
    history.go_to(2)
    again = loaded(history.record().to_json())
    assert (again.record(), str(again.position)) == (history.record(), str(history.position))


def test_real_pgn_files_load_as_python_chess_reads_them(shared):
    paths = sorted((shared / "data" / "pgn").glob("*.pgn"))
    assert paths
    for path in paths:
        games = games_in(read_file(path))
        if path.name in REFUSED:
            with pytest.raises(InputError, match=REFUSED[path.name]):
                games[0].read()
            continue
        with path.open(encoding="utf-8-sig") as file:
            for game in games:
                history, expected = History(game.read()), chess.pgn.read_game(file)
                assert str(history.position).split()[0] == expected.end().board().board_fen()
                exported = history.notation.export(history.record(), history.final_result)
                copy = chess.pgn.read_game(io.StringIO(exported))
                assert list(copy.mainline_moves()) == list(expected.mainline_moves())
                assert copy.headers["Result"] == expected.headers["Result"]
            assert chess.pgn.read_game(file) is None


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_from_windows_read_the_same(tmp_path, encoding):
    for name, text in {"a.pgn": OPERA, "a.json": loaded(OPERA).record().to_json()}.items():
        (tmp_path / name).write_bytes(text.replace("\n", "\r\n").encode(encoding))
        record = games_in(read_file(tmp_path / name))[0].read()
        assert record.moves == ("e2e4", "e7e5", "g1f3", "d7d6")
        assert (record.seats[1].name, record.concession.winner) == ("Duke, Count", 0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1. e4 e5 2. Sf3", "'Sf3' at move 2 is not a move in English notation"),
        ("1. e4 e4", "'e4' at move 1 is illegal"),
        ("{a comment}", "no game"),
        pytest.param("Nf3 Nf6 Ng1 Ng8 " * 7501, "at most 30000 plies", id="long PGN"),
        pytest.param(GameRecord("nim", moves=("1:1",) * 30001).to_json(), "at most", id="long"),
        ('{"version": 2}', "version '2'"),
        ('{"version": "1"}', "'version' must be a number"),
        ('{"game": "nim"}', "no version"),
        ('{"version": 1, "game": "go"}', "unknown game"),
        ('{"version": 1, "game": "nim", "moves": ["9:9"]}', "move 1 of the record: illegal"),
        ('{"version": 1, "game": "nim", "moves": [1]}', "must be text"),
        ('{"version": 1, "game": "nim", "undone": 1}', "'undone'"),
        ('{"version": 1, "game": "nim", "seats": [["level", "King"], 0]}', "not a player"),
        ('{"version": 1, "game": "nim", "concession": [2, ""]}', "'concession'"),
    ],
)
def test_a_bad_record_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        loaded(text)


@pytest.mark.parametrize(
    ("typed", "move"),
    [
        ("bxc3", "b2c3"),
        ("Bxc3", "d2c3"),
        ("NF3", "g1f3"),
        ("g1-f3", "g1f3"),
        ("0-0-0", "e1c1"),
        ("h8=n", "h7h8n"),
        ("h7h8Q", "h7h8q"),
        ("Rd1!?", "a1d1"),
    ],
)
def test_chess_moves_as_people_type_them(typed, move):
    game = load_game("chess")
    position = game.position("8/1k5P/8/8/8/2p5/1P1B4/R3K1N1 w Q - 0 1")
    assert notation_of(game.rules).read(position, typed) == move


def test_chess960_starts_shuffled_and_survives_pgn():
    notation = notation_of(load_game("chess:chess960=true").rules)
    assert len({notation.fresh_start() for _ in range(20)}) > 1
    history = History(GameRecord(notation.rules.spec, start="6kr/8/8/8/8/8/8/RK6 w Ah - 0 1"))
    history.play(notation.read(history.position, "O-O-O"))
    assert loaded(notation.export(history.record(), None)).record() == history.record()


@pytest.mark.parametrize(
    "damage", ["", "[]", "\0\1", *({"version": 1, k: v} for k, v in BAD_SETTINGS)]
)
def test_damaged_settings_are_set_aside_and_never_overwritten(tmp_path, damage):
    text = damage if isinstance(damage, str) else json.dumps(damage)
    for number in (1, 2):
        (tmp_path / "settings.json").write_text(text)
        storage = Storage(tmp_path)
        assert storage.settings == Settings()
        assert f"set aside as settings.json.damaged-{number}" in storage.warnings[0]
        assert (tmp_path / f"settings.json.damaged-{number}").read_text() == text


@pytest.mark.parametrize("name", ["Anna \u201cRook\u201d M\u2013K", 'a "b"] \\ c'])
def test_names_stay_as_they_were_written(tmp_path, name):
    history = History(GameRecord("chess", (Seat("human", name), HUMAN), moves=("e2e4",)))
    for text in (history.record().to_json(), history.notation.export(history.record(), None)):
        assert loaded(text).seats[0].name == name
    text = json.dumps({"version": 1, "engines": {name: name}}, ensure_ascii=False)
    (tmp_path / "settings.json").write_text(text, encoding="utf-8")
    assert Storage(tmp_path).settings.engines == {name: name}


def test_a_name_cannot_command_the_terminal_or_add_a_tag():
    assert Seat("human", "a\x1b[2J\n[b").title == "a [2J [b"


def test_what_a_web_page_did_to_pasted_text_is_undone():
    saved = GameRecord("chess", start=chess.STARTING_FEN, moves=("e2e4",)).to_json()
    curled = saved.replace('"', "\u201d")
    for text in ("\u200b% a note\n1.\u00a0e4", curled, saved.replace("-", "\u2013")):
        assert is_record(text) and loaded(text).moves == ("e2e4",)


def test_any_position_that_can_be_played_survives_pgn():
    history = History(GameRecord("chess", start="4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - - 0 1"))
    assert loaded(history.notation.export(history.record(), None)).start == history.start


def test_an_unfinished_game_is_kept_when_another_begins(tmp_path):
    storage, record = Storage(tmp_path), GameRecord("nim", moves=("1:1",))
    storage.keep("nim", record)
    storage.retire("nim")
    assert games_in(read_file(tmp_path / "games" / "nim.previous.json"))[0].read() == record


def test_a_folder_that_cannot_be_written_is_a_warning(tmp_path):
    (tmp_path / "file").touch()
    storage = Storage(tmp_path / "file")
    storage.save_settings()
    storage.save_settings()
    assert len(storage.warnings) == 1
    with pytest.raises(InputError, match="cannot write"):
        write_file(tmp_path, "text")
