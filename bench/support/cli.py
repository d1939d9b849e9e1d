"""What the commands that run engines share: cutechess-style settings, and how they end."""

import argparse
import dataclasses
import difflib
import math
import shlex
import sys
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import TypeVar

from rich.console import Console

from movegen.errors import InputError
from uci_engine.catalogue.registry import load_game
from uci_engine.commands.arguments import at_least as at_least
from uci_engine.formats.text import Skipped
from uci_engine.system.streams import INTERRUPTED_STATUS as INTERRUPTED_STATUS
from uci_engine.system.streams import run_command as run_command
from uci_engine.tournament import EngineSpec, Limits, TimeControl

OUR_ENGINE = (
    f'"{sys.executable}"' if sys.platform == "win32" else shlex.quote(sys.executable)
) + " -P -m uci_engine"

ENGINE_WORDS = """\
engine settings:
  cmd=COMMAND        a program's name or path, or a quoted command line
  name=NAME          its name in the results
  arg=ARG  dir=DIR   an argument (repeatable); the working directory
  option.NAME=VALUE  an option of the engine's
  tc=40/60+0.5       a clock: [MOVES/][MINUTES:]SECONDS[+INCREMENT]; or inf for none
  st=SECONDS  depth=PLIES  nodes=COUNT
                     limits for each move
  timemargin=MS      how far it may overstep its time (100)
  timeout=SECONDS    how long a search with no clock may take (60)
  ponder             think on the opponent's time
  warmup=SECONDS     allow this long for an unrated search after each start
  proto=PROTOCOL     uci (the default in chess), ugi (in other games), gomocup, nboard or gtp
"""
_ENGINE_KEYS = (
    *("cmd", "name", "arg", "dir", "proto", "ponder", "warmup"),
    *("tc", "st", "depth", "nodes", "timemargin", "timeout"),
)
_MOST_SKIPS_SHOWN = 20
_Rule = TypeVar("_Rule")


class _Store(argparse.Action):
    """A list that is given twice is refused, where argparse would drop the first in silence."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        is_repeated = option_string and getattr(namespace, self.dest) is not self.default
        if is_repeated and isinstance(values, list):
            raise argparse.ArgumentError(self, "it can be given only once")
        setattr(namespace, self.dest, values)


def new_parser(name: str, description: str | None, epilog: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=f"python -m {name}",
        description=description,
        epilog=epilog,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.register("action", None, _Store)
    return parser


def plain_console() -> Console:
    """A console on which names from outside stay text, in whatever encoding it has."""
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    width = None if sys.stdout.isatty() else 200
    return Console(markup=False, emoji=False, highlight=False, width=width)


def note_skipped(console: Console, skipped: Sequence[Skipped]) -> None:
    for each in skipped[:_MOST_SKIPS_SHOWN]:
        console.print(f"Note: skipped {each}", style="yellow", soft_wrap=True)
    if (more := len(skipped) - _MOST_SKIPS_SHOWN) > 0:
        console.print(f"Note: skipped {more} more.", style="yellow")


def shuffled(game: str) -> str:
    """The game that `--chess960` asks for."""
    name = game.partition(":")[0]
    if "chess960" not in load_game(game).rules.settings:
        raise InputError(f"Chess960 is a kind of chess, not of {name}")
    return f"{name}:chess960=true"


def parse_engine(words: Sequence[str]) -> EngineSpec:
    """An engine from `KEY=VALUE` words, of which a later one overrides an earlier one."""
    settings: dict[str, str] = {}
    options: dict[str, tuple[str, str]] = {}
    arguments = []
    for word in words:
        key, equals, value = word.partition("=")
        if key.startswith("option."):
            name = key.removeprefix("option.")
            options[name.lower()] = name, value
            continue
        _check_key(key, _ENGINE_KEYS, "an engine setting")
        if not equals and key != "ponder":
            raise InputError(f"{key} needs a value: write {key}=VALUE")
        if key == "arg":
            arguments.append(value)
        # An engine's own kind of time limit replaces the one that --each gives to all.
        settings.pop({"tc": "st", "st": "tc"}.get(key, ""), None)
        settings[key] = value if equals else "true"
    if not settings.get("cmd"):
        raise InputError("every engine needs cmd=COMMAND")

    def real(key: str) -> float | None:
        return parse_number(key, settings[key]) if key in settings else None

    def whole(key: str) -> int | None:
        return _parse_whole(key, settings[key]) if key in settings else None

    clock, margin, timeout = settings.get("tc", "inf"), real("timemargin"), real("timeout")
    limits = Limits(
        time_control=None if clock == "inf" else TimeControl.parse(clock),
        move_time=real("st"),
        depth=whole("depth"),
        nodes=whole("nodes"),
        margin=Limits.margin if margin is None else margin / 1000,
        timeout=Limits.timeout if timeout is None else timeout,
        infinite=settings.get("tc") == "inf" and not {"depth", "nodes"} & settings.keys(),
    )
    return EngineSpec(
        name=settings.get("name", _default_name(settings["cmd"])),
        command=settings["cmd"],
        limits=limits,
        options=dict(options.values()),
        arguments=tuple(arguments),
        directory=settings.get("dir"),
        protocol=settings.get("proto"),
        ponder=_parse_flag("ponder", settings.get("ponder", "false")),
        warmup=real("warmup"),
    )


def parse_engines(listed: Sequence[Sequence[str]], each: Sequence[str]) -> list[EngineSpec]:
    """Those that would share a name, and were not given it, are numbered."""
    engines = [parse_engine([*each, *words]) for words in listed]
    names = [engine.name for engine in engines]
    for index, words in enumerate(listed):
        if names.count(names[index]) > 1 and not any(word.startswith("name=") for word in words):
            name = f"{names[index]} #{index + 1}"
            engines[index] = dataclasses.replace(engines[index], name=name)
    return engines


def parse_rule(rule: type[_Rule], flag: str, words: Sequence[str] | None) -> _Rule | None:
    """A dataclass from `FIELD=VALUE` words, or None if `flag` was not given."""
    if words is None:
        return None
    assert dataclasses.is_dataclass(rule)
    types = {field.name: field.type for field in dataclasses.fields(rule)}
    parsers: dict[object, Callable[[str, str], object]] = {
        int: _parse_whole,
        float: parse_number,
        bool: _parse_flag,
        str: lambda _, text: text,
    }
    values = {}
    for key, _, text in (word.partition("=") for word in words):
        _check_key(key, types, f"a setting of {flag}")
        values[key] = parsers[types[key]](key, text)
    return rule(**values)


def parse_number(key: str, text: str) -> float:
    try:
        if math.isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    raise InputError(f"{key} must be a number, not {text!r}")


def _parse_whole(key: str, text: str) -> int:
    number = parse_number(key, text)
    if not number.is_integer():
        raise InputError(f"{key} must be a whole number, not {text!r}")
    return int(number)


def _parse_flag(key: str, text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise InputError(f"{key} must be true or false, not {text!r}")
    return text.lower() == "true"


def _check_key(key: str, known: Collection[str], what: str) -> None:
    if key not in known:
        similar = difflib.get_close_matches(key, known, n=1)
        hint = f"did you mean {similar[0]}=?" if similar else f"there are {', '.join(known)}"
        raise InputError(f"{key!r} is not {what}; {hint}")


def _default_name(command: str) -> str:
    return "Zermelo" if command == OUR_ENGINE else Path(command.strip("\"' ")).name or command
