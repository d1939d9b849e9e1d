"""The client's side of UCI and UGI.

python-chess has a UCI client too, but it knows no UGI, replays the game on every move and parses
every line of every search. This one parses only the report that comes with the move, and the
variations if it is asked.
"""

import difflib
import re
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from movegen.errors import InputError, excerpt
from search.limits import Limits
from search.report import Report
from uci_engine.catalogue.registry import DEFAULT_GAME, uci_variants
from uci_engine.client.connection import Connection
from uci_engine.client.dialect import Dialect, Division, Question
from uci_engine.client.errors import EngineFailure, Termination
from uci_engine.client.spec import EngineSpec
from uci_engine.options import Option

_CLOCK_PREFIXES = {"uci": ("w", "b"), "ugi": ("p1", "p2")}
_SIDE_LINE = re.compile(r" multipv (?!1\b)|^info string")
_CHESS960 = re.compile(r"(?i)chess960\s*=\s*true")
_BOUND = re.compile(r" (?:lower|upper)bound\b")
_INFO_WORDS = {
    *("depth", "seldepth", "time", "nodes", "multipv", "score", "currmove", "currmovenumber"),
    *("hashfull", "nps", "tbhits", "sbhits", "cpuload", "refutation", "currline", "wdl"),
    *("movesleft", "bmc", "ebf"),
}
"""Any of these ends a `pv`."""
_MOST_VARIATIONS = 256
_MOVE_COUNT = re.compile(r"(\S+?)(?:\s*[:=]\s*|\s+-\s+|\s+)(\d{1,30})")
_TOTAL = re.compile(r"(?i)(?:(?:total(?: nodes)?|nodes(?: searched)?)\s*[:=]?\s*)?(\d[\d,]{0,40})")


class Uci(Dialect):
    name = "uci"
    stop_line = "stop"

    _last_info = _last_exact_info = _last_error = ""
    _final_infos = "", ""
    _chess960 = False

    def __init__(self, pipe: Connection, spec: EngineSpec, game: str) -> None:
        super().__init__(pipe, spec, game)
        self._variation_lines = deque[str](maxlen=_MOST_VARIATIONS)

    def check(self) -> None:
        """It has words for everything."""

    def set_up(self) -> None:
        self._greet()
        self.pipe.send(*self.option_commands(self.spec))
        self.synchronize()
        if self._last_error:
            raise InputError(f"{self.spec.name} refused its settings: {self._last_error}")
        # While Zermelo compiles it answers `isready`, and plays timed moves with a weak stand-in.
        # Only a search without a clock waits for the real thing.
        if self.warmup:
            self.pipe.send(*self.prepare(Question(None, (), Limits(depth=1))))
            self.pipe.expect("bestmove", self.warmup)

    def option_command(self, name: str, value: str) -> str:
        if option := self.options.get(name.lower()):
            return option.command(value)
        if self.name == "ugi" and not self.options:
            # UGI does not oblige an engine to declare its options.
            return Option(name, "string").command(value)
        similar = difflib.get_close_matches(name.lower(), self.options, n=1)
        hint = f"; did you mean {self.options[similar[0]].name!r}?" if similar else ""
        raise InputError(f"the engine has no option {name!r}{hint}")

    def option_commands(self, spec: EngineSpec) -> list[str]:
        implied = {"ponder": str(spec.ponder)}
        if self.game != DEFAULT_GAME:
            implied |= {"game": self.game} if "game" in self.options else self._variant_option()
        wanted = {name: value for name, value in implied.items() if name in self.options}
        for name, value in spec.options.items():
            wanted.pop(name.lower(), None)
            wanted[name] = value
        try:
            return [self.option_command(name, value) for name, value in wanted.items()]
        except InputError as error:
            raise InputError(f"{spec.name}: {error}") from None

    def _variant_option(self) -> dict[str, str]:
        """An engine that was not told of a variant would play chess from its position."""
        name, option = self.game.partition(":")[0], self.options.get("uci_variant")
        words = [word for word, game in uci_variants().items() if game == name != DEFAULT_GAME]
        if words and not (option and words[0] in option.choices):
            raise InputError(f"{self.spec.name} cannot play {name}: UCI_Variant does not offer it")
        return {"uci_variant": words[0]} if words else {}

    def synchronize(self) -> None:
        self.pipe.send("isready")
        self.pipe.expect("readyok", self.patience)

    def choose(self, game: str) -> None:
        """UCI has an option of its own for Chess960."""
        chess960 = bool(_CHESS960.search(game))
        if chess960 and "uci_chess960" not in self.options:
            raise InputError(f"{self.spec.name} cannot play Chess960")
        if chess960 != self._chess960:
            self.set_option("UCI_Chess960", str(chess960))
            self._chess960 = chess960

    def new_game(self) -> None:
        self.pipe.send(f"{self.name}newgame")
        self.synchronize()

    def prepare(self, question: Question) -> list[str]:
        self._last_info = self._last_exact_info = ""
        self._variation_lines.clear()
        return [position_line(question.start, question.moves), _go_line(self.name, question)]

    def is_answer(self, text: str) -> bool:
        return text.startswith("bestmove")

    def read_answer(self, text: str) -> tuple[str, str | None, Report]:
        _, move, keyword, ponder, *_ = [*text.split(), "", "", ""]
        return move, ponder if keyword == "ponder" else None, _final_report(*self._final_infos)

    def takes(self, text: str) -> bool:
        if not text.startswith("info"):
            self._final_infos = self._last_info, self._last_exact_info
            return False
        if " pv " in text:
            self._variation_lines.append(text)
        if " score " in text and not _SIDE_LINE.search(text):
            self._last_info = text
            if not _BOUND.search(text):
                self._last_exact_info = text
            if on_info := self.on_info:
                on_info(Report.parse(text))
        elif text.startswith("info string error:"):
            self._last_error = excerpt(text.removeprefix("info string error:").strip(), 200)
        return True

    @property
    def variations(self) -> list[list[str]]:
        lines = (line.partition(" string ")[0] for line in self._variation_lines.copy())
        texts = dict.fromkeys(line.partition(" pv ")[2] for line in lines)
        return [list(takewhile(lambda word: word not in _INFO_WORDS, t.split())) for t in texts]

    def divide(
        self, start: str | None, moves: Sequence[str], line: str, timeout: float
    ) -> Division:
        counts: list[tuple[str, int]] = []

        def is_last(text: str) -> bool:
            # An engine that knows no perft takes this for a search, and ends with a move or never.
            if _TOTAL.fullmatch(text) or text.startswith("bestmove"):
                return True
            if count := _MOVE_COUNT.fullmatch(text):
                counts.append((count[1], int(count[2])))
            return False

        self.synchronize()  # Some engines follow their total with the time and the speed.
        self.pipe.send(position_line(start, moves), line)
        if total := _TOTAL.fullmatch(self.pipe.expect("Nodes searched", timeout, is_last)):
            return Division(counts, int(total[1].replace(",", "")))
        return super().divide(start, moves, line, timeout)

    def _greet(self) -> None:
        self.pipe.send(self.name)
        done = f"{self.name}ok"
        deadline = time.perf_counter() + max(self.patience, self.spec.warmup or 0)
        while line := self.pipe.wait_for(bool, deadline - time.perf_counter()):
            if line.text == done:
                return
            if line.text.startswith("id name "):
                self.identity = excerpt(line.text.removeprefix("id name ").strip())
            elif option := Option.parse(line.text):
                self.options[option.name.lower()] = option
        raise EngineFailure(Termination.HANG, f"never answered `{self.name}` with `{done}`")


