"""A person's repertoires, kept in their library with what has been drilled and checked."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal, TypeAlias, get_args

import msgspec
from msgspec.structs import replace

from movegen.errors import FileError, InputError, quoted
from uci_engine.formats.names import fold
from uci_engine.library.library import Library
from uci_engine.study.chapters import LONGEST_NAME, Chapters, merge, repertoire_of
from uci_engine.study.repertoire import Graph, Repertoire

MOST_REPERTOIRES = 200

Part: TypeAlias = Literal["graph", "schedule", "verdicts"]

_KEY = "repertoires 1"
"""The number is the version of the format, of the list and of every part."""


class Title(msgspec.Struct, frozen=True):
    id: int
    name: str
    game: str
    side: int
    revision: str
    """Changes whenever the graph does, and is never that of another."""
    is_deleted: bool = False


class _Titles(msgspec.Struct):
    by_id: dict[int, Title] = {}
    latest: int = 0
    taken_in: list[str] = []
    """The revisions that have been copied from other libraries."""


class Repertoires:
    """Any thread may use it, and other processes may use the same library."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self._opened: dict[int, tuple[str, Repertoire]] = {}

    def titles(self, *, deleted: bool = False) -> list[Title]:
        return [title for title in self._titles().by_id.values() if title.is_deleted == deleted]

    def title(self, id: int) -> Title:
        if (title := _find(self._titles(), id)).is_deleted:
            raise InputError(f"{quoted(title.name)} has been deleted, and can be brought back")
        return title

    def named(self, name: str) -> Title | None:
        return next((it for it in self.titles() if fold(it.name) == fold(name.strip())), None)

    def open(self, id: int) -> Repertoire:
        """To read. It stays as it is, whatever is changed later."""
        title, known = self.title(id), self._opened.get(id)
        if not known or known[0] != title.revision:
            if not (graph := self.library.recall(_key(id, "graph"), Graph, None)):
                raise FileError(f"this release cannot read the repertoire {quoted(title.name)}")
            known = self._opened[id] = title.revision, Repertoire(graph)
        return known[1]

    def add(self, name: str, repertoire: Repertoire) -> int:
        """With no name it is called after its game and side. A name that is taken gets a number."""
        name, game = _checked(name.strip() or repertoire.about), repertoire.graph.game
        with self._listing() as titles:
            id = self._enter(titles, Title(0, name, game, repertoire.side, ""))
            self._store(titles, id, repertoire)
        return id

    def keep(
        self, chapters: Chapters, into: int | None, name: str = "", side: int | None = None
    ) -> tuple[int, int]:
        """In that repertoire, or else in a new one. Returns which, and how many moves are new."""
        if into is None:
            repertoire = repertoire_of(chapters.records, side)
            return self.add(name or chapters.name, repertoire), repertoire.size
        with self.editing(into) as repertoire:
            return into, merge(repertoire, chapters.records)

    @contextmanager
    def editing(self, id: int) -> Iterator[Repertoire]:
        """All of the changes are kept, or none."""
        with self._listing() as titles:
            repertoire = self.open(id).copy()
            yield repertoire
            self._store(titles, id, repertoire)

    def rename(self, id: int, name: str) -> None:
        with self._listing() as titles:
            if (other := self.named(name)) and other.id != id:
                raise InputError(f"another repertoire is called {quoted(other.name)}")
            titles.by_id[id] = replace(self.title(id), name=_checked(name))

    def delete(self, id: int) -> None:
        with self._listing() as titles:
            titles.by_id[id] = replace(self.title(id), is_deleted=True)

    def restore(self, id: int) -> None:
        with self._listing() as titles:
            if (title := _find(titles, id)).is_deleted:
                titles.by_id[id] = replace(title, name=_free(titles, title.name), is_deleted=False)

    def erase(self, id: int) -> None:
        """For good, if it has been deleted."""
        with self._listing() as titles:
            if _find(titles, id).is_deleted:
                del titles.by_id[id]
                self._opened.pop(id, None)
                for part in get_args(Part):
                    self.library.forget(_key(id, part))

    def take_in(self, other: "Repertoires") -> None:
        """Doing it again adds only those that have changed."""
        for title in other.titles():
            parts = {part: other.notes(title.id, part, object) for part in get_args(Part)}
            with self._listing() as titles:
                known = {*titles.taken_in, *(each.revision for each in titles.by_id.values())}
                if title.revision not in known:
                    titles.taken_in.append(title.revision)
                    id = self._enter(titles, title)
                    for part, value in parts.items():
                        self.library.remember(_key(id, part), value)

    def notes(self, id: int, part: Part, kind: Any) -> dict[str, Any]:
        """What is known of its moves, by `note_key`."""
        return self.library.recall(_key(id, part), dict[str, kind], {})

    @contextmanager
    def noting(self, id: int, part: Part, kind: Any) -> Iterator[dict[str, Any]]:
        with self.library.transaction():
            self.title(id)
            yield (notes := self.notes(id, part, kind))
            self.library.remember(_key(id, part), notes)

    def _enter(self, titles: _Titles, title: Title) -> int:
        if len(titles.by_id) >= MOST_REPERTOIRES:
            raise InputError(f"a library has at most {MOST_REPERTOIRES} repertoires")
        id = titles.latest = titles.latest + 1
        titles.by_id[id] = replace(title, id=id, name=_free(titles, title.name))
        return id

    def _store(self, titles: _Titles, id: int, repertoire: Repertoire) -> None:
        self.library.check_room()
        self.library.remember(_key(id, "graph"), repertoire.graph)
        revision = secrets.token_hex(8)
        titles.by_id[id] = replace(titles.by_id[id], side=repertoire.side, revision=revision)
        self._opened[id] = revision, repertoire

    def _titles(self) -> _Titles:
        return self.library.recall(_KEY, _Titles, _Titles())

    @contextmanager
    def _listing(self) -> Iterator[_Titles]:
        with self.library.transaction():
            yield (titles := self._titles())
            self.library.remember(_KEY, titles)


def note_key(node: int, move: str) -> str:
    return f"{node} {move}"


def _key(id: int, part: Part) -> str:
    return f"{_KEY} {id} {part}"


def _find(titles: _Titles, id: int) -> Title:
    if id not in titles.by_id:
        raise InputError(f"there is no repertoire {id} in the library")
    return titles.by_id[id]


def _checked(name: str) -> str:
    if not 0 < len(name := name.strip()) <= LONGEST_NAME or not name.isprintable():
        raise InputError(f"a repertoire's name is one line of 1 to {LONGEST_NAME} characters")
    return name


def _free(titles: _Titles, name: str) -> str:
    taken = {fold(title.name) for title in titles.by_id.values() if not title.is_deleted}
    names = name, *(f"{name} ({number})" for number in range(2, len(taken) + 2))
    return next(each for each in names if fold(each) not in taken)
