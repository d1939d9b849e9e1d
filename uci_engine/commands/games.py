"""List the games, their parameters, and what the solver can finish in each."""

import argparse
import json
import sys
from typing import Any

from eval.hints import hints_for
from movegen.rules import Rules
from uci_engine.catalogue.registry import all_games, load_game

_JSON_VERSION = 1
_NAME_WIDTH = 13


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="zermelo games", description=__doc__)
    parser.add_argument("games", nargs="*", metavar="GAME", help="add these games' rules")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    arguments = parser.parse_args(argv)
    chosen = list(map(load_game, arguments.games)) or all_games(_warn)
    games = [_describe(game.rules) for game in chosen]
    if arguments.json:
        print(json.dumps({"version": _JSON_VERSION, "games": games}, indent=2))
        return 0
    lines = [line for game in games for line in _lines(game, with_rules=bool(arguments.games))]
    if not arguments.games:
        lines += ["", "Parameters follow the name, as in tictactoe:size=4,line=3."]
        lines += ["For a game's rules: zermelo games GAME"]
    # An old console may have no way to show the title of Mū tōrere.
    encoding = sys.stdout.encoding or "utf-8"
    print("\n".join(lines).encode(encoding, "replace").decode(encoding))
    return 0


def _warn(text: str) -> None:
    print(f"zermelo: warning: {text}", file=sys.stderr)


def _describe(rules: Rules[Any]) -> dict[str, Any]:
    parameters = [
        {"name": p.name, "default": p.default, "accepts": p.accepted, "meaning": p.meaning}
        for p in rules.parameters
    ]
    return {
        "name": rules.name,
        "title": rules.title,
        "parameters": parameters,
        "solved": hints_for(rules).solved,
        "how_to_play": rules.how_to_play,
        "solvability": rules.solvability,
    }


def _lines(game: dict[str, Any], with_rules: bool) -> list[str]:
    details = []
    for parameter in game["parameters"]:
        name, default, accepts, meaning = parameter.values()
        setting = name if default is None else f"{name}={default}"
        details.append(f"{setting}: {meaning}" + f" ({accepts})" * (accepts != meaning))
    if game["solved"]:
        details.append(f"Solved: {game['solved']}")
    lines = [game["name"].ljust(_NAME_WIDTH) + game["title"]]
    lines += [" " * _NAME_WIDTH + detail for detail in details]
    return [*lines, "", game["how_to_play"], "", game["solvability"], ""] if with_rules else lines
