"""The library's answers as text. Names from files lose their control characters."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from rich.cells import cell_len

from movegen.errors import excerpt
from uci_engine.library import Entry, Explored, Page, PlayedLine, PlayerReport
from uci_engine.library.report import PlayerScore

_JSON_VERSION = 1
_ENTRY_FIELDS = "id", "game", "players", "ratings", "result", "plies", "date", "event", "collection"
_NAME_WIDTH, _EVENT_WIDTH, _OPENING_WIDTH = 24, 28, 48
_ROW_PLIES = 6


def print_json(**fields: Any) -> None:
    print(json.dumps({"version": _JSON_VERSION, **msgspec.to_builtins(fields)}))


def entry_json(entry: Entry) -> dict[str, Any]:
    return {name: getattr(entry, name) for name in _ENTRY_FIELDS}


def games_text(count: int) -> str:
    return f"{count:,} game{'s' * (count != 1)}"


def table(rows: Sequence[Sequence[str]], alignments: str) -> str:
    """Each column goes to the left, `<`, or to the right."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def cells(row: Sequence[str]) -> Iterator[str]:
        for cell, width, side in zip(row, widths, alignments, strict=True):
            room = " " * (width - cell_len(cell))
            yield from [cell + room if side == "<" else room + cell] * bool(width)

    return "\n".join("  ".join(cells(row)).rstrip() for row in rows)


def page_text(page: Page) -> str:
    if not page.entries:
        return f"{games_text(page.total)}." if page.total else "No game fits."
    shown = f"{len(page.entries):,} of " * (len(page.entries) < page.total)
    return f"{_entries_text(page.entries)}\n{shown}{games_text(page.total)}."


def explored_text(explored: Explored, roles: tuple[str, str]) -> str:
    if not explored.games:
        return "No such game reached this position."
    rows = [["move", "games", roles[0], "drawn", roles[1], "rating", "latest"]]
    rows += [
        [it.text, f"{it.games:,}", *_shares(it.results), str(it.rating or ""), it.latest]
        for it in explored.moves
    ]
    rows.append(["all", f"{explored.games:,}", *_shares(explored.results), "", ""])
    parts = explored.opening, table(rows, "<>>>>><") + "\n", _entries_text(explored.examples)
    return "\n".join(filter(None, parts))


def report_text(report: PlayerReport) -> str:
    sections = []
    for side in report.sides:
        *_, share, interval = _score_cells(side.score)
        scoring = f", scoring {share} ({interval})" * bool(share)
        name = excerpt(report.player)
        sections.append(f"{name} as {side.role}: {games_text(side.score.games)}{scoring}")
        heads = "games", "+ = -", "score", "95% range", ""
        sections += [table([["", *heads], *_tree(side.lines)], "<>>>><")] * bool(side.lines)
        weakest = [
            [" ".join(it.texts), *_score_cells(it.score), excerpt(it.opening, _OPENING_WIDTH)]
            for it in side.weakest
        ]
        sections += [table([["Weakest lines", *heads], *weakest], "<>>>><")] * bool(weakest)
    return "\n\n".join(sections)


def _tree(lines: Sequence[PlayedLine], indent: str = "", opening: str = "") -> Iterator[list[str]]:
    """A move that all of the games went on with stays in its row."""
    for line in lines:
        texts = [line.label]
        while (
            len(line.lines) == 1 and line.lines[0].score == line.score and len(texts) < _ROW_PLIES
        ):
            line = line.lines[0]
            texts.append(line.texts[-1])
        name = excerpt(line.opening, _OPENING_WIDTH) * (line.opening != opening)
        remark = f"{name} (transposes)".strip() if line.transposes else name
        yield [indent + " ".join(texts), *_score_cells(line.score), remark]
        yield from _tree(line.lines, indent + "  ", line.opening)


def _score_cells(score: PlayerScore) -> list[str]:
    counts = [f"{score.games:,}", f"+{score.wins} ={score.draws} -{score.losses}"]
    if score.share is None or score.interval is None:
        return [*counts, "", ""]
    low, high = score.interval
    return [*counts, f"{score.share:.0%}", f"{100 * low:.0f}-{high:.0%}"]


def _shares(results: tuple[int, int, int]) -> list[str]:
    return [f"{count / sum(results):.0%}" if any(results) else "" for count in results]


def _entries_text(entries: Sequence[Entry]) -> str:
    are_mixed = len({entry.game for entry in entries}) > 1

    def row(entry: Entry) -> list[str]:
        players = (
            cell
            for name, rating in zip(entry.players, entry.ratings, strict=True)
            for cell in (excerpt(name, _NAME_WIDTH) or "?", str(rating or ""))
        )
        date, event = entry.date.replace("?", "").strip("."), entry.event.strip("?")
        about = entry.result, excerpt(event, _EVENT_WIDTH), entry.title * are_mixed
        return [str(entry.id), date, *players, *about]

    return table(list(map(row, entries)), "><<><><<<")
