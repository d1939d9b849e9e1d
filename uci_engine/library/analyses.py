"""The deepest lines that have been found for each position, kept in the library."""

import hashlib
from collections.abc import Sequence

import msgspec

from eval.scales import ReportedScore
from movegen.position import Position
from search.report import Info, Report
from uci_engine.catalogue.registry import Game
from uci_engine.coach.coaching import coaching_of
from uci_engine.library.library import Library

_PREFIX = "analysis 1"
_FAR_PLIES = 60
"""A draw by a count of moves that is further off than this is taken not to change the lines."""


class Finding(msgspec.Struct, frozen=True):
    """One line, scored for the player to move."""

    depth: int
    score: ReportedScore
    mate: int | None
    pv: tuple[str, ...]

    @property
    def report(self) -> Report[ReportedScore]:
        return Report(self.depth, self.score, self.mate, pv=self.pv)


class Analysis:
    """What is known of one position: the lines that were kept, until a search betters them."""

    def __init__(self, library: Library, game: Game, position: Position) -> None:
        self._library, self._position = library, position
        self._key = _key_of(game, position)
        self.recalled = self._recall()
        self.findings = self.recalled
        """The best first."""
        self._round: dict[int, Finding] = {}

    def hear(self, info: Info[ReportedScore], lines: int) -> bool:
        """Take in a report of a search for so many lines, and say whether it completes a depth."""
        if info.bound != "exact" or not info.pv:
            return False
        self._round[info.multipv] = Finding(info.depth, info.score, info.mate, info.pv)
        if info.multipv != lines:
            return False
        found = [self._round[place] for place in sorted(self._round) if place <= lines]
        self.findings = merged(found, self.findings)
        return True

    def keep(self) -> None:
        """Another process may have gone deeper meanwhile. Raises `FileError`."""
        with self._library.transaction():
            stored = self._recall()
            if (best := merged(self.findings, stored)) != stored:
                self._library.check_room()
                self._library.remember(self._key, best)

    def _recall(self) -> list[Finding]:
        stored = self._library.recall(self._key, list[Finding], list[Finding]())
        legal = self._position.moves if stored else []
        return [each for each in stored if each.pv and each.pv[0] in legal]


def merged(new: Sequence[Finding], old: Sequence[Finding]) -> list[Finding]:
    """Each place in the ranking goes to the deeper search of those that ranked so many moves. A
    mate counts for more than any depth."""
    best: dict[str, Finding] = {}
    for place in range(max(len(new), len(old))):
        rankings = (ranking for ranking in (new, old) if len(ranking) > place)
        leaders = (next((it for it in each if it.pv[0] not in best), None) for each in rankings)
        if rivals := [leader for leader in leaders if leader]:
            winner = max(rivals, key=lambda it: (it.mate is not None, it.depth))
            best[winner.pv[0]] = winner
    return list(best.values())


def _key_of(game: Game, position: Position) -> str:
    """Any order of moves finds the same lines, unless a draw by rule is near."""
    keys = (*position.earlier_keys, position.state.key)
    key = f"{_PREFIX} {game.rules.spec} {int(keys[-1]):x}"
    if len(set(keys)) == len(keys) and coaching_of(game).plies_left(position) > _FAR_PLIES:
        return key
    history = f"{position} {[int(each) for each in keys]}".encode()
    return f"{key} {hashlib.blake2b(history, digest_size=8).hexdigest()}"
