"""Verdicts in plain words. Each states only what was proved, or seen on the board along a line."""

from eval.knowledge import MAX_EVALUATION
from eval.scales import ReportedScore
from movegen.position import Position
from search.scores import MATE, SLOWEST_MATE
from search.solver import MoveValue
from uci_engine.coach.analyst import Analyst, Worth
from uci_engine.coach.coaching import Coaching, Reason, Words, counted, phrased, worded
from uci_engine.coach.grades import allows_short_win, misses_short_win
from uci_engine.coach.results import LINE, MARKS, GradeName, Phrase
from uci_engine.coach.variation import Variation

_SHOWN_PLIES = 4
_DECIDING_LEAD = 0.36
"""In expected score."""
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


def fault_of(
    analyst: Analyst, position: Position, best: Worth, played: Worth, nodes: int
) -> Reason:
    """What is wrong with a move: the plainest fact that holds, or else the line alone."""
    coaching, after = analyst.coaching, position.play(played.move)
    ending = after.result
    if ending and ending.winner is None and not played.score:
        # A draw by repetition or by a count of moves is one only if somebody claims it.
        does = "allows a draw" if after.codes and after.state.reversible_plies else "draws at once"
        return Reason(f"{does} ({ending.reason})", "settles for a draw")
    if ending and ending.winner == 1 - position.mover and not position.rules.scored:
        return Reason("loses at once", _ALLOWS)
    if allows_short_win(best, played):
        return _allowed_win(coaching, position, played)
    if misses_short_win(best, played):
        return _missed_win(coaching, position, best)
    if (played.mate or 0) < 0 <= (best.mate or 0):
        return _allowed_win(coaching, position, played)
    if (played.mate or 0) <= 0 < (best.mate or 0):
        return _missed_win(coaching, position, best)
    if reason := _explained(analyst, position, best, played, nodes):
        return reason
    if best.solution and played.solution:
        ours, better = (outcome_of(coaching, each) for each in (played.solution, best.solution))
        kind = "worsens the margin" if played.expected == best.expected else "changes the result"
        move = coaching.follow(position, [best.move]).quote(1, 1)
        return worded(kind, f"{ours}, where ", move, f" {better}", missed=True)
    if reason := coaching.observe(
        position, played.line, best.line, best.expected - played.expected
    ):
        return reason
    line = coaching.follow(position, played.line[: 1 + _SHOWN_PLIES])
    if len(line) == 1:
        return Reason("", LINE)
    return worded(LINE, "leads to ", line.quote(2, len(line)), highlights=line.drawn(None, False))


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


def sentence(
    move: str, grade: GradeName, reason: Reason, best: Phrase, proved: bool
) -> tuple[Phrase, ...]:
    words: list[Words] = [f"{move}{MARKS[grade]} is {_VERDICTS[grade]}{' (proved)' * proved}"]
    if reason.text:
        words += [": it ", reason.phrases or reason.text]
    is_named = any(phrase.moves == best.moves for phrase in reason.phrases)
    if not (is_named or best.text == move or grade == "book"):
        words += [". Best was ", [best]]
    return phrased(*words, ".")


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


def _explained(
    analyst: Analyst, position: Position, best: Worth, played: Worth, nodes: int
) -> Reason | None:
    """Of two lines that are about as good, only one may show a loss of material."""
    coaching = analyst.coaching
    reason = coaching.explain(position, played.line, best.line)
    if reason and reason.material:
        line = best.line if reason.missed else played.line

        def rivals(is_thorough: bool) -> list[Variation]:
            lines = analyst.rival_lines(position, line, nodes, is_thorough)
            return [coaching.follow(position, it) for it in lines]

        ours, better = (coaching.follow(position, it.line) for it in (played, best))
        is_decided = abs(best.expected - 0.5) >= _DECIDING_LEAD
        reason = coaching.checked(reason, ours, better, rivals, is_decided)
    return reason


def _allowed_win(coaching: Coaching, position: Position, played: Worth) -> Reason:
    line, winner = coaching.follow(position, played.line), 1 - position.mover
    idea, plies = coaching.winning_idea(line, winner), line.plies_of(winner)
    words: list[Words] = [f"allows {_forced_win(coaching, position, played)}"]
    shown = idea.highlights("threat") if idea else ()
    if idea and idea.was_threatened:
        words += [", ignoring the threat of ", line.quote(2, 2, shown)]
    elif idea and idea.name:
        words += [" by ", line.quote(2, idea.ply, shown)]
    elif plies[1:]:
        words += [", starting with ", line.quote(2, plies[0])]
    words += [idea.remark if idea else ""]
    return worded(_ALLOWS, *words, idea=idea, highlights=line.drawn(idea, False))


def _missed_win(coaching: Coaching, position: Position, best: Worth) -> Reason:
    line = coaching.follow(position, best.line)
    idea = coaching.winning_idea(line, position.mover)
    words: list[Words] = [f"misses {_forced_win(coaching, position, best)}"]
    if idea and idea.name:
        words += [" by ", line.quote(1, idea.ply, idea.highlights("chance"))]
    words += [idea.remark if idea else ""]
    return worded(_MISSES, *words, idea=idea, missed=True, highlights=line.drawn(idea, True))


def _forced_win(coaching: Coaching, position: Position, worth: Worth) -> str:
    """Its length is given only if that was proved, or if the line runs to the end."""
    is_checked = worth.solution or position.play(*worth.line).result
    # The winner's moves are one fewer where the loser makes the last, as in antichess.
    moves = max(1, (MATE - abs(worth.score) + (worth.score > 0)) // 2)
    return coaching.forced_win(moves if worth.mate and is_checked else None)
