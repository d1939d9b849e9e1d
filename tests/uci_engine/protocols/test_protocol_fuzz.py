"""Damaged commands in Gomocup, NBoard and GTP, under a cap on memory."""

import random
import sys

import pytest

from tests.mangling import TRIES, mangle
from tests.uci_engine.protocols.talking import Client, patched
from tests.uci_engine.protocols.test_nboard import OPENING

CAP = "import resource; resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))"
TALKS = {
    "gomocup": (
        "START 15",
        "START 20|RECTSTART 9,9|RESTART|BEGIN|TURN 7,8|TURN 0,14|PLAY 3,3|TAKEBACK 7,8|ABOUT"
        "|BOARD\n7,7,1\n8,8,2\n6,9,2\nDONE|INFO rule 1|INFO time_left 900|INFO timeout_match 9000"
        "|INFO max_node 300|INFO max_memory 400000000|INFO thread_num 1|INFO folder C:\\x",
        "DONE\nINFO timeout_turn 20\nABOUT",
        "name=",
    ),
    "nboard": (
        "nboard 2",
        f"set game {OPENING}|move C3/1.5/2|move PA|go|hint 3|analyze|learn|set contempt 5|ping 3",
        "set depth 2\nping 424242",
        "pong 424242",
    ),
    "gtp": (
        "protocol_version",
        "boardsize 8|clear_board|play b f5|play white f6|genmove b|genmove w|undo|final_score"
        "|showboard|7 known_command play|komi 0.5|set_game gomoku|set_game Othello|list_games",
        "time_settings 0 0.01 1\n424242 name",
        "=424242",
    ),
}
"""The first command; those to damage; and a call to order, with the start of its answer."""


@pytest.mark.parametrize("protocol", TALKS)
def test_the_engine_answers_after_every_damaged_command(protocol):
    opening, commands, call, answer = TALKS[protocol]
    chance, commands, heard = random.Random(protocol), commands.split("|"), set()
    with Client(command=patched(CAP if sys.platform == "linux" else ""), errors=None) as engine:
        engine.send(opening)
        for _ in range(3 * TRIES):
            text = chance.choice(commands)
            text = mangle(text, commands, chance) if chance.random() < 0.6 else text
            if text.upper().split()[:1] in (["END"], ["QUIT"]):
                continue
            heard.update(engine.ask(f"{call}\n{text}".encode(errors="replace").decode(), answer))
        heard.update(engine.ask(call, answer))
    assert "Traceback" not in engine.complaints
    assert len(heard) > 10 and all(len(line.lstrip("=?0123456789")) < 1000 for line in heard)
