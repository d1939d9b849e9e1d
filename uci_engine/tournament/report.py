"""Standings as JSON data, and as text for a terminal.

Names go into `rich.text.Text`, never into a string that rich would read as markup.
"""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from uci_engine.tournament.ratings import Encounter, Rated, Ratings, fit_ratings
from uci_engine.tournament.settings import Format, Tournament
from uci_engine.tournament.standings import Standings, Tally
from uci_engine.tournament.statistics import Sprt
from uci_engine.tournament.usage import Usage

SUMMARY_VERSION = 1
# An interval is lopsided if its ends are further than this share of the margin from where one
# margin would put them.
_LOPSIDED = 0.05
_AVERAGES = {
    "depth": ("Depth", "{:.1f}"),
    "nodes": ("Nodes", "{:,.0f}"),
    "nps": ("Nodes/s", "{:,.0f}"),
    "seconds": ("Time", "{:.3f} s"),
    "time_left": ("Left at the end", "{:.2f} s"),
    "least_time_left": ("Least left", "{:.3f} s"),
}


def summary(tournament: Tournament, standings: Standings) -> dict[str, Any]:
    """The results as JSON data. The figures at the top level are the first engine's."""
    names, first, sprt = tournament.names, standings.total(0), tournament.sprt
    test = sprt and dataclasses.asdict(sprt) | {
        "llr": sprt.llr(first.pentanomial),
        "bounds": list(sprt.bounds),
        "verdict": sprt.verdict(first.pentanomial),
    }
    rated = joint_ratings(tournament, standings).players
    return {
        "version": SUMMARY_VERSION,
        "engines": names,
        "complete": standings.games == tournament.total_games or bool(test and test["verdict"]),
        **_figures(first),
        "sprt": test,
        "total_games": standings.games,
        "terminations": dict(standings.terminations),
        "forfeits": forfeit_counts(tournament, standings),
        "standings": [
            {
                "engine": names[engine],
                **_figures(standings.total(engine)),
                **dict(zip(("rating", "rating_low", "rating_high"), rated[engine], strict=True)),
                "averages": _averages(standings.usage[engine]),
                "illegal_pvs": standings.illegal_pvs[engine],
            }
            for engine in standings.ranking()
        ],
        "encounters": [
            {"engine": names[one], "opponent": names[other], **_figures(tally)}
            for one, other in tournament.encounters
            if (tally := standings.between(one, other)).games
        ],
        "settings": tournament.description,
    }


def render(tournament: Tournament, standings: Standings) -> RenderableType:
    """A match's figures, or the crosstable of a larger field, followed by any faults."""
    two = len(tournament.engines) == 2
    body = Text(match_text(tournament, standings)) if two else crosstable(tournament, standings)
    warnings = [
        Text(f"Moves with an illegal PV from {tournament.names[engine]}: {count}", "yellow")
        for engine, count in sorted(standings.illegal_pvs.items())
    ]
    return Group(body, *forfeit_lines(tournament, standings), *warnings)


def joint_ratings(tournament: Tournament, standings: Standings) -> Ratings:
    """From the complete pairs. The engine that plays all the others is at 0; in a round robin, the
    average is."""
    encounters = [
        Encounter(one, other, standings.between(one, other).pentanomial)
        for one, other in tournament.encounters
    ]
    anchors = None if tournament.format == Format.ROUND_ROBIN else {0: 0.0}
    return fit_ratings(standings.engines, encounters, anchors)


def averages_table(tournament: Tournament, standings: Standings) -> Table:
    """A column that no engine has a figure for is left out."""
    rows = [_averages(usage) for usage in standings.usage]
    keys = [key for key in _AVERAGES if any(row[key] is not None for row in rows)]
    table = plain_table("Average", *(_AVERAGES[key][0] for key in keys))
    for name, row in zip(tournament.names, rows, strict=True):
        cells = ("-" if row[key] is None else _AVERAGES[key][1].format(row[key]) for key in keys)
        table.add_row(Text(name), *cells)
    return table


