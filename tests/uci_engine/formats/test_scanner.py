"""The compiled scanner and printer, held to the tolerant reader and the plain writer."""

import os
import random

import chess.variant
import numpy as np
import pytest

from tests.uci_engine.library.archives import KINDS, random_games
from uci_engine.formats import bulk, text
from uci_engine.formats.games import format_game, read_games
from uci_engine.formats.packed import SCANNED
from uci_engine.formats.printer import format_batch
from uci_engine.formats.text import Skipped, Upload, text_files

TRIES = int(os.environ.get("ZERMELO_FUZZ_TRIES", "100"))
NOTES = (
    *("!", "??", "!?", " $1", " $14 $2", " {}", " {plain}", " { two  spaces }", " {Müller}"),
    *(" {[%clk 0:03:00]}", " { [%eval -0.3] [%clk 1:02:59.5] }", " {[%clk 0:00:07.125] late}"),
    *(" { [%clk\n0:00:09] }", " {a} {[%clk 0:10:00]}", " {" + "long " * 30 + "}"),
)
ODDITIES = (
    *("(", ")", "{", "}", "[", "]", '"', "\\", ";", "%", "*", ".", "!", "+", "#", "-", "$", "0"),
    *(" ", "\t", "\n", "\n\n", "\r", "\r\n", "\u00a0", "\u201d", "\u2028", "\x0c", "½", "1-0"),
    *(" 1. ", " 1... ", " -- ", " {a\nb} ", " {a} {b} ", " (1. a3) ", " [%clk 0:01] ", " $999 "),
    *('[White "Twice"]\n', '[white "small"]\n', '[Variant "Standard"]\n', '[Result "0-1"]\n'),
    *('[FEN "8/8/8/8/8/8/8/K6k w - - 0 1"]\n', '[Empty ""]\n', '[Spaced " a "]\n', "\n% note\n"),
)


def annotated(game, chance):
    tags, _, moves = str(game).partition("\n\n")
    *words, result = moves.split()
    words = [
        word + chance.choice(NOTES) * (word[-1] != "." and chance.random() < 0.15) for word in words
    ]
    return f"{tags}\n\n{'{Before} ' * (chance.random() < 0.1)}{' '.join([*words, result])}\n\n"


def spoiled(game, chance):
    at = chance.randrange(len(game))
    return game[:at] + chance.choice(ODDITIES) + game[at + chance.choice([0, 0, 1, 3]) :]


def in_bulk(upload):
    """The records in order, the bad games, and how many the scanner took."""
    records, skipped, scanned, lines = [], [], 0, 0
    for file in text_files(upload):
        for piece in (read() for read in bulk.pieces(file, None, lambda _: True)):
            numbered = {}
            for batch in piece.batches:
                own = [batch.record(place) for place in range(len(batch.heads))]
                written = [format_game(record).encode() for record in own]
                assert format_batch(batch, np.arange(len(own))) == written
                numbered.update(zip(batch.heads["number"].tolist(), own, strict=True))
                scanned += np.count_nonzero(batch.heads["form"] == SCANNED)
            records += [numbered[number] for number in range(piece.games)]
            skipped += [each._replace(line=lines + each.line) for each in piece.skipped]
            lines += piece.lines
    return records, skipped, scanned


def compare(data):
    upload = Upload("games.pgn", data.encode())
    records, skipped, scanned = in_bulk(upload)
    slowly = list(read_games(upload))
    expected = [each for each in slowly if not isinstance(each, Skipped)]
    assert records == expected
    assert [list(record.tags) for record in records] == [list(it.tags) for it in expected]
    assert skipped == [each for each in slowly if isinstance(each, Skipped)]
    return scanned


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_plain_games_are_scanned_and_read_the_same(line_end):
    chance = random.Random(0)
    games = [annotated(game, chance) for game in random_games(60)]
    assert compare("".join(games).replace("\n", line_end)) == len(games)


def test_usual_tags_are_scanned_in_any_case():
    assert compare('[Eco "A07"]\n[WHITE "Ann"]\n[result "1-0"]\n\n1. e4 1-0\n\n') == 1


def test_a_variant_is_scanned_once_the_file_has_shown_it():
    chance = random.Random(0)
    games = [annotated(game, chance) for kind in KINDS for game in random_games(12, kind, 50)]
    chance.shuffle(games)
    assert compare("".join(games)) == len(games) - 7


def test_odd_games_read_the_same_wherever_the_file_is_cut(monkeypatch):
    monkeypatch.setattr(text, "_BLOCK", 1500)
    games = random_games(40, most_plies=14) + random_games(12, chess.variant.CrazyhouseBoard, 50)
    scanned = 0
    for seed in range(TRIES):
        chance = random.Random(seed)
        texts = [annotated(game, chance) for game in chance.sample(games, 12)]
        odd = [spoiled(each, chance) if chance.random() < 0.7 else each for each in texts[1:]]
        scanned += compare("".join([texts[0], *odd]))
    assert scanned > 3 * TRIES


def test_a_batch_that_fills_up_is_followed_by_another():
    tags = (
        f'[Event "{n}"]\n[Site "s{n}"]\n[White "w{n}"]\n[Black "b{n}"]\n' for n in range(17_000)
    )
    data = "".join(f"{each}\n1. e4 *\n\n" for each in tags).encode()
    (read,) = bulk.pieces(text.TextFile.of("games.pgn", [data]), None, lambda _: True)
    first, second = read().batches
    assert len(first.heads) + len(second.heads) == 17_000
    assert second.record(len(second.heads) - 1).tags["Black"] == "b16999"