class Ugi(Uci):
    name = "ugi"


def _final_report(last_info: str, last_exact_info: str) -> Report:
    """A bound is not the score. The last exact one is, with the counts as they stood at the end."""
    last = Report.parse(last_info)
    if last_exact_info == last_info:
        return last
    if not last_exact_info:
        return replace(last, score=None, mate=None)
    return replace(Report.parse(last_exact_info), nodes=last.nodes, nps=last.nps)


def position_line(start: str | None, moves: Sequence[str]) -> str:
    position = "position startpos" if start is None else f"position fen {start}"
    return f"{position} moves {' '.join(moves)}" if moves else position


def _go_line(protocol: str, question: Question) -> str:
    limits, mover, other = question.limits, question.mover, question.other_clock
    words = ["go ponder" if question.ponder else "go"]
    if limits.clock is not None:
        # Many engines need both clocks, even against an opponent that plays without one.
        times = [(limits.clock, limits.increment)] * 2
        if other:
            times[1 - mover] = other.remaining, other.control.increment
        sides = list(zip(_CLOCK_PREFIXES[protocol], times, strict=True))
        words += [f"{side}time {_ms(remaining)}" for side, (remaining, _) in sides]
        words += [f"{side}inc {round(1000 * increment)}" for side, (_, increment) in sides]
        if limits.moves_to_go:
            words.append(f"movestogo {limits.moves_to_go}")
    if limits.movetime is not None:
        words.append(f"movetime {_ms(limits.movetime)}")
    counts = {"depth": limits.depth, "nodes": limits.nodes, "mate": limits.mate}
    words += [f"{word} {count}" for word, count in counts.items() if count is not None]
    if not limits.is_bounded and limits.mate is None:
        words.append("infinite")
    if limits.moves:
        words += ["searchmoves", *limits.moves]
    return " ".join(words)


def _ms(seconds: float) -> int:
    # Several engines take a time of 0 to mean that there is no limit.
    return max(round(1000 * seconds), 1)
