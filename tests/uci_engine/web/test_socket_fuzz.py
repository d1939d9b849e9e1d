"""Damaged messages to a table's websocket."""

import json
import random

from tests.mangling import TRIES, mangle
from tests.test_file_fuzz import mangle_json
from tests.uci_engine.web.test_guards import awaited, guest, hear
from uci_engine.web.limits import Limits

COMMANDS = [
    *({"type": "play", "move": move, "at": 0} for move in ("e4", "d2d4")),
    *({"type": "play", "move": move} for move in ("e5", "Nf3", "Nc6", "d5")),
    *({"type": name, "node": 1} for name in ("go_to", "promote", "prune")),
    *({"type": name} for name in ("take_back", "redo", "resign", "offer_draw", "decline", "hint")),
    *({"type": name, "on": False} for name in ("pause", "show_grades", "show_values", "review")),
    {"type": "annotate", "node": 1, "nags": [1, 14]},
    {"type": "sketch", "node": 0, "shape": {"colour": "G", "origin": "e2", "target": "e4"}},
    {"type": "retag", "tags": {"White": "A", "Date": "2026.12.31"}},
    {"type": "play_line", "node": 0, "moves": ["d2d4", "d7d5"], "plies": 1},
    {"type": "step", "plies": -1},
    {"type": "next_mistake", "backwards": True},
    {"type": "analyse", "lines": 0},
    {"type": "comment", "node": 0, "text": "{Réti}"},
    {"type": "reseat", "seats": [{"name": "A"}, {"kind": "rating", "name": "400"}]},
    {"type": "reseat", "seats": [{"kind": "human"}, {"kind": "level", "name": "Pawn"}]},
]


@awaited
async def test_the_table_answers_after_every_damaged_message(serve):
    chance, texts = random.Random(0), [json.dumps(command) for command in COMMANDS]
    async with guest(serve(limits=Limits(requests_a_second=10**6))) as me:
        board = await me.sit()
        for number in range(4 * TRIES):
            text = chance.choice(texts)
            text = chance.choice((text, mangle(text, texts, chance), mangle_json(text, chance)))
            await board.send_str(text.encode(errors="replace").decode())
            await board.send_json({"type": f"call {number}"})
            while f"call {number}" not in (refusal := await hear(board, "refused")):
                assert len(refusal) < 1000 and refusal.isprintable(), text
        await board.close()
        again = await me.session.ws_connect("/ws/game/1")
        assert await hear(again, "position")
