"""The games, by name or by file. Nothing here imports numpy until a game is loaded."""

import copyreg
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from movegen.errors import GameError, quoted, wrong_type
from uci_engine.catalogue import discovery
from uci_engine.catalogue.manifest import Manifest, resolve
from uci_engine.options import OPTIONS, Option

if TYPE_CHECKING:
    from eval.knowledge import Knowledge
    from movegen.position import AnyPosition, Position
    from movegen.rules import Rules

DEFAULT_GAME = "chess"

_registered: dict[str, Manifest] = {}
_files: dict[str, Path] = {}


@dataclass(frozen=True)
class Game:
    """One game with its parameters chosen."""

    rules: "Rules[Any]"
    knowledge: "Knowledge"

    def __post_init__(self) -> None:
        from eval.hints import offer_hints
        from uci_engine.catalogue.vetting import vet_game, vet_hints

        vet_game(self.rules, self.knowledge)
        if hints := self.manifest.hints:
            offer_hints(type(self.rules), lambda rules: vet_hints(resolve(hints)(rules)))
        if self.rules.name in _files:
            # Their class is in no module that another process could import.
            copyreg.pickle(type(self.rules), lambda it: (_rules_of, (portable_spec(it.spec),)))

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process loads it afresh, by its name or its file."""
        usual = load_game(self.rules.spec).knowledge
        if (type(self.knowledge), self.knowledge.margins) != (type(usual), usual.margins):
            raise TypeError("only a game as load_game gives it can go to another process")
        return load_game, (portable_spec(self.rules.spec),)

    def __repr__(self) -> str:
        return f"<Game {self.rules.spec}>"

    @cached_property
    def manifest(self) -> Manifest:
        """Rules that nobody has registered get a bare one."""
        with suppress(GameError):
            manifest = _named(self.rules.name)
            if resolve(manifest.rules) is type(self.rules):
                return manifest
        return Manifest(type(self.rules), type(self.knowledge))

    def position(self, text: "AnyPosition | None" = None) -> "Position":
        """The position that a text or a `chess.Board` describes, or the start."""
        from movegen.position import Position

        return Position.of(self.rules, text)


AnyGame: TypeAlias = str | os.PathLike[str] | Game


def game_of(game: AnyGame) -> Game:
    """From whatever a program may give."""
    if not isinstance(game, str | os.PathLike | Game):
        raise wrong_type("a game is a name, a file or a Game", game)
    return game if isinstance(game, Game) else load_game(game)


def game_names() -> list[str]:
    """The built-in games, and then those that are installed or registered."""
    _register_listed_files()
    return list({**discovery.built_in(), **discovery.installed(), **_registered})


def all_games(on_notice: Callable[[str], None] | None = None) -> list[Game]:
    """Every game that can be loaded, with its default parameters. `on_notice` hears of the rest."""
    games, faults = [], _register_listed_files()
    for name in game_names():
        try:
            games.append(load_game(name))
        except GameError as error:
            faults.append(str(error))
    if on_notice:
        for fault in faults:
            on_notice(fault)
    return games


def register_game(game: Manifest | str | os.PathLike[str]) -> str:
    """Add a game, from its manifest or its file, and return its name. It takes the place of any
    other outside game of that name.

    Processes that this one starts will know it too, unless it was defined in the running script.
    """
    if isinstance(game, Manifest):
        name, path = _register(game), _file_of(game)
    elif isinstance(game, str | os.PathLike):
        path = Path(os.path.abspath(os.path.expanduser(game)))
        name = _register(discovery.from_file(path))
    else:
        raise wrong_type("a game to register is a Manifest or a file", game)
    _files.pop(name, None)
    if path:
        _files[name] = path
        discovery.list_file(path)
    return name


def manifest_of(spec: str, *, files: bool = True) -> Manifest:
    return _named(_name_and_settings(spec, files)[0])


def load_game(spec: str | os.PathLike[str], *, files: bool = True) -> Game:
    """The game named by, say, `tictactoe:size=4,line=3` or `path/to/mine.py:size=4`.

    A file is run as a program, and its game is registered. Pass `files=False` if the text comes
    from anybody but the user. Nothing is compiled until it is used.
    """
    if not isinstance(spec, str | os.PathLike):
        raise wrong_type("a game to load is a name or a file", spec)
    name, listed = _name_and_settings(os.fspath(spec), files)
    manifest, settings = _named(name), _read_settings(listed)
    with discovery.blaming(str(_files.get(name, name))):
        rules = resolve(manifest.rules)(settings)
        if rules.name != name:
            raise GameError(f"the game {name} has rules that are named {rules.name}")
        game = Game(rules, resolve(manifest.knowledge)(rules))
        if not manifest.features:
            return game
        from eval.nnue.learned import with_own_network
        from uci_engine.catalogue.vetting import vet_features

        features = vet_features(resolve(manifest.features)(rules))
        return Game(rules, with_own_network(game.knowledge, features))


def _rules_of(spec: str) -> "Rules[Any]":
    return load_game(spec).rules


def portable_spec(spec: str) -> str:
    """The same game, for a process that has not heard of it and may be in another folder."""
    name, listed = _name_and_settings(spec, files=True)
    _named(name)
    return f"{_files.get(name, name)}:{listed.lower()}".removesuffix(":")


def options_for(spec: str) -> tuple[Option, ...]:
    """The engine's options while it plays this game. Those of all built-in games are among them,
    since a client is told the options once and may change the game afterwards."""
    return options_with(manifest_of(spec))


def options_with(manifest: Manifest) -> tuple[Option, ...]:
    manifests = (*discovery.built_in().values(), manifest)
    extras = (option for each in manifests for option in each.options)
    game = Option("Game", "string", DEFAULT_GAME)
    variant = Option("UCI_Variant", "combo", DEFAULT_GAME, choices=tuple(uci_variants()))
    return tuple({option.name: option for option in (*OPTIONS, *extras, game, variant)}.values())


def uci_variants() -> dict[str, str]:
    """The built-in games' names, by their names in the option `UCI_Variant`."""
    return {it.uci_variant: name for name, it in discovery.built_in().items() if it.uci_variant}


