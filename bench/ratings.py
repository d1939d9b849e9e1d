"""Fit joint ratings, with 95% intervals, to the players in files of games.

python -m bench.ratings games.pgn more.pgn.zip
python -m bench.ratings games.pgn --anchor 'Stockfish 15=3500' --advantage auto
"""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from rich.table import Table
from rich.text import Text

from bench.support.cli import (
    at_least,
    new_parser,
    note_skipped,
    parse_number,
    plain_console,
    run_command,
)
from bench.support.results import Results
from movegen.errors import InputError, quoted
from uci_engine.catalogue.registry import load_game
from uci_engine.tournament.ratings import Encounter, Rated, Ratings, fit_ratings
from uci_engine.tournament.report import plain_table, rating_text
from uci_engine.tournament.storage import check_json_output, write_json

_RESULT_VERSION = 1
_LARGEST_RATING, _LARGEST_ADVANTAGE = 10_000, 1000

_Counts = dict[tuple[str, str], list[int]]
"""By players 1 and 2: the losses, draws and wins of player 1."""


def main(argv: Sequence[str] | None = None) -> int:
    parser = new_parser("bench.ratings", __doc__, "")
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="PGN, PDN or GGF; may be packed")
    add("--anchor", action="append", default=[], metavar="NAME=RATING", help="a fixed rating")
    add("--average", metavar="RATING", help="of the players, if there is no anchor (0)")
    add("--advantage", default="0", metavar="ELO", help="of moving first, or auto to fit it (0)")
    add("--min-games", type=at_least(1), default=1, metavar="N", help="leave out those with fewer")
    add("--game", help="only this game's; and assume it where a file names none")
    add("--json", type=Path, metavar="FILE", help="write the ratings")
    arguments = parser.parse_args(argv)
    return run_command("bench.ratings", lambda: _rate(arguments))


def _rate(arguments: argparse.Namespace) -> int:
    if arguments.json:
        check_json_output(arguments.json)
    if arguments.anchor and arguments.average:
        raise InputError("an --anchor fixes the average too; give one or the other")
    average = _elo("--average", arguments.average or "0", _LARGEST_RATING)
    is_fitted = arguments.advantage == "auto"
    advantage = None if is_fitted else _elo("--advantage", arguments.advantage, _LARGEST_ADVANTAGE)
    results, console = Results(), plain_console()
    for path in {path.resolve(): path for path in arguments.files}.values():
        results.read(path, arguments.game)
    note_skipped(console, results.skipped)
    counts, left_out = _count(results, arguments.game, arguments.min_games)
    for why, games in left_out.items():
        console.print(f"Note: left out {games} game{'s' * (games > 1)} {why}.", style="yellow")
    if not counts:
        raise InputError("there is no finished game between two named players")

    names = list(dict.fromkeys(name for pair in counts for name in pair))
    numbers = {name: number for number, name in enumerate(names)}
    encounters = [Encounter(numbers[a], numbers[b], found) for (a, b), found in counts.items()]
    anchors = dict(_anchor(text, numbers) for text in arguments.anchor)
    ratings = fit_ratings(len(names), encounters, anchors, average, advantage)
    rows, games = list(_rows(names, counts, ratings)), sum(map(sum, counts.values()))
    console.print(_table(rows))
    origin = "the anchors'" if anchors else "the average"
    console.print(f"{games} games. Margins are 95%, for a rating's distance from {origin}.")
    if is_fitted:
        console.print(f"Moving first is worth {rating_text(ratings.advantage)}.")
    if any(row["rating"] is None for row in rows):
        console.print(
            "A rating needs points both won from and lost to the others, directly or not."
        )
    if arguments.json:
        skipped = [each._asdict() for each in results.skipped]
        figures = {"games": games, "advantage": ratings.advantage._asdict(), "players": rows}
        write_json(arguments.json, {"version": _RESULT_VERSION, **figures, "skipped": skipped})
    return 0


def _elo(what: str, text: str, largest: int) -> float:
    if abs(number := parse_number(what, text)) > largest:
        raise InputError(f"{what} must lie between -{largest} and {largest}, not {text}")
    return number


def _anchor(text: str, numbers: dict[str, int]) -> tuple[int, float]:
    name, equals, rating = text.rpartition("=")
    if not equals:
        raise InputError(f"an anchor is written NAME=RATING, not {quoted(text)}")
    if name not in numbers:
        some = ", ".join(map(quoted, list(numbers)[:10]))
        raise InputError(f"the anchor {quoted(name)} has no games; among the players are {some}")
    return numbers[name], _elo("an anchor's rating", rating, _LARGEST_RATING)


def _count(results: Results, game: str | None, fewest: int) -> tuple[_Counts, Counter[str]]:
    """With the numbers of games that were left out, by the reason."""
    kinds = sorted({kind for kind, *_ in results.games})
    if len(kinds) > 1 and not game:
        raise InputError(f"there are games of {' and '.join(kinds)}; choose one with --game")
    wanted = load_game(game).rules.name if game else None
    counts: _Counts = defaultdict(lambda: [0, 0, 0])
    left_out, played = Counter[str](), Counter[str]()
    for (kind, first, second, outcome), games in results.games.items():
        if wanted not in (None, kind):
            left_out[f"of {kind}"] += games
        elif outcome is None:
            left_out["with no result"] += games
        elif not (first and second) or first == second:
            left_out["without two different players' names"] += games
        else:
            counts[first, second][outcome.half_points(0)] += games
            played.update({first: games, second: games})
    for pair in [pair for pair in counts if min(map(played.__getitem__, pair)) < fewest]:
        left_out[f"of players with fewer than {fewest}"] += sum(counts.pop(pair))
    return counts, left_out


def _rows(names: list[str], counts: _Counts, ratings: Ratings) -> Iterator[dict[str, Any]]:
    totals = {name: Counter[str]() for name in names}
    for (first, second), (losses, draws, wins) in counts.items():
        totals[first].update(wins=wins, draws=draws, losses=losses)
        totals[second].update(wins=losses, draws=draws, losses=wins)
    ranking = ratings.ranking()
    for player, following in zip_longest(ranking, ranking[1:]):
        total = totals[names[player]]
        yield {
            "name": names[player],
            **ratings.players[player]._asdict(),
            "games": total.total(),
            **total,
            "los": None if following is None else ratings.superiority(player, following),
        }


def _table(rows: list[dict[str, Any]]) -> Table:
    table = plain_table("#", "Player", "Rating", "Games", "Score", "Draws", "LOS over next")
    for place, row in enumerate(rows, 1):
        table.add_row(
            str(place),
            Text(row["name"]),
            rating_text(Rated(row["rating"], row["low"], row["high"]), sign="-"),
            str(row["games"]),
            f"{(row['wins'] + row['draws'] / 2) / row['games']:.1%}",
            f"{row['draws'] / row['games']:.0%}",
            "" if row["los"] is None else f"{row['los']:.0%}",
        )
    return table


if __name__ == "__main__":
    sys.exit(main())