def plain_table(*headings: str) -> Table:
    """Names at the left, after any column of places, and then figures."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    names = headings[0] == "#"
    for column, heading in enumerate(headings):
        table.add_column(
            Text(heading), justify="left" if column == names else "right", overflow="fold"
        )
    return table


def forfeit_counts(tournament: Tournament, standings: Standings) -> list[dict[str, Any]]:
    return [
        {"engine": tournament.names[engine], "cause": cause, "games": games}
        for (engine, cause), games in sorted(standings.forfeits.items())
    ]


def forfeit_lines(tournament: Tournament, standings: Standings) -> list[Text]:
    return [
        Text("Forfeited by {engine}: {games} ({cause})".format_map(count), "yellow")
        for count in forfeit_counts(tournament, standings)
    ]


def match_text(tournament: Tournament, standings: Standings) -> str:
    tally, names = standings.between(0, 1), tournament.names
    lines = figure_lines(tally, tournament.sprt)
    return "\n".join([" vs ".join(names), *lines, who_is_stronger(names, tally)])


def figure_lines(tally: Tally, sprt: Sprt | None) -> list[str]:
    figures = tally.estimate
    unpaired = tally.games - 2 * tally.pairs
    lines = [
        f"Games  {tally.games}: {tally.wins} won, {tally.draws} drawn, {tally.losses} lost"
        + (f" ({tally.score:.1%})" if tally.games else ""),
        f"Pairs  {tally.pairs}: {list(tally.pentanomial)} from LL to WW"
        + (f", and {unpaired} half played" if unpaired else ""),
        f"Elo    {elo_text(tally)}",
        f"nElo   {with_margin(figures.normalized_elo, figures.normalized_margin)}",
        f"LOS    {'undefined' if figures.los is None else format(figures.los, '.1%')}"
        + (" (too few pairs to trust)" if figures.los and figures.margin is None else ""),
    ]
    if sprt:
        verdict = sprt.verdict(tally.pentanomial)
        lines.append(
            f"LLR    {sprt.llr(tally.pentanomial):.2f} ({sprt.bounds[0]:.2f}, {sprt.bounds[1]:.2f})"
            f" for {sprt.model} Elo [{sprt.elo0:g}, {sprt.elo1:g}]: "
            + (f"{verdict} accepted" if verdict else "undecided")
        )
    return lines


def crosstable(tournament: Tournament, standings: Standings) -> Table:
    """A gauntlet's Elo is from the joint fit, since its engines meet different opponents. In a
    round robin it is each engine's against the rest."""
    ratings = joint_ratings(tournament, standings) if tournament.format == Format.GAUNTLET else None
    ranking = (ratings or standings).ranking()
    places = map(str, range(1, len(ranking) + 1))
    table = plain_table("#", "Engine", "Elo", "Games", "Points", *places)
    for place, engine in enumerate(ranking, 1):
        total = standings.total(engine)
        against = (standings.between(engine, opponent) for opponent in ranking)
        table.add_row(
            str(place),
            Text(tournament.names[engine]),
            rating_text(ratings.players[engine]) if ratings else elo_text(total, digits=0),
            str(total.games),
            f"{total.points:g}",
            *(f"{tally.points:g}/{tally.games}" if tally.games else "-" for tally in against),
        )
    return table


def rating_text(rated: Rated, sign: str = "+") -> str:
    rating, low, high = rated
    if rating is not None and high is not None:
        text = f"{rating:{sign}z.0f}"
        return f"{text} +/- {max(high - rating, 1):.0f}" if high > rating else text
    if low is not None:
        return f"above {low:{sign}z.0f}"
    return "unrated" if high is None else f"below {high:{sign}z.0f}"


def elo_text(tally: Tally, digits: int = 1) -> str:
    """One margin if that describes the interval fairly; else both its ends, or the known one."""
    elo, margin, (low, high) = tally.estimate.elo, tally.estimate.margin, tally.interval
    if low is None or high is None:
        if low is not None:
            return f"above {low:+z.{digits}f}"
        return "no pairs yet" if high is None else f"below {high:+z.{digits}f}"
    assert elo is not None
    if margin is not None and abs(high - elo - margin) <= _LOPSIDED * margin:
        return with_margin(elo, margin, digits)
    return f"{elo:+z.{digits}f} ({low:+z.{digits}f} to {high:+z.{digits}f})"


def who_is_stronger(names: Sequence[str], tally: Tally) -> str:
    low, high = tally.interval
    if high is not None and high < 0:
        names, low, high = names[::-1], -high, None if low is None else -low
    if low is None or low <= 0:
        return "These games do not show which is stronger."
    least = math.floor(low)
    lead = f"at least {least}" if high is None else f"{least} to {math.ceil(high)}"
    return f"{names[0]} is stronger than {names[1]}, by {lead} Elo (95% confidence)."


def with_margin(value: float | None, margin: float | None, digits: int = 1) -> str:
    if value is None or margin is None:
        return "undefined"
    # Rounding must not turn a small margin into none at all.
    return f"{value:+z.{digits}f} +/- {max(margin, 10**-digits):.{digits}f}"


def _averages(usage: Usage) -> dict[str, float | None]:
    means = usage.depth, usage.nodes, usage.speed, usage.seconds, usage.time_left
    figures = *(mean.value for mean in means), usage.least_time_left
    return dict(zip(_AVERAGES, figures, strict=True))


def _figures(tally: Tally) -> dict[str, Any]:
    return {
        "games": tally.games,
        "wins": tally.wins,
        "draws": tally.draws,
        "losses": tally.losses,
        "pentanomial": list(tally.pentanomial),
        "score": tally.score,
        **dataclasses.asdict(tally.estimate),
        **dict(zip(("elo_low", "elo_high"), tally.interval, strict=True)),
    }
