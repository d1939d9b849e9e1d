"""Repertoires to and from files. Each game of a file is a chapter, and all are merged."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

from movegen.errors import FileError, excerpt
from movegen.rules import Rules
from uci_engine.catalogue.registry import load_game
from uci_engine.formats.games import format_game, scan_games
from uci_engine.formats.record import Move, Record
from uci_engine.formats.text import BadEntry, Source, name_of
from uci_engine.study.repertoire import Branch, Repertoire, joined

MOST_CHAPTERS, MOST_MOVES = 10_000, 200_000
"""In one file, where a move that several chapters share counts each time."""
LONGEST_NAME = 80

_SIDE_TAG = "Orientation"
"""As in a lichess study: the side that sits at the bottom."""


class Chapters(NamedTuple):
    records: list[Record]
    """At least one, and all of one game."""
    name: str
    """Empty for pasted text that gives none."""
    faults: list[str]
    """Each chapter that was skipped, each line that was cut, and any doubt of the encoding."""

    @property
    def rules(self) -> Rules[Any]:
        return load_game(self.records[0].game, files=False).rules


def read_chapters(
    source: Source, game: str | None = None, encoding: str | None = None, *, only: bool = False
) -> Chapters:
    """`game` is assumed where the file names none. With `only`, no other is taken."""
    records, faults, doubts, moves = list[Record](), list[str](), list[str](), 0
    wanted, file, cut = game if only else None, name_of(source), list[str]()
    for entry in scan_games(source, game, encoding, on_doubt=doubts.append):
        try:
            record = entry.read(cuts := list[BadEntry]())
            if record.game != (wanted := wanted or record.game):
                raise BadEntry(entry.file, entry.line, f"this is {record.game}, not {wanted}")
        except BadEntry as error:
            faults.append(str(error))
        else:
            records.append(record)
            cut += (f"{fault}; from there the line is only a comment" for fault in cuts)
            moves += _count(record.moves)
        if moves > MOST_MOVES or len(records) + len(faults) > MOST_CHAPTERS:
            limit = f"{MOST_CHAPTERS:,} games and {MOST_MOVES:,} moves"
            raise FileError(f"{file} is too large for a repertoire, whose file may have {limit}")
    if not records:
        raise FileError(f"no line could be read: {faults[0]}")
    name = _title(records[0], "StudyName") or PurePath(file).stem * bool(PurePath(file).suffix)
    return Chapters(records, excerpt(name, LONGEST_NAME), faults + cut + doubts)


def repertoire_of(records: Sequence[Record], side: int | None = None) -> Repertoire:
    """By default the side is the one that the file names, or else the one with fewer choices."""
    repertoire = Repertoire.empty(records[0].game, side or 0)
    merge(repertoire, records)
    rules = repertoire.game.rules
    if side is None and not rules.is_solitaire:
        roles = [role.lower() for role in rules.players]
        named = records[0].tags.get(_SIDE_TAG, "").lower()
        forks = (node for node in repertoire.nodes() if repertoire.branches(node)[1:])
        choices = Counter(repertoire.graph.nodes[node].mover for node in forks)
        repertoire.graph.side = roles.index(named) if named in roles else +(choices[1] < choices[0])
    return repertoire


def merge(repertoire: Repertoire, records: Sequence[Record]) -> int:
    """Returns how many moves are new. A later chapter's title and introduction go before the first
    move that it adds."""
    count, prefaces = 0, None
    for record in records:
        start = repertoire.open_start(record.start)
        is_first = not (start.tags or repertoire.branches(start.node))
        count += len(added := repertoire.add(record.start, record.moves))
        if is_first:
            start.tags, start.comment = record.tags, joined(start.comment, record.comment)
        elif added:
            title = _title(record, "ChapterName")
            title = "" if title == start.tags.get("Event") else title
            added[0].preface = joined(joined(title, record.comment), added[0].preface)
        elif record.comment:
            branches = (branch for node in repertoire.graph.nodes for branch in node.branches)
            prefaces = prefaces or " ".join(branch.preface for branch in branches)
            if record.comment not in prefaces:
                start.comment = joined(start.comment, record.comment)
    return count


def records_of(repertoire: Repertoire, name: str) -> list[Record]:
    """One for each start. What follows a transposition is written once."""
    records, side = list[Record](), repertoire.game.rules.players[repertoire.side].lower()
    for start in repertoire.starts:
        is_root = repertoire.is_root(start)
        if is_root or start.comment:
            moves = _line(repertoire, start.node, repertoire.branches(start.node) * is_root)
            tags = {"Event": name} | start.tags | {_SIDE_TAG: side}
            records.append(
                Record(repertoire.graph.game, start.position, moves, None, tags, start.comment)
            )
    records[0].tags |= {"StudyName" if "StudyName" in records[0].tags else "Event": name}
    return records


def format_repertoire(repertoire: Repertoire, name: str) -> str:
    return "".join(map(format_game, records_of(repertoire, name)))


def file_name(repertoire: Repertoire, name: str) -> str:
    stem = "-".join(re.findall(r"\w+", name.lower())) or "repertoire"
    return stem + repertoire.notation.suffix


def _line(repertoire: Repertoire, node: int, choices: list[Branch]) -> list[Move]:
    """The line that begins with the first of these moves, with the others as variations."""
    line = []
    while choices:
        main, *others = choices
        variations = [_line(repertoire, node, [other]) for other in others]
        line.append(Move(main.move, main.comment, main.nags, None, variations, main.preface))
        choices = [] if repertoire.transposes(node, main) else repertoire.branches(main.to)
        node = main.to
    return line


def _count(line: Sequence[Move]) -> int:
    return sum(1 + sum(map(_count, move.variations)) for move in line)


def _title(record: Record, tag: str) -> str:
    return (record.tags.get(tag) or record.tags.get("Event", "")).strip("? ")
