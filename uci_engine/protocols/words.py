"""Reading UCI's commands and writing its answers. Nothing here has any state."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from movegen.errors import InputError, quoted
from search.limits import Limits
from search.report import Info
from uci_engine import __version__
from uci_engine.catalogue.registry import DEFAULT_GAME, options_for
from uci_engine.options import EMPTY, Option, Value
from uci_engine.protocols.openers import UCI_COMMANDS

_LARGEST_NUMBER = 10**15
_CLOCKS = (("wtime", "p1time"), ("btime", "p2time"))
_INCREMENTS = (("winc", "p1inc"), ("binc", "p2inc"))
_NUMBERED = frozenset(
    ["depth", "nodes", "mate", "movetime", "movestogo", "perft"]
    + [word for words in _CLOCKS + _INCREMENTS for word in words]
)
_GO_WORDS = _NUMBERED | {"infinite", "ponder", "searchmoves"}
_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]*)?")
_MOVETIME_IF_LOST = 1000
"""For a `go` whose only limit was skipped: its client expects a move, and will send no `stop`."""


@dataclass
class Go:
    """A `go` command. So that every search ends in a move, numbers out of range are clamped and
    what makes no sense is skipped."""

    numbers: dict[str, int] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)
    infinite: bool = False
    ponder: bool = False
    complaints: list[str] = field(default_factory=list)

    @classmethod
    def parse(cls, text: str) -> "Go":
        go = cls()
        for word, rest in _clauses(text):
            if word == "searchmoves":
                go.moves += rest
                continue
            if word in _NUMBERED:
                try:
                    go.numbers[word] = _number(word, rest.pop(0) if rest else "")
                except InputError as error:
                    go.complaints.append(str(error))
            elif word:
                setattr(go, word, True)
            if rest:
                known = ", ".join(sorted(_GO_WORDS))
                go.complaints.append(f"go takes {known}, not {quoted(' '.join(rest))}")
        if go.complaints and not go.is_bounded:
            go.numbers["movetime"] = _MOVETIME_IF_LOST
        return go

    @property
    def is_bounded(self) -> bool:
        """Whether it ends without being told to, once it is not pondering."""
        limits = self.limits(0)
        return limits.is_bounded or limits.mate is not None

    def limits(self, mover: int) -> Limits:
        if self.infinite:
            return Limits(moves=tuple(self.moves))
        counts = {name: max(1, value) for name, value in self.numbers.items()}
        # A client that sends only the other player's clock still expects an answer.
        clock = self._seconds(*_CLOCKS[mover], *_CLOCKS[1 - mover])
        return Limits(
            depth=counts.get("depth"),
            nodes=counts.get("nodes"),
            mate=counts.get("mate"),
            movetime=self._seconds("movetime"),
            clock=clock,
            increment=self._seconds(*_INCREMENTS[mover]) or 0.0,
            moves_to_go=max(0, self.numbers.get("movestogo", 0)) or None,
            moves=tuple(self.moves),
        )

    def _seconds(self, *names: str) -> float | None:
        given = [self.numbers[name] for name in names if name in self.numbers]
        return max(0, given[0]) / 1000 if given else None


def _clauses(text: str) -> list[tuple[str, list[str]]]:
    """Each word that `go` knows, with the unknown ones that follow it. The first is empty."""
    clauses = [("", list[str]())]
    for word in text.split():
        if word in _GO_WORDS:
            clauses.append((word, []))
        else:
            clauses[-1][1].append(word)
    return clauses


def _number(name: str, word: str) -> int:
    if not _NUMBER.fullmatch(word):
        raise InputError(f"{name} needs a number, not {quoted(word)}")
    return int(max(-_LARGEST_NUMBER, min(_LARGEST_NUMBER, float(word))))


def parse_position(text: str) -> tuple[str | None, list[str]]:
    """The position's text, or None for the start, and the moves."""
    words = text.split()
    end = words.index("moves") if "moves" in words else len(words)
    match words[:end]:
        case ["startpos"] | ["fen", "startpos"]:
            return None, words[end + 1 :]
        case ["fen", *fields] if fields:
            return " ".join(fields), words[end + 1 :]
    raise InputError(f"position takes startpos or fen POSITION, then moves; not {quoted(text)}")


def parse_setoption(text: str) -> tuple[str, str]:
    """The name and the value, whose own spaces are kept."""
    head, *value = re.split(r"(?<!\S)value(?!\S)", text, maxsplit=1)
    words = head.split()
    if len(words) < 2 or words[0] != "name":
        raise InputError(f"setoption takes name NAME value VALUE, not {quoted(text)}")
    return " ".join(words[1:]), "".join(value).strip()


def parse_solve(text: str) -> float | None:
    """The time allowed, in seconds."""
    match text.split():
        case []:
            return None
        case ["movetime", milliseconds]:
            return max(0, _number("movetime", milliseconds)) / 1000
    raise InputError(f"solve takes only movetime T, not {quoted(text)}")


def greeting(protocol: str, settings: Mapping[str, Value]) -> list[str]:
    """`settings` take the place of the options' defaults."""
    declared = options_for(str(settings.get("Game", DEFAULT_GAME)))
    options = [_option_line(o, settings.get(o.name, o.default)) for o in declared]
    identity = f"id name Zermelo {__version__}", "id author the Zermelo developers"
    return [*identity, *options, f"{protocol}ok"]


def _option_line(option: Option, default: Value) -> str:
    line = f"option name {option.name} type {option.kind}"
    if option.kind != "button":
        line += f" default {str(default).lower() if option.kind == 'check' else default}"
    if option.kind == "string" and not default:
        line += EMPTY
    if option.kind == "spin":
        line += f" min {option.minimum} max {option.maximum}"
    return line + "".join(f" var {choice}" for choice in option.choices)


def info_line(info: Info) -> str:
    score = f"cp {info.score}" if info.mate is None else f"mate {info.mate}"
    if info.bound != "exact":
        score += f" {info.bound}bound"
    if info.wdl:
        score += " wdl {} {} {}".format(*info.wdl)
    line = (
        f"info depth {info.depth} seldepth {max(info.seldepth, len(info.pv))} "
        f"multipv {info.multipv} score {score} nodes {info.nodes} nps {info.nps} "
        f"hashfull {info.hashfull} tbhits {info.tbhits} time {round(info.seconds * 1000)}"
    )
    return f"{line} pv {' '.join(info.pv)}" if info.pv else line


def root_move_line(depth: int, move: str, number: int) -> str:
    return f"info depth {depth} currmove {move} currmovenumber {number}"


def notice_line(text: str) -> str:
    return "info string " + " ".join(text.splitlines())


def error_line(cause: str) -> str:
    return notice_line(f"error: {cause}")


def unknown_command(text: str) -> str:
    return f"unknown command {quoted(text)}; try {', '.join(UCI_COMMANDS)}"
