import gzip
import io
import os
import zipfile
from itertools import permutations

import pytest

from movegen.errors import FileError
from movegen.files import replacing, spooling, write_file
from uci_engine.formats.games import Skipped, read_games, scan_games
from uci_engine.formats.text import read_text, text_files, uploaded

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


def zipped(data):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("games.pgn", data)
    return packed.getvalue()


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("line", ["1. e4 e5 ½-½", "1. e4 {±} *", "½", '[White "Zoë’s – Šimek"]'])
def test_short_texts_are_not_mistaken_for_another_encoding(line, encoding):
    assert read_text(uploaded("a", line.encode(encoding))) == line


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_a_late_accent_and_any_line_end_are_read(encoding, line_end):
    lines = [*["1. e4 e5 *", ""] * 2000, '[White "Müller “1”"]']
    assert read_text(uploaded("a", line_end.join(lines).encode(encoding))).split("\n") == lines


def game_of(name):
    return f'[Event "a"]\r\n[White "{name}"]\r\n\r\n1. e4 {{{name}}} e5 *\r\n'


def names_in(data, **options):
    found = read_games(uploaded("a.pgn", data), **options)
    return [it.cause if isinstance(it, Skipped) else it.tags["White"] for it in found]


@pytest.mark.parametrize(("first", "second"), list(permutations(ENCODINGS, 2)))
def test_files_in_different_encodings_can_be_joined(first, second):
    data = game_of("Ávila").encode(first) + game_of("Muñoz").encode(second)
    assert names_in(data) == ["Ávila", "Muñoz"]


def test_positions_and_games_without_tags_are_decoded_one_by_one():
    for line in ('4k3/8/8/8/8/8/8/R3K3 w - - id "é";\n', "1. e4 {é} *\n"):
        data = line.encode() + line.encode("cp1252")
        assert read_text(uploaded("a", data)).split("\n") == [line.strip()] * 2


def test_utf_16_is_not_cut_at_letters_that_hold_the_byte_of_a_line_end():
    for encoding in ("utf-16-le", "utf-16-be"):
        assert names_in(f"\ufeff{game_of('č上不字字')}".encode(encoding)) == ["č上不字字"]


def test_a_damaged_stretch_costs_only_the_game_that_it_touches():
    good = game_of("Jörg").encode()
    assert names_in(good + good[:24])[:1] == ["Jörg"]
    first, tail = names_in(good + bytes(99))
    assert first == "Jörg" and "damaged" in tail
    line = b"4k3/8/8/8/8/8/8/R3K3 w - -\n"
    found = read_games(uploaded("a", line + line[:9] + bytes(99) + line[9:] + line))
    assert [isinstance(it, Skipped) for it in found] == [False, True, False]
    first, middle, last = names_in(good + good[:-8] + bytes(99) + good[-8:] + good)
    assert first == last == "Jörg" and "damaged" in middle


def test_an_assumed_encoding_is_told_once_and_can_be_overruled():
    data, doubts = game_of("Zoë").encode() + 2 * game_of("Таль").encode("cp1251"), []
    list(scan_games(uploaded("a", data), on_doubt=doubts.append))
    assert len(doubts) == 1 and "windows-1252" in doubts[0] and "Òàëü" in doubts[0]
    assert names_in(data, encoding="cp1251") == ["Zoë", "Таль", "Таль"]
    list(scan_games(uploaded("a", game_of("Таль").encode("utf-16")), on_doubt=doubts.append))
    assert len(doubts) == 1


@pytest.mark.parametrize("read", [read_text, lambda source: list(scan_games(source))])
def test_a_file_that_is_not_text_is_told_so(read):
    with pytest.raises(FileError, match="not a text file"):
        read(uploaded("a", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1"))


@pytest.mark.parametrize("pack", [bytes, gzip.compress, zipped])
def test_the_size_limit_holds_however_a_file_is_packed(tmp_path, pack):
    path = tmp_path / "book"
    path.write_bytes(pack(b"#" * 10_000))
    assert len(read_text(path, 10_000)) == 10_000
    with pytest.raises(FileError, match=r"holds more than 0\.009999 MB"):
        read_text(path, 9_999)


def test_a_file_that_cannot_be_read_is_named(tmp_path):
    (tmp_path / "cut.gz").write_bytes(gzip.compress(b"1. e4 *" * 99)[:-9])
    for name in ("absent.pgn", "cut.gz", ""):
        with pytest.raises(FileError, match=f"cannot read .*{name}: "):
            read_text(tmp_path / name)


def test_a_write_that_fails_leaves_the_old_file_and_no_other(tmp_path):
    path = tmp_path / "games.pgn"
    write_file(path, "old")
    with (
        pytest.raises(FileError, match=r"cannot write .*games.pgn: full"),
        replacing(path) as draft,
    ):
        draft.write_text("half")
        raise OSError(28, "full")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@pytest.mark.skipif(os.name == "nt", reason="there a temporary file has a name until it is closed")
def test_a_long_write_has_no_file_for_a_kill_to_leave(tmp_path):
    with spooling(tmp_path / "out") as file:
        file.write(b"all")
        file.flush()
        assert list(tmp_path.iterdir()) == []
    assert [path.read_text() for path in tmp_path.iterdir()] == ["all"]


@pytest.mark.skipif(os.name == "nt", reason="needs links and modes")
def test_a_write_keeps_a_link_and_the_files_mode(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    write_file(tmp_path / "link", "new")
    assert (tmp_path / "real").read_text() == "new"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


def read_with_doubts(data):
    doubts = []
    texts = [file.read() for file in text_files(uploaded("a.pgn", data), on_doubt=doubts.append)]
    return *texts, len(doubts)


@pytest.mark.parametrize(("letter", "kept"), [("é", 1), ("棋", 1), ("棋", 2), ("😀", 3)])
@pytest.mark.parametrize("between", ["", "\n\n1. e4 *\n"])
def test_utf_8_that_is_cut_in_its_last_character_raises_no_doubt(letter, kept, between):
    text = f'[White "Müller"]{between}\n[Black "Jos'
    assert read_with_doubts(text.encode() + letter.encode()[:kept]) == (text + "\ufffd", 0)


@pytest.mark.parametrize("text", ["1. e4 ; Café", "1. e4 ; Müller's café"])
def test_a_code_page_may_end_in_an_accented_letter(text):
    assert read_with_doubts(text.encode("cp1252")) == (text, 1)
