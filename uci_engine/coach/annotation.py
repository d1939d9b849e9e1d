"""A review written into a game's record, in place of any earlier one of ours."""

import re
from collections.abc import Callable
from itertools import groupby

from msgspec.structs import replace

from eval.scales import ReportedScore
from uci_engine import __version__
from uci_engine.catalogue.registry import load_game
from uci_engine.coach.coaching import Coaching, coaching_of
from uci_engine.coach.results import MARKS, GameReview, GradeName, MoveReview
from uci_engine.formats.board import Board
from uci_engine.formats.notation import notation_of
from uci_engine.formats.record import NULL_MOVE, Move, Record, line_of

_NAGS: dict[GradeName, int] = {"great": 1, "mistake": 2, "blunder": 4, "inaccuracy": 6}
_NAG_OF_MARK = {MARKS[grade]: nag for grade, nag in _NAGS.items()}
_JUDGING_NAGS = range(1, 7)
_BETTER_PLIES = 8
_ANNOTATOR = "Zermelo"
_KEPT_TAG = "ZermeloKept"
"""The plies whose score, verdict, mark or better line was there before and could be taken for
ours: `score 1-40; mark 7`."""
_KINDS = ("score", "verdict", "mark", "line")
_SCORE = re.compile(r"\[%eval (?:#-?\d+|-?\d+\.\d\d?|-?win)\] ?")
# Our sentence on an error always names the best move. Other programs may have wrapped it anew.
_VERDICT = re.compile(
    r"""(?:^|\s) \S*?[^\s!?] (?:
        ! \sis\sa\sgreat\smove (?:\s\(proved\))?
            :\sit\s (?: wins\sthe\sgame | is\sthe\sonly\sgood\smove ) \.
      | (?P<mark> \?! | \?\?? ) \sis\san?\s (?:inaccuracy|mistake|blunder) (?:\s\(proved\))?
        (?: (?: :\sit\s[^.]{1,300} )? \.\sBest\swas\s(?P<best>[^\s.]+)
          | :\sit\s (?: misses\s(?P<missed>\S+), | [^.]{1,99}\swhere\s(?P<other>\S+) ) \s[^.]{1,300}
          | :\sit\smisses\s[^.,]{1,40}\sby\s(?P<first>[^\s.,]+) [^.]{1,300}
          | :\sit\spasses\sup\sthe\scorner\s(?P<corner>\w+)
        ) \.
    )""",
    re.VERBOSE,
)


def annotated(record: Record, review: GameReview) -> Record:
    """A copy that keeps all that the record had, but for what an earlier review of ours added."""
    record, coaching = without_review(record), coaching_of(load_game(record.game))
    reviews, moves = iter(review.moves), list[Move]()
    kept: dict[str, list[int]] = {kind: [] for kind in _KINDS}
    for ply, move in enumerate(record.moves, 1):
        if move.move != NULL_MOVE:
            move, had = _annotated(coaching, move, next(reviews))
            for kind in had:
                kept[kind].append(ply)
        moves.append(move)
    listed = "; ".join(f"{kind} {_ranges(plies)}" for kind, plies in kept.items() if plies)
    added = {"Opening": review.opening, "Annotator": f"{_ANNOTATOR} {__version__}"}
    tags = record.tags | {tag: it for tag, it in added.items() if it and tag not in record.tags}
    return replace(record, tags=tags | {_KEPT_TAG: listed or "-"}, moves=moves)


def without_review(record: Record) -> Record:
    """The record less the scores, marks, verdicts and better lines that `annotated` gave it."""
    tags = dict(record.tags)
    is_signed = tags.get("Annotator", "").startswith(f"{_ANNOTATOR} ")
    listed = tags.pop(_KEPT_TAG, None)
    if is_signed:
        del tags["Annotator"]
    elif listed is None and not all("[%eval" in move.comment for move in record.moves[:-1]):
        # Under another annotator's name, a review without the list shows only by its scores.
        return record
    # A file without the list cannot say whose each score is. Ours stand first in every comment.
    has_our_scores = listed is not None or (
        is_signed and all(_is_scored_by_us(record.game, move) for move in record.moves[:-1])
    )
    is_kept, board, moves = _reader(listed or ""), notation_of(record.game).board(record.start), []
    for ply, move in enumerate(record.moves, 1):
        if has_our_scores and not is_kept("score", ply) and (score := _SCORE.match(move.comment)):
            move = replace(move, comment=move.comment[score.end() :].strip())
        if not is_kept("verdict", ply):
            move = _without_verdict(move, board, is_kept("mark", ply), is_kept("line", ply))
        moves.append(move)
        board.follow(move)
    return replace(record, tags=tags, moves=moves)


