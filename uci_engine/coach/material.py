"""Reasons for games with captures. Only what stays lost in quiet positions counts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple, TypeAlias

from movegen.position import Position
from uci_engine.coach.coaching import Coaching, Reason, Rivals, Words, worded
from uci_engine.coach.variation import Idea, Variation

Men: TypeAlias = tuple[Counter[str], Counter[str]]
"""Each player's pieces, by name."""

_LASTING_PLIES = 5
_CAPTURE_PLIES, _LONG_PLIES = 2, 8
"""A gain that is complete by the first is a plain capture, and any later one a combination."""
_WHOLE_PIECE = 3
"""In pawns."""
_NUMBERS = {2: "two", 3: "three", 4: "four", 5: "five", 6: "six", 7: "seven", 8: "eight"}


class Gain(NamedTuple):
    """What one player wins along a variation, and keeps."""

    value: int = 0
    words: str = ""
    begins: int = 0
    """The ply at which the player first takes something."""
    ends: int = 0
    """The ply at which the exchange is over."""
    promotes: bool = False
    counted: int = 0
    """The quiet ply at which the men were counted."""

    @property
    def hedged(self) -> "Gain":
        """For when something is sure to be won, but not what."""
        return self._replace(value=1, words="material", promotes=False)


class MaterialCoaching(Coaching):
    values: ClassVar[Mapping[str, int]] = {}
    """Of the pieces, by name. With none, nothing is said of material."""
    followed_plies = 14
    plain_plies: ClassVar[tuple[int, int, int]] = (5, 8, 10)
    """By when a gain must come to be the plain result of a move: a lone pawn, one that comes of
    trading pieces, and anything more."""

    def men(self, position: Position) -> Men:
        raise NotImplementedError

    def men_along(self, line: Variation) -> list[Men]:
        """After each ply from 0. Only a capture or a promotion may change them."""
        return [*map(self.men, line.positions)]

    def tactic(self, line: Variation, player: int, gain: Gain) -> Idea | None:
        """How the player comes by a gain."""
        return None

    def explain(
        self, position: Position, played: Sequence[str], best: Sequence[str]
    ) -> Reason | None:
        ours, better, mover = (
            self.follow(position, played),
            self.follow(position, best),
            position.mover,
        )
        lost, to_be_won = self.gain(ours, 1 - mover), self.gain(better, mover)
        loss = lost.value - self._eventual(better, 1 - mover)
        miss = to_be_won.value - self._eventual(ours, mover)
        if loss > 0 and loss >= miss:
            return self._loss(ours, lost)
        return self._miss(ours, better, to_be_won) if miss > 0 else None

    def checked(
        self, reason: Reason, played: Variation, best: Variation, rivals: Rivals, is_decided: bool
    ) -> Reason | None:
        line, player = (
            best if reason.missed else played,
            best.positions[0].mover ^ (not reason.missed),
        )
        gain = self.gain(line, player)
        is_combination = gain.ends > _CAPTURE_PLIES
        shown = (self._shown(it, player, gain) for it in rivals(is_combination))
        least = min(shown, default=gain.value)
        # A long combination can go many ways, and so can any when nearly every move wins.
        is_open = gain.ends >= _LONG_PLIES or (is_combination and is_decided)
        if least >= max(1, gain.value - 1) and not (is_open and gain.value > 1):
            return reason
        if least <= 0:
            return None
        if reason.missed:
            return self._miss(played, best, gain, is_sure=False)
        return self._loss(played, gain, is_sure=False)

    def gaining_idea(self, line: Variation, player: int) -> Idea | None:
        gain = self.gain(line, player)
        return self.tactic(line, player, gain) if gain.value else None

    def gain(self, line: Variation, player: int) -> Gain:
        """What soon goes, and does not come back."""
        men, leads, quiet = self._count(line, player)
        kept = _kept(leads, quiet, self.followed_plies)
        early = {
            ply: value
            for ply, value in kept.items()
            for taken in [men[0][1 - player] - men[ply][1 - player]]
            for is_trade in [any(self.values.get(it, 0) > 1 for it in taken)]
            if value > 0 and ply <= self.plain_plies[2 if value > 1 else is_trade]
        }
        if not early:
            return Gain()
        # What falls later is less sure, and adds little to the lesson unless it is far more.
        # Once a whole piece has gone it adds nothing.
        most = max(early.values())
        settled = min(
            ply
            for ply, value in early.items()
            if value >= most - max(1, most // 2)
            or (value > 1 and self._piece_gain(men[0], men[ply], player) >= _WHOLE_PIECE)
        )
        # A pawn that is won back later adds nothing either.
        enough = early[settled] + (early[settled] > 1)
        counted = next(ply for ply in quiet if ply >= settled and leads[ply] <= enough)
        begins = next(ply for ply in range(1, settled + 1) if leads[ply] > leads[ply - 1])
        ends = max(ply for ply in range(1, settled + 1) if leads[ply] != leads[ply - 1])
        promotes = bool(men[settled][player] - men[0][player]) and leads[settled] > 1
        words = self.trade(men[0], men[counted], player)
        return Gain(leads[counted], words, begins, ends, promotes, counted)

    def _count(self, line: Variation, player: int) -> tuple[list[Men], list[int], list[int]]:
        """After each ply the men, and what the player has gained; and the plies that are quiet."""
        positions = line.positions[: self.followed_plies + 2]
        men = self.men_along(line)[: len(positions)]
        leads = [self.lead_in(each, player) - self.lead_in(men[0], player) for each in men]
        quiet = [
            ply
            for ply, position in enumerate(positions[1:], 1)
            if position.result
            or (men[ply + 1 : ply + 2] == [men[ply]] and not position.state.threatened)
        ]
        return men, leads, quiet

    def _eventual(self, line: Variation, player: int) -> int:
        """What the player gains in the end, however late."""
        _, leads, quiet = self._count(line, player)
        return max([0, *_kept(leads, quiet, self.followed_plies).values()])

    def _shown(self, rival: Variation, player: int, gain: Gain) -> int:
        """How much of a gain another line shows. Its later moves had too little search to count."""
        if (end := rival.positions[-1].result) and end.winner == player:
            return gain.value
        _, leads, quiet = self._count(rival, player)
        kept = _kept(leads, quiet, _LASTING_PLIES)
        return max([0, *(it for ply, it in kept.items() if ply <= gain.ends + _LASTING_PLIES)])

    def lead_in(self, men: Men, player: int, least: int = 0) -> int:
        """Counting only the men that are worth at least so much."""
        own, other = men[player], men[1 - player]
        return sum(
            it * (own[name] - other[name]) for name, it in self.values.items() if it >= least
        )

    def _piece_gain(self, before: Men, after: Men, player: int) -> int:
        return self.lead_in(after, player, _WHOLE_PIECE) - self.lead_in(
            before, player, _WHOLE_PIECE
        )

    def trade(self, before: Men, after: Men, player: int, victim: str = "") -> str:
        """Such as "a rook for a bishop". Pieces of one value are set against each other, but the
        `victim`, of which the sentence goes on to speak, is always named."""
        change = {
            name: after[player][name]
            - before[player][name]
            - after[1 - player][name]
            + before[1 - player][name]
            for name in self.values
        }
        for value in set(self.values.values()):
            alike = {name: n for name, n in change.items() if self.values[name] == value}
            if min(alike.values()) < 0 < max(alike.values()):
                larger = max(alike, key=lambda name: abs(alike[name]))
                change |= dict.fromkeys(alike, 0) | {larger: sum(alike.values())}
        won, lost = +Counter(change), -Counter(change)
        if victim and not won[victim]:
            if peer := next((it for it in won if self.values[it] == self.values[victim]), None):
                won[peer] -= 1
            else:
                lost[victim] += 1
            won[victim] = 1
        gained, given = (
            _listed([pieces(name, men[name]) for name in self.values if men[name]])
            for men in (won, lost)
        )
        return f"{gained} for {given}" if given else gained

    def _told(
        self, line: Variation, player: int, gain: Gain, is_sure: bool
    ) -> tuple[Gain, Idea | None]:
        """How a gain comes about, and the gain in words that go with that."""
        idea = self.tactic(line, player, gain)
        if not is_sure:
            return gain.hedged, idea
        men = self.men_along(line)
        victim = idea.victim if idea and idea.victim in idea.remark else ""
        words = self.trade(men[0], men[gain.counted], player, victim)
        return gain._replace(words=words), idea

    def _loss(self, line: Variation, gain: Gain, is_sure: bool = True) -> Reason:
        gain, idea = self._told(line, 1 - line.positions[0].mover, gain, is_sure)
        last = max(2, idea.ply) if idea else 2 if gain.begins == 2 and gain.ends <= 3 else gain.ends
        moves = line.quote(2, min(last, len(line)), idea.highlights("threat") if idea else ())
        words: list[Words] = [f"loses {gain.words} {'to' if last == 2 else 'after'} ", moves]
        kind = (
            "leaves material to be taken"
            if gain.begins == last == 2
            else "loses material to a tactic"
        )
        if gain.ends == 1:  # Where a capture may cost the piece that makes it.
            words, kind = [f"loses {gain.words}"], "makes a losing capture"
        elif gain.promotes:
            words, kind = ["lets a pawn promote after ", moves], "lets a pawn promote"
        if idea:
            words = ["ignores a threat, and " * idea.was_threatened, *words, idea.remark]
        return worded(
            kind, *words, idea=idea, material=gain.value, highlights=line.drawn(idea, False)
        )

    def _miss(
        self, played: Variation, line: Variation, gain: Gain, is_sure: bool = True
    ) -> Reason | None:
        if gain.begins == 1 and self.men_along(played)[1] == self.men_along(line)[1]:
            return self._wrong_capture(played, line, gain if is_sure else gain.hedged)
        gain, idea = self._told(line, line.positions[0].mover, gain, is_sure)
        last = idea.ply if idea else 1 if gain.begins == 1 and gain.ends <= 2 else gain.ends
        shown = idea.highlights("chance") if idea else ()
        does = self._takes(line, gain)
        words: list[Words] = ["misses ", line.quote(1, 1, shown * (last == 1))]
        words.append(f", which {'promotes a pawn' if gain.promotes else does}")
        if last > 1:
            words += [" after ", line.quote(2, last, shown)]
        if idea:
            words.append(f" by {idea.name}" if idea.name and last == 1 else idea.remark)
        return worded(
            "misses a gain of material",
            *words,
            idea=idea,
            missed=True,
            material=gain.value,
            highlights=line.drawn(idea, True),
        )

    def _takes(self, line: Variation, gain: Gain) -> str:
        """A plain capture may only be taking back, and so is not said to win anything."""
        before, after, *_ = self.men_along(line)
        is_plain = gain.ends == 1 and gain.words == self.trade(
            before, after, line.positions[0].mover
        )
        return f"{'takes' if is_plain else 'wins'} {gain.words}"

    def _wrong_capture(self, played: Variation, best: Variation, gain: Gain) -> Reason | None:
        """The move takes as much as the best one, so its fault lies in what it allows."""
        rest, opponent = (
            self.follow(played.positions[1], played.moves[1:]),
            1 - best.positions[0].mover,
        )
        if not (back := self.gain(rest, opponent)).value:
            return None
        idea = self.tactic(rest, opponent, back)
        idea = idea and idea._replace(ply=idea.ply + 1)
        reply = played.quote(
            2, idea.ply if idea else back.ends + 1, idea.highlights("threat") if idea else ()
        )
        does = f", which {self._takes(best, gain)} without allowing "
        words = "misses ", best.quote(1, 1), does, reply
        return worded(
            "makes the wrong capture",
            *words,
            idea.remark if idea else "",
            themes=("choice of capture",),
            missed=True,
            material=gain.value,
            highlights=played.drawn(idea, False),
        )


def _kept(leads: list[int], quiet: list[int], plies: int) -> dict[int, int]:
    """For each quiet ply, the least lead in the quiet positions of so many plies from it on."""
    return {ply: min(leads[it] for it in quiet if ply <= it <= ply + plies) for ply in quiet}


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def pieces(name: str, count: int) -> str:
    return f"a {name}" if count == 1 else f"{_NUMBERS.get(count, count)} {name}s"
