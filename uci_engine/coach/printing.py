"""Reviews as lines and tables of text. Names from files lose their control characters."""

from collections.abc import Iterator
from typing import TypeAlias

from movegen.errors import excerpt
from uci_engine.coach.batch import ReviewedGame
from uci_engine.coach.coaching import counted
from uci_engine.coach.player import PlayerReview, Row
from uci_engine.coach.results import ERRORS, MARKS, PHASES, GradeName
from uci_engine.coach.time_trouble import TimeTrouble

Table: TypeAlias = list[list[str]]
"""Rows of cells, under a row of headings."""

_NAME_WIDTH, _LINE_WIDTH = 24, 100
_MOST_OPENINGS = 10
_PLURALS: dict[GradeName, str] = {"inaccuracy": "inaccuracies"}


def game_lines(game: ReviewedGame) -> Iterator[str]:
    review = game.review
    yield excerpt(f"{game.heading}  {game.occasion}".strip(), _LINE_WIDTH)
    if review.opening:
        yield excerpt(review.opening, _LINE_WIDTH)
    yield from _aligned(game_table(game))
    yield "Turning points" if review.turning_points else no_mistake(game)
    for move in (review.moves[index] for index in review.turning_points):
        yield f"  {move.label} {move.text}" + (move.swing and f" ({move.swing})")
    for side, name in enumerate(game.players):
        if (short := TimeTrouble().plus(game, side).short).moves:
            yield (
                f"{excerpt(name, _NAME_WIDTH)} made {counted(short.moves, 'move')} in time trouble,"
                f" with {short.errors or 'no'} mistake{'s' * (short.errors != 1)}."
            )
    yield from game.left_out


def no_mistake(game: ReviewedGame) -> str:
    if game.left_out:
        return f"The {counted(len(game.steps), 'move')} reviewed had no mistake."
    return "No mistake was found."


def game_table(game: ReviewedGame) -> Table:
    review = game.review
    phases, marked = [it for it in PHASES if it in review.phases], [g for g in MARKS if MARKS[g]]
    rows = [["", "accuracy", *phases, *(MARKS[grade] for grade in marked)]]
    for side, name in enumerate(game.players):
        accuracies = [review.accuracy[side], *(review.phases[phase][side] for phase in phases)]
        counts = (str(review.counts[side][grade]) for grade in marked)
        if review.accuracy[side] is not None:
            rows.append([excerpt(name, _NAME_WIDTH), *map(_accuracy, accuracies), *counts])
    return rows


def game_line(game: ReviewedGame) -> str:
    """One of many, for the player who was asked for."""
    side = game.side or 0
    errors = " ".join(f"{game.review.counts[side][grade]:2}{MARKS[grade]}" for grade in ERRORS)
    about = excerpt(f"{game.heading}  {game.date}".strip(), _LINE_WIDTH * 2 // 3)
    line = f"{_accuracy(game.review.accuracy[side]):>5}  {errors}  {about}"
    return "\n       ".join([line, *game.left_out])


def player_lines(player: PlayerReview) -> Iterator[str]:
    yield from player_headline(player)
    for heads, *rows in player_tables(player):
        yield ""
        yield from _aligned([heads, *([f"  {name}", *cells] for name, *cells in rows)])


def player_headline(player: PlayerReview) -> list[str]:
    overall = player.overall
    score = "" if overall.score is None else f", scoring {overall.score:.0%}"
    games = counted(overall.games, "game")
    errors = ", ".join(
        f"{count} {grade if count == 1 else _PLURALS.get(grade, f'{grade}s')}"
        for grade in ERRORS
        for count in [player.counts[grade]]
    )
    if player.time_trouble and (lost := player.time_trouble.lost_on_time):
        errors += f"; {counted(lost, 'game')} lost on time"
    return [f"{excerpt(overall.name)}: accuracy {overall.accuracy} in {games}{score}", errors]


def player_tables(player: PlayerReview) -> list[Table]:
    sections = {
        "Over time": player.periods,
        "By phase": player.phases,
        "By opening": player.openings[:_MOST_OPENINGS],
    }
    tables = []
    for title, rows in sections.items():
        has_scores = any(row.score is not None for row in rows)
        table = [[title, "games", "accuracy", "score"], *map(_cells, rows)]
        tables.append([cells[: 3 + has_scores] for cells in table])
    if trouble := player.time_trouble:
        uses = {"in time trouble": trouble.short, "with time to spare": trouble.ample}
        rates = [
            [name, str(use.games), str(use.moves), f"{use.errors / use.moves:.0%}"]
            for name, use in uses.items()
            if use.moves
        ]
        tables.append([["By the clock", "games", "moves", "? or ??"], *rates])
    kinds = [[kind, str(count)] for kind, count in player.mistakes.items()]
    tables.append([["Commonest mistakes", "moves"], *kinds])
    themes = [[it.name, str(it.allowed), str(it.missed)] for it in player.themes]
    tables.append([["Themes", "allowed", "missed"], *themes])
    return [table for table in tables if table[1:]]


def _cells(row: Row) -> list[str]:
    score = "-" if row.score is None else f"{row.score:.0%}"
    return [excerpt(row.name, 2 * _NAME_WIDTH), str(row.games), f"{row.accuracy:.1f}", score]


def _accuracy(accuracy: float | None) -> str:
    return "-" if accuracy is None else f"{accuracy:.1f}"


def _aligned(rows: Table) -> Iterator[str]:
    first, *widths = (max(2, *map(len, column)) for column in zip(*rows, strict=True))
    for name, *cells in rows:
        yield "  ".join([name.ljust(first), *map(str.rjust, cells, widths)])