def _annotated(coaching: Coaching, move: Move, review: MoveReview) -> tuple[Move, list[str]]:
    """Also the kinds of annotation that were left out, because the move had its own."""
    has_score, has_verdict = "[%eval" in move.comment, bool(_VERDICT.search(move.comment))
    nag = None if has_verdict else _NAGS.get(review.grade)
    is_error = nag and review.is_error
    is_judged = any(other in _JUDGING_NAGS for other in move.nags)
    is_shown = any(line[0].move == review.best for line in move.variations if line)
    evaluation = "" if has_score else _evaluation(coaching, review)
    better = [line_of(review.line[:_BETTER_PLIES])] if is_error and not is_shown else []
    move = replace(
        move,
        nags=[nag, *move.nags] if nag and not is_judged else move.nags,
        comment=" ".join(filter(None, (evaluation, move.comment, review.text if nag else ""))),
        variations=[*move.variations, *better],
    )
    had = has_score, has_verdict, nag and is_judged, is_error and is_shown
    return move, [kind for kind, it in zip(_KINDS, had, strict=True) if it]


def _evaluation(coaching: Coaching, review: MoveReview) -> str:
    """From player 1's side, in the position after the move."""
    sign = -1 if review.mover else 1
    if review.mate:
        is_over = review.mate == 1 or review.reason == "loses at once"
        return "" if is_over else f"[%eval #{sign * (review.mate - (review.mate > 0))}]"
    if review.score is not None:
        text = coaching.score_text(ReportedScore(sign * review.score))
        return f"[%eval {text.removeprefix('+')}]"
    return "[%eval 0.00]" if review.after == 0.5 else ""


def _is_scored_by_us(game: str, move: Move) -> bool:
    """Or not at all. In chess we give two decimals, where lichess drops a last zero."""
    is_short = game.startswith("chess") and re.match(r"\[%eval -?\d+\.\d\]", move.comment)
    return "[%eval" not in move.comment or bool(_SCORE.match(move.comment) and not is_short)


def _without_verdict(move: Move, board: Board, keeps_mark: bool, keeps_line: bool) -> Move:
    """A mark and a line are ours only if the verdict beside them says the same."""
    nags, variations = list(move.nags), list(move.variations)
    for verdict in _VERDICT.finditer(move.comment):
        if not keeps_mark and (nag := _NAG_OF_MARK[verdict["mark"] or "!"]) in nags:
            nags.remove(nag)
        best = next(filter(None, verdict.group("best", "missed", "other", "first", "corner")), None)
        ours = (line for line in variations[::-1] if _is_better_line(line, board, best))
        if not keeps_line and (line := next(ours, None)):
            variations.remove(line)
    comment = _VERDICT.sub("", move.comment).strip()
    return replace(move, comment=comment, nags=nags, variations=variations)


def _is_better_line(line: list[Move], board: Board, best: str | None) -> bool:
    """One that somebody has commented on or made longer has become theirs."""
    if not 0 < len(line) <= _BETTER_PLIES or line != line_of(move.move for move in line):
        return False
    text = board.follow(line[0]).text
    board.undo()
    return text == best


def _ranges(numbers: list[int]) -> str:
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda it: it[1] - it[0]))
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _reader(listed: str) -> Callable[[str, int], bool]:
    """Whether the list has a ply under a kind."""
    spans = {
        kind: [(int(a), int(b or a)) for a, b in re.findall(r"(\d{1,9})(?:-(\d{1,9}))?", plies)]
        for kind, plies in re.findall(r"([a-z]+) ([\d,-]+)", listed)
    }
    return lambda kind, ply: any(first <= ply <= last for first, last in spans.get(kind, ()))