def _name_and_settings(spec: str, files: bool) -> tuple[str, str]:
    if file := re.fullmatch(r"(?is)(.*?\.py)\s*(?::(.*))?", spec.strip()):
        if not files:
            raise GameError(f"here a game is given by its name, not by a file: {quoted(spec)}")
        return register_game(file[1]), file[2] or ""
    name, _, listed = spec.partition(":")
    return name.strip().lower(), listed


def _read_settings(listed: str) -> dict[str, str]:
    settings: dict[str, str] = {}
    for item in filter(str.strip, listed.split(",")):
        key, equals, value = (part.strip() for part in item.partition("="))
        if not equals:
            raise GameError(f"a game's parameter is written NAME=VALUE, not {quoted(item)}")
        if key.lower() in settings:
            raise GameError(f"the parameter {quoted(key)} is given twice")
        settings[key.lower()] = value
    return settings


def _named(name: str) -> Manifest:
    if manifest := discovery.built_in().get(name) or _registered.get(name):
        return manifest
    faults = _register_listed_files()
    if name in _registered:
        return _registered[name]
    if name in discovery.installed():
        return discovery.from_entry_point(discovery.installed()[name])
    unknown = f"unknown game {quoted(name)}; the games are {', '.join(game_names())}"
    raise GameError("; ".join((unknown, *faults)))


def _register(manifest: Manifest) -> str:
    name = _name_in(manifest)
    _registered[name] = manifest
    return name


def _name_in(manifest: Manifest) -> str:
    with discovery.blaming(f"the rules {manifest.rules}"):
        name = getattr(resolve(manifest.rules), "name", None)
    if not (isinstance(name, str) and re.fullmatch(r"[a-z][a-z0-9_-]*", name)):
        raise GameError(f"a game's rules need a name, one word in lower case, not {name!r}")
    if name in discovery.built_in():
        raise GameError(f"{name} is a built-in game; give your rules another name")
    return name


def _register_listed_files() -> list[str]:
    """Returns what is wrong with those that cannot be had."""
    faults = []
    for path in reversed(discovery.listed_files()):
        if path in _files.values():
            continue
        try:
            manifest = discovery.from_file(path)
            if _name_in(manifest) not in _registered:
                _files[_register(manifest)] = path.absolute()
        except GameError as error:
            faults.append(f"in {discovery.FILES_VARIABLE}, {error}")
    return faults


def _file_of(manifest: Manifest) -> Path | None:
    """The file that offers this as its `GAME`. A running script is not safe to run again."""
    module = sys.modules.get(resolve(manifest.rules).__module__)
    if module is sys.modules["__main__"] or getattr(module, "GAME", None) is not manifest:
        return None
    return Path(file) if (file := getattr(module, "__file__", None)) else None
