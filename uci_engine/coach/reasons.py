"""Verdicts in plain words. Each states only what was proved, or seen on the board along a line."""

from eval.knowledge import MAX_EVALUATION
from eval.scales import ReportedScore
from movegen.position import Position
from search.scores import MATE, SLOWEST_MATE
from search.solver import MoveValue
from uci_engine.coach.analyst import Worth
from uci_engine.coach.coaching import Coaching, Reason, counted
from uci_engine.coach.grades import allows_short_win, misses_short_win
from uci_engine.coach.results import MARKS, GradeName

_SHOWN_PLIES = 4
_ALLOWS, _MISSES = "allows a forced win", "misses a forced win"
_VERDICTS: dict[GradeName, str] = {
    "book": "a book move",
    "great": "a great move",
    "best": "best",
    "good": "good",
    "inaccuracy": "an inaccuracy",
    "mistake": "a mistake",
    "blunder": "a blunder",
}


def fault_of(coaching: Coaching, position: Position, best: Worth, played: Worth) -> Reason:
    """What is wrong with a move: the plainest fact that holds, or else the line alone."""
    after = position.play(played.move)
    ending = after.result
    if ending and ending.winner is None and not played.score:
        # A draw by repetition or by a count of moves is one only if somebody claims it.
        does = "allows a draw" if after.codes and after.state.reversible_plies else "draws at once"
        return Reason(f"{does} ({ending.reason})", "settles for a draw")
    if ending and ending.winner == 1 - position.mover and not position.rules.scored:
        return Reason("loses at once", _ALLOWS)
    if allows_short_win(best, played):
        return Reason(f"allows {_forced_win(coaching, position, played)}", _ALLOWS)
    if misses_short_win(best, played):
        return Reason(f"misses {_forced_win(coaching, position, best)}", _MISSES)
    if (played.mate or 0) < 0 <= (best.mate or 0):
        return Reason(f"allows {_forced_win(coaching, position, played)}", _ALLOWS)
    if (played.mate or 0) <= 0 < (best.mate or 0):
        return Reason(f"misses {_forced_win(coaching, position, best)}", _MISSES)
    if reason := coaching.explain(position, played.line, best.line):
        return reason
    if best.solution and played.solution:
        ours, better = (outcome_of(coaching, each) for each in (played.solution, best.solution))
        kind = "worsens the margin" if played.expected == best.expected else "changes the result"
        return Reason(f"{ours}, where {coaching.spell(position, [best.move])} {better}", kind)
    reply = played.line[1 : 1 + _SHOWN_PLIES]
    return Reason(f"leads to {coaching.spell(after, reply)}" if reply else "")


def merit_of(coaching: Coaching, position: Position, played: Worth, grade: GradeName) -> Reason:
    """What can be said for a move that is no error."""
    ending = position.play(played.move).result
    if ending and ending.winner == position.mover:
        return Reason("wins the game")
    if grade == "great":
        return Reason("is the only good move")
    if len(position.codes) == 1:
        return Reason("is the only move")
    return Reason(outcome_of(coaching, played.solution) if played.solution else "")


def sentence(move: str, grade: GradeName, reason: str, best: str, proved: bool) -> str:
    text = f"{move}{MARKS[grade]} is {_VERDICTS[grade]}{' (proved)' * proved}"
    text += f": it {reason}." if reason else "."
    is_named = best == move or f"misses {best}," in reason or f"where {best} " in reason
    return text if is_named or grade == "book" else f"{text} Best was {best}."


def outcome_of(coaching: Coaching, proved: MoveValue) -> str:
    """Such as "wins in 3 moves", "loses by 2 discs" or "draws"."""
    if proved.value == "draw":
        return "draws"
    verb = "wins" if proved.value == "win" else "loses"
    if proved.plies:
        return f"{verb} in {_length(coaching, proved.plies)}"
    return f"{verb} by {coaching.points(abs(proved.margin))}" if proved.margin else verb


def score_in_words(coaching: Coaching, score: ReportedScore, mate: int | None) -> str:
    """A search's score for the mover: "+0.35", "about 6 discs behind" or "wins in 3 moves"."""
    lead = round(coaching.lead(score)) if coaching.game.rules.scored else None
    if abs(score) > MAX_EVALUATION:
        verb = "wins" if score > 0 else "loses"
        if lead:
            return f"{verb} by {coaching.points(abs(lead))}"
        is_counted = mate and abs(score) >= SLOWEST_MATE
        return f"{verb} in {_length(coaching, MATE - abs(score))}" if is_counted else verb
    if lead:
        return f"about {coaching.points(abs(lead))} {'ahead' if lead > 0 else 'behind'}"
    return coaching.score_text(score) if lead is None else "about level"


def _length(coaching: Coaching, plies: int) -> str:
    if coaching.counts_moves or plies == 1:
        return counted(coaching.moves_in(plies), "move")
    return f"{plies} moves, both sides' counted"


def _forced_win(coaching: Coaching, position: Position, worth: Worth) -> str:
    """Its length is given only if that was proved, or if the line runs to the end."""
    is_checked = worth.solution or position.play(*worth.line).result
    return coaching.forced_win(abs(worth.mate) if worth.mate and is_checked else None)
