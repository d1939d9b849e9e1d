"""What a check and a season find, as plain text for a terminal."""

from collections.abc import Mapping, Sequence

from uci_engine.coach.coaching import counted
from uci_engine.study.departures import Leaver
from uci_engine.study.gaps import Gap
from uci_engine.study.repertoire import Repertoire
from uci_engine.study.repertoires import note_key
from uci_engine.study.season import LEAVERS, Exit, Played, Season, score_of
from uci_engine.study.soundness import Verdict, own_moves, unsound_moves


def summary(repertoire: Repertoire) -> str:
    return f"{repertoire.about}, {counted(repertoire.size, 'move')}."


def check_report(
    repertoire: Repertoire, verdicts: Mapping[str, Verdict], gaps: Sequence[Gap], limit: int
) -> str:
    """Each list has at most `limit` rows."""
    unsound = unsound_moves(repertoire, verdicts)
    checked = sum(note_key(*move) in verdicts for move in own_moves(repertoire))
    faults = [
        f"{repertoire.text(it.line)}{it.review.mark}\n    {it.text}" for it in unsound[:limit]
    ]
    replies = [_gap_row(repertoire, gap) for gap in gaps[:limit]]
    lists = (
        _listed(f"Unsound moves, of {checked} checked", faults, len(unsound)),
        _listed("Common replies that are not covered", replies, len(gaps)),
    )
    return "\n\n".join((summary(repertoire), *lists))


def season_report(repertoire: Repertoire, season: Season, limit: int, *, is_own: bool) -> str:
    """Unless the games are the reader's own, the players are called by their sides."""
    others = f", and {season.elsewhere} that never reached it" * bool(season.elsewhere)
    parts = [f"{summary(repertoire)}\n{counted(len(season.games()), 'game')} compared{others}."]
    roles, side = repertoire.game.rules.players, repertoire.side
    by_side: dict[Leaver, str] = {
        "player": f"{roles[side]} left first",
        "opponent": f"{roles[1 - side]} left first",
    }
    for leaver, heading in (LEAVERS if is_own else LEAVERS | by_side).items():
        if played := season.games(leaver):
            exits = [each for each in season.exits if each.leaver == leaver]
            rows = [_exit_row(repertoire, each) for each in exits[:limit]]
            parts.append(_listed(f"{heading}: {_tally(played)}", rows, len(exits)))
    return "\n\n".join(parts)


def _gap_row(repertoire: Repertoire, gap: Gap) -> str:
    facts = f"{counted(gap.games, 'game')}, {gap.share:.0%}{'; it has no answer' * gap.is_listed}"
    return f"{repertoire.text(gap.line)}  ({facts})"


def _exit_row(repertoire: Repertoire, exit: Exit) -> str:
    prepared = repertoire.choice(exit.line.before, exit.prepared)
    instead = f"; the repertoire has {prepared}" * bool(prepared)
    return f"{repertoire.text(exit.line) or 'The start'}  ({_tally(exit.games)}{instead})"


def _tally(played: list[Played]) -> str:
    score = score_of(played)
    return counted(len(played), "game") + ("" if score is None else f", scoring {score:.0%}")


def _listed(heading: str, rows: list[str], total: int) -> str:
    more = [f"and {total - len(rows)} more"] * (total > len(rows))
    return "\n  ".join((heading, *(rows or ["None."]), *more))
