"""Drilling a repertoire. Each position in which its side has a move is one question."""

import time
from typing import NamedTuple

from movegen.errors import InputError
from uci_engine.study.repertoire import Branch, Line
from uci_engine.study.repertoires import Repertoires, note_key
from uci_engine.study.schedule import Memory, after_answer


class Standing(NamedTuple):
    due: list[int]
    new: list[int]
    """Both are nodes, line by line."""
    later: int
    returns: float | None
    """When the first of the later ones is due."""

    @property
    def next(self) -> int | None:
        """What has come back goes before what is new."""
        return next(iter(self.due + self.new), None)


class Answer(NamedTuple):
    right: bool
    branch: Branch
    """The move that was played if it is right, and otherwise the main one."""
    returns: float


class Drill:
    def __init__(self, repertoires: Repertoires, id: int) -> None:
        self._repertoires, self._id = repertoires, id
        self.repertoire = repertoires.open(id)

    def standing(self, line: Line | None = None) -> Standing:
        """With a `line`, only of the positions that follow it."""
        repertoire, now = self.repertoire, time.time()
        top = repertoire.node_at(repertoire.position(line)) if line else None
        schedule = self._repertoires.notes(self._id, "schedule", Memory)
        due, new, later = [], [], []
        for node in filter(self._is_question, repertoire.nodes(top)):
            if not (memory := schedule.get(self._key(node))):
                new.append(node)
            elif memory.due <= now:
                due.append(node)
            else:
                later.append(memory.due)
        return Standing(due, new, len(later), min(later, default=None))

    def answer(self, node: int, move: str | None) -> Answer:
        """Any move that the repertoire has there is right. With none, give up."""
        repertoire = self.repertoire
        position = repertoire.position(repertoire.line(node))
        if not self._is_question(node):
            raise InputError("the repertoire has no move to ask for there")
        move = move and position.move_text(position.parse_move(move))
        played, key = repertoire.branch(node, move or ""), self._key(node)
        with self._repertoires.noting(self._id, "schedule", Memory) as schedule:
            schedule[key] = after_answer(schedule.get(key), time.time(), right=bool(played))
        return Answer(bool(played), played or repertoire.branches(node)[0], schedule[key].due)

    def _is_question(self, node: int) -> bool:
        return self.repertoire.is_own(node) and bool(self.repertoire.branches(node))

    def _key(self, node: int) -> str:
        """A position whose main move has changed is new again."""
        return note_key(node, self.repertoire.branches(node)[0].move)
