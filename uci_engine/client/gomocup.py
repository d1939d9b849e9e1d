"""The manager's side of the Gomocup protocol."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from eval.scales import ReportedScore
from movegen.diagram import SIDES, read_grid
from movegen.errors import MoveError, excerpt
from search.report import Report
from uci_engine.catalogue.registry import load_game
from uci_engine.client.dialect import Dialect, Question
from uci_engine.client.errors import EngineFailure, Termination
from uci_engine.protocols.points import EXACTLY_FIVE, GAME, Point, cell_at, point_of, read_point

_UNLIMITED = 2**31 - 1
_ANSWER = re.compile(r"(?i)(SUGGEST\s+)?-?\d+\s*,\s*-?\d+|ERROR|UNKNOWN")
_STATUS = re.compile(r"(?i)OK|ERROR|UNKNOWN")
# A message is free text, but these are the usual words.
_DEPTH = re.compile(r"(?i)\bdepth\W+(\d{1,9})")
_SCORE = re.compile(r"(?i)\b(?:ev|eval|score)[\s:=]+([-+]?)(M?)(\d{1,9})")
_NODES = re.compile(r"(?i)\bnodes?\W+(\d{1,18})\b")


class Gomocup(Dialect):
    name = "Gomocup"
    quit_line = "END"
    line_end = "\r\n"

    _told: list[str] | None = None
    """The moves that the engine has on its board, once it has started."""
    _start: str | None = None
    _report: Report[ReportedScore] = Report()

    def check(self) -> None:
        self.require_game(GAME)

    def set_up(self) -> None:
        # Its name says how long START may take.
        self.pipe.send("ABOUT")
        about = self.pipe.expect("name", self.patience, bool)
        if name := re.search(r'\bname="([^"]*)"', about):
            self.identity = excerpt(name[1])
        self._clear_board(max(self.patience, self.warmup))

    def option_command(self, name: str, value: str) -> str:
        return f"INFO {name} {value}"

    def synchronize(self) -> None:
        """Every command that matters has been answered."""

    def new_game(self) -> None:
        if self._told or self._start:
            self._clear_board(self.patience)

    def prepare(self, question: Question) -> list[str]:
        moves, limits = list(question.moves), question.limits
        if question.start == self._start and moves and moves[:-1] == self._told:
            asking = ["TURN {},{}".format(*point_of(moves[-1]))]
        else:
            self.new_game()
            asking = self._board_lines(question) if moves or question.start else ["BEGIN"]
        self._start, self._told, self._report = question.start, moves, Report()
        turn = limits.movetime or limits.clock or self.spec.limits.timeout
        info = {
            "timeout_turn": max(1, round(1000 * turn)),
            "max_depth": limits.depth,
            "max_node": limits.nodes,
            "time_left": _UNLIMITED if limits.clock is None else round(1000 * limits.clock),
        }
        return [*(f"INFO {key} {n}" for key, n in info.items() if n is not None), *asking]

    def is_answer(self, text: str) -> bool:
        return bool(_ANSWER.match(text))

    def read_answer(self, text: str) -> tuple[str, None, Report]:
        if text.upper().startswith("SUGGEST"):
            self.pipe.send(f"PLAY {text.split(maxsplit=1)[1]}")
            text = self.pipe.expect("X,Y", self.patience, self.is_answer)
        with suppress(MoveError):
            move = cell_at(read_point(text))
            self._told = [*(self._told or ()), move]
            return move, None, self._report
        raise self.pipe.fail(EngineFailure(Termination.ILLEGAL_MOVE, f"said {excerpt(text, 200)}"))

    def takes(self, text: str) -> bool:
        if not text.upper().startswith(("MESSAGE", "DEBUG")):
            return False
        if score := _SCORE.search(text):
            number = int(score[1] + score[3])
            report = Report(mate=number) if score[2] else Report(score=ReportedScore(number))
            counts = _DEPTH.search(text), _NODES.search(text)
            depth, nodes = (int(count[1]) if count else None for count in counts)
            self._report = replace(report, depth=depth, nodes=nodes)
            if on_info := self.on_info:
                on_info(self._report)
        return True

    @cached_property
    def _settings(self) -> dict[str, Any]:
        return load_game(self.game).rules.settings

    def _clear_board(self, patience: float) -> None:
        start = f"START {self._settings['size']}"
        # RESTART is optional.
        for command in [start] if self._told is None else ["RESTART", start]:
            self.pipe.send(command)
            if (answer := self.pipe.expect("OK", patience, _STATUS.match)).upper().startswith("OK"):
                break
        else:
            refusal = f"refused `{start}`: {excerpt(answer, 200)}"
            raise self.pipe.fail(EngineFailure(Termination.CRASH, refusal))
        clock = self.spec.limits.limits().clock or 0
        self.pipe.send(
            f"INFO rule {EXACTLY_FIVE * (self._settings['exact'] == 'true')}",
            f"INFO timeout_match {round(1000 * clock)}",
            "INFO game_type 2",
            *self.option_commands(self.spec),
        )
        self._start, self._told = None, []

    def _board_lines(self, question: Question) -> list[str]:
        size, stones = self._settings["size"], list[tuple[Point, int]]()
        if question.start:
            cells = read_grid(question.start.split()[0], size, size)
            stones = [
                ((cell % size, cell // size), SIDES.index(letter))
                for cell, letter in enumerate(cells)
                if letter in SIDES
            ]
        stones += [
            (point_of(move), ply % 2) for ply, move in enumerate(question.moves, len(stones))
        ]
        mover = len(stones) % 2
        return ["BOARD", *(f"{x},{y},{1 + (side != mover)}" for (x, y), side in stones), "DONE"]
