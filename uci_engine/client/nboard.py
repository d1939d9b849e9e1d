"""The GUI's side of NBoard's protocol. Scores are in hundredths of a disc."""

import math
import re
from dataclasses import replace
from functools import cached_property

from eval.scales import ReportedScore
from movegen.errors import excerpt
from search.report import Report
from uci_engine.catalogue.registry import Game, load_game
from uci_engine.client.dialect import Dialect, Question
from uci_engine.formats import ggf

_WHOLE_GAME = 60
"""The depth of an engine that has only a clock."""
_DISCS = r"[-+]?\d{1,6}(?:\.\d*)?"
_SEARCH = re.compile(rf"(?:search|book)\s+(\S+)\s+({_DISCS})\S*\s+\d+\s+(\d{{1,3}})")


class NBoard(Dialect):
    name = "NBoard"

    _pings = 0
    _depth = 0
    _report: Report[ReportedScore] = Report()

    def check(self) -> None:
        self.require_game("reversi")
        self.refuse_limits("nodes")

    def set_up(self) -> None:
        self.pipe.send("nboard 2", *self._depth_lines(self.spec.limits.depth))
        self.pipe.send(*self.option_commands(self.spec), "ping 0")
        # Zermelo gives its name at once, and may then have to compile.
        self.pipe.wait_for(lambda text: text == "pong 0" or self.warmup, self.patience)
        self._ping(max(self.patience, self.warmup))

    def option_command(self, name: str, value: str) -> str:
        return f"set {name} {value}"

    def synchronize(self) -> None:
        self._ping(self.patience)

    def new_game(self) -> None:
        """Each question carries its whole game."""

    def prepare(self, question: Question) -> list[str]:
        game = f"set game {ggf.write_record(self._record(question))}"
        self.pipe.send(*self._depth_lines(question.limits.depth), game)
        self.synchronize()
        self._report = Report()
        return ["go"]

    def is_answer(self, text: str) -> bool:
        return text.startswith("===")

    def read_answer(self, text: str) -> tuple[str, None, Report]:
        # Edax parts the fields with spaces.
        move, discs, *_ = [*re.split(r"/|\s+", text.removeprefix("===").strip()), ""]
        if re.fullmatch(_DISCS, discs):
            self._report = replace(self._report, score=ReportedScore(round(100 * float(discs))))
        return ggf.read_turn(move).move, None, self._report

    def takes(self, text: str) -> bool:
        if line := _SEARCH.match(text):
            pv = tuple(ggf.read_turn(m).move for m in re.findall(r"(?i)[a-h][1-8]|pa", line[1]))
            score = ReportedScore(round(100 * float(line[2])))
            self._report = replace(self._report, pv=pv, score=score, depth=int(line[3]))
            if on_info := self.on_info:
                on_info(self._report)
        elif nodes := re.match(r"nodestats\s+(\d{1,18})", text):
            self._report = replace(self._report, nodes=int(nodes[1]))
        elif text.startswith("set myname "):
            self.identity = excerpt(text.removeprefix("set myname "))
        return not text.startswith(("===", "pong", "set myname"))

    @cached_property
    def _game(self) -> Game:
        return load_game(self.game)

    def _ping(self, patience: float) -> None:
        self._pings += 1
        self.pipe.send(f"ping {self._pings}")
        self.pipe.expect(f"pong {self._pings}", patience)

    def _depth_lines(self, depth: int | None) -> list[str]:
        """Only on a change, since NTest then loads itself afresh."""
        before, self._depth = self._depth, depth or _WHOLE_GAME
        return [f"set depth {self._depth}"] if self._depth != before else []

    def _record(self, question: Question) -> ggf.Record:
        """An engine works out its time from the record, so the times are made to leave it what
        it has. With no word for the time of one move, that is given as all that is left."""
        start, limits = self._game.position(question.start), question.limits
        players = [(start.mover + ply) % 2 for ply in range(len(question.moves) + 1)]
        turns = [ggf.Turn(m, 0, p) for m, p in zip(question.moves, players, strict=False)]
        left = limits.clock if limits.clock is not None else limits.movetime
        if left is None:
            return ggf.Record(str(start), turns)
        clock, increment = max(1, math.ceil(left)), math.floor(limits.increment)
        if len(turns) >= 2:
            spent = clock + increment * (len(turns) // 2) - left
            turns[-2] = replace(turns[-2], seconds=spent)
        return ggf.Record(str(start), turns, (clock, clock), (increment, increment))
