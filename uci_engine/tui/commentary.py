"""What is said about a game, beside its board and under it."""

from collections.abc import Iterator

from rich.text import Text

from movegen.errors import excerpt
from uci_engine.table.snapshot import Move, Snapshot
from uci_engine.tui import palette
from uci_engine.tui.painter import Mark, Marks

_LONGEST_COMMENT = 4000
_VALUE_COLOURS = {"win": palette.GOOD, "draw": palette.TEXT, "loss": palette.BAD}
_VALUE_ORDER = ("win", "draw", "unknown", "loss")


def earlier_moves(shown: Snapshot) -> Iterator[Move]:
    """Those that are on the board, latest first."""
    move = shown.moves[shown.cursor]
    while move.id:
        yield move
        move = shown.moves[move.parent]


def hint_text(shown: Snapshot) -> Text:
    """With its figures."""
    hint = shown.hint
    return Text("\n".join(filter(None, (hint.words, hint.text, *hint.explanation))) if hint else "")


def advice(shown: Snapshot, *, grades: bool) -> Text:
    comment = shown.moves[shown.cursor].comment[: 2 * _LONGEST_COMMENT]
    hint = Text(shown.hint.words or shown.hint.text) if shown.hint else Text()
    parts = [
        hint or _grade(shown) if grades else hint,
        Text(excerpt(" ".join(comment.split()), _LONGEST_COMMENT), "italic"),
    ]
    return Text("\n").join(filter(None, parts))


def marks(shown: Snapshot, *, grades: bool) -> Marks:
    """The ends of the record's arrows, and of those with which the coach draws its reason."""
    move = shown.moves[shown.cursor]
    drawn = {end for shape in move.shapes for end in (shape.origin, shape.target)}
    found: Marks = {Mark.DRAWN: drawn}
    for each in move.review.highlights if move.review and grades and shown.review else ():
        mark = Mark.THREAT if each.kind == "threat" else Mark.CHANCE
        found[mark] = {*found.get(mark, ()), each.target, each.origin or each.target}
    return found


def _grade(shown: Snapshot) -> Text:
    """In play it is that of the person's last move, and not of the engine's reply."""
    moves = list(earlier_moves(shown))
    if shown.cursor == shown.head and shown.source == "played" and not shown.review:
        moves = [move for move in moves if shown.seats[move.mover].is_human] or moves
    if not moves:
        return Text()
    return Text(moves[0].mark.text if moves[0].mark else "Looking at that move…")


def study(shown: Snapshot) -> Text:
    """The engine's lines, and the value of every move."""
    lines = [
        Text.assemble((f"{line.label:>5} ", "bold"), " ".join(line.numbered))
        for line in shown.analysis
    ]
    values = sorted(shown.values or (), key=lambda each: _VALUE_ORDER.index(each.value))
    width = max((len(each.text) for each in values), default=0)
    for each in values:
        colour = _VALUE_COLOURS.get(each.value, palette.FAINT)
        lines.append(Text.assemble(f"{each.text:{width}} ", (each.summary, colour)))
    return Text("\n").join(lines) or Text("The game is over." if shown.terminal else "Thinking…")


def status(shown: Snapshot, typed: str, *, must_pass: bool, is_hopping: bool) -> Text:
    if typed:
        return Text.assemble("Move: ", (typed, "bold"), "▏ ", ("Enter plays it", "dim"))
    if shown.result:
        return Text(shown.result.text, "bold")
    state, tip = _state_and_tip(shown, must_pass)
    if is_hopping:
        state, tip = "Hop on,", "or point at the same square to stop there."
    return Text.assemble((state, "bold"), " ", (tip, palette.FAINT))


def _state_and_tip(shown: Snapshot, must_pass: bool) -> tuple[str, str]:
    role, here = shown.roles[shown.mover], shown.moves[shown.cursor]
    if shown.awaiting_hint:
        return "Looking for the best move…", ""
    if must_pass:
        return f"{role} has no move, and must pass.", "Press Space."
    if shown.hint and shown.hint.move:
        return "The hint is starred.", "Best plays it, and Hint again gives the figures."
    if shown.cursor == shown.head and shown.thinking is not None:
        return f"{role} is thinking…", "Best makes it move now."
    if shown.paused and (shown.cursor == shown.head or not shown.playable):
        return "Paused.", "Resume goes on with the game."
    if shown.review and here.id in (0, *shown.main_line):
        place = (
            f"Move {here.number}, {shown.roles[here.mover]}: {here.text}" if here.id else "Start"
        )
        better = " The better move is starred." * bool(shown.better)
        return f"{place}.{better}", "> and < visit the mistakes."
    if here.id and here.id not in shown.main_line:
        return f"A variation. {role} to move.", "Escape returns to the game."
    if here.children:
        place = f"Move {[0, *shown.line].index(here.id)} of {len(shown.line)}."
        tip = "Redo, or play a variation." if shown.playable else "End returns to the game."
        return f"{place} {role} to move.", tip
    tip = "Click, use the arrows and Space, or type a move." * shown.playable
    return f"{role} to move.", shown.news or tip
