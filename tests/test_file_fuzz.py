"""Damaged files whose contents reach compiled code are either refused or can be played with."""

import hashlib
import json
import random
import struct
from contextlib import closing
from pathlib import Path

import chess
import chess.polyglot
import numpy as np
import pytest

from eval.games.chess.knowledge import ChessKnowledge
from eval.knowledge import MAX_EVALUATION
from eval.nnue.network import NetworkError
from movegen.errors import InputError
from search.levels import LEVELS
from search.limits import Control, Limits
from search.report import Settings
from tests.chess_games import KIWIPETE
from tests.mangling import TRIES, check_message, mangle, mangle_bytes
from tests.playouts import game, sample
from tests.uci_engine.table.playing import join
from uci_engine.engine.oracles import Query
from uci_engine.formats.games import is_record, read_games
from uci_engine.formats.text import pasted, read_text
from uci_engine.games.chess.book import Book
from uci_engine.library.importing import Imported
from uci_engine.profile.profile import Profile
from uci_engine.tournament import TournamentError
from uci_engine.tournament.openings import read_openings

SEATS = [["human", "Réti"], ["level", "Rook"]]
SAVED = {"version": 1, "game": "chess", "seats": SEATS, "start": KIWIPETE, "undone": 1}
TEXTS = {
    "fen": KIWIPETE,
    "pgn": f'[White "A"]\n[Result "1-0"]\n[FEN "{KIWIPETE}"]\n\n1. O-O {{a}} hxg2 (1... b3) 1-0',
    "chess": json.dumps(SAVED | {"moves": ["e1g1", "h3g2"]}, ensure_ascii=False),
    "nim": json.dumps(
        {"version": 1, "game": "nim", "moves": ["1:1"], "concession": [0, "gave up"]}
    ),
}
ODD_VALUES = (None, True, -1, 2**70, 0.5, float("nan"), "", "\ud800", "\x1b", [], [[]], {"": 0})


def mangle_json(text, chance):
    """Still JSON, but with one value of another kind."""
    data = holder = json.loads(text)
    key = chance.choice(list(data))
    while isinstance(holder[key], list) and holder[key] and chance.random() < 0.7:
        holder, key = holder[key], chance.randrange(len(holder[key]))
    holder[key] = chance.choice(ODD_VALUES)
    return json.dumps(data)


def mangle_either_way(text, chance):
    if text.startswith("{") and chance.random() < 0.5:
        return mangle_json(text, chance)
    return mangle(text, list(TEXTS.values()), chance)


@pytest.mark.parametrize("kind", TEXTS)
def test_pasted_and_saved_games(kind, profile):
    chance, kept = random.Random(kind), 0
    for _ in range(TRIES):
        text = mangle_either_way(TEXTS[kind], chance)
        try:
            if is_record(text):
                imported = profile.import_games(text)
            else:
                imported = Imported([profile.new_game("chess", start=read_text(pasted(text)))], [])
        except InputError as error:
            imported = Imported([], [error])
        for fault in imported.skipped:
            check_message(fault)
        for id in imported.ids:
            kept += 1
            view = join(profile, id)
            assert all(seat.title.isprintable() for seat in view.snapshot().seats)
            view.leave()
            (copy,) = read_games(pasted(profile.export(id)[1]))
            assert copy.main_line == profile.record(id).main_line
    assert kept


def test_settings(tmp_path, workers):
    chance, path = random.Random(0), tmp_path / "settings.json"
    good = (Path(__file__).parent / "uci_engine/library/released" / "settings.json").read_text(
        "utf-8"
    )
    for _ in range(TRIES):
        data = mangle_either_way(good, chance).encode(errors="surrogatepass")
        path.write_bytes(data)
        with closing(Profile(tmp_path, workers)) as profile:
            assert len(profile.usual_seats(profile.usual_game())) == 2
        for warning in profile.warnings:
            check_message(warning)
        assert path.read_bytes() == data


def test_networks(tmp_path):
    chance, numbers, path = random.Random(0), np.random.default_rng(0), tmp_path / "network"
    parts = (
        numbers.integers(2, size=64, dtype="u1"),
        numbers.integers(-(2**15), 2**15, (2 * 768 + 1, 128), "<i2"),
        numbers.integers(-127, 128, (8, 2, 128), "<i2"),
        numbers.integers(-(2**31), 2**31, 8, "<i4"),
    )
    good = struct.pack("<8sIII", b"ZERMNNUE", 1, 128, 2) + b"".join(p.tobytes() for p in parts)
    positions, kept = sample("chess", 5), 0
    for _ in range(TRIES):
        # The checksum is put right, so that the checks behind it are reached.
        start = chance.choice((0, len(good) - 100))
        data = good[:start] + mangle_bytes(good[start : start + 100], chance) + good[start + 100 :]
        path.write_bytes(data + hashlib.sha256(data).digest())
        try:
            knowledge = ChessKnowledge(game("chess").rules, path)
        except NetworkError as error:
            check_message(error)
            continue
        kept += 1
        assert all(abs(knowledge.score(position)) <= MAX_EVALUATION for position in positions)
    assert 0 < kept < TRIES


def test_polyglot_books(tmp_path):
    chance, path, position = random.Random(0), tmp_path / "book.bin", game("chess").position()
    key, found = chess.polyglot.zobrist_hash(chess.Board()), set()
    moves = [move.from_square << 6 | move.to_square for move in chess.Board().legal_moves]
    knowledge = game("chess").knowledge
    query = Query(
        position=position,
        knowledge=knowledge,
        limits=Limits(),
        settings=Settings(),
        control=Control(),
        level=LEVELS["Max"],
        is_analysis=False,
        searcher=None,
    )
    for attempt in range(TRIES):
        chosen = (chance.choice(moves) ^ chance.randrange(2) << chance.randrange(16) for _ in "ab")
        data = b"".join(struct.pack(">QHHI", key, move, 1, 0) for move in chosen)
        path.write_bytes(mangle_bytes(data, chance))
        answer = Book({"OwnBook": True, "BookFile": str(path)}, check_message).consult(query)
        found.add(answer and answer.move)
        if attempt % 25 == 0:
            try:
                assert all(o.moves[0] in position.moves for o in read_openings(path, plies=1))
            except TournamentError as error:
                check_message(error)
    assert {None} < found <= {None, *position.moves}
