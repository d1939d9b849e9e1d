"""What a file's layout leaves open and the rules settle: where a game ends, and its language.

Only games that raise such a question are played through, so scanning a file stays quick.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, islice

from movegen.errors import MoveError, quoted
from uci_engine.formats.board import Board
from uci_engine.formats.entries import GameEntry
from uci_engine.formats.movetext import MoveReader
from uci_engine.formats.text import BadEntry
from uci_engine.formats.tokens import GameText, Token

_LONGEST_TURN = 6
"""Words. A game with more is past its first player's first turn."""
_SHORTEST_TRANSCRIPT = 3
"""Moves that are run together. Two may be just one line of a game that is written in pairs."""


def settled(entries: Iterable[GameEntry]) -> Iterator[GameEntry]:
    for entry in _rejoined(entries):
        yield from map(_in_english, _by_lines(entry))


def _rejoined(entries: Iterable[GameEntry]) -> Iterator[GameEntry]:
    """Some people number Black's first move `1.`, and then it looks like the start of a game."""
    begun: GameEntry | None = None
    for entry in entries:
        if begun and _answers(entry, begun):
            first, rest = begun.text, entry.text
            tokens = first.tokens + rest.tokens
            entry = replace(
                begun, text=replace(rest, line=first.line, tags=first.tags, tokens=tokens)
            )
        elif begun:
            yield begun
        begun = None
        if entry.text.is_open and not list(islice(entry.text.main_line(), _LONGEST_TURN, None)):
            begun = entry
        else:
            yield entry
    if begun:
        yield begun


def _answers(entry: GameEntry, begun: GameEntry) -> bool:
    """Whether it begins with player 2's first move in the game that was begun."""
    words = list(islice(entry.text.main_line(), 1))
    with suppress(BadEntry):
        board, fresh = begun.setup()[1], begun.setup()[1]
        is_due = _play(begun, board, begun.text.main_line()) and (board.mover, board.number) == (
            1,
            1,
        )
        if is_due and _play(entry, board, words):
            # A move that either side could make goes on only where a comment broke the line off.
            return begun.text.tokens[-1].kind != "word" or not _play(entry, fresh, words)
    return False


def _by_lines(entry: GameEntry) -> Iterator[GameEntry]:
    """A bare list of moves may be one game that is wrapped, or have a game on each line.

    A line begins a new game if it cannot continue the one before, or if it is three or more moves
    run together that are legal from the start."""
    text = entry.text
    is_bare = not (text.is_numbered or text.tags.keys() - {"FEN"} or entry.record or text.fault)
    is_bare = is_bare and not any(token.kind == "open" for token in text.tokens)
    if not is_bare or len({word.line for word in text.main_line()}) < 2:
        yield entry
        return
    try:
        notation, board = entry.setup()
    except BadEntry:
        yield entry
        return
    start, begins = board.position(), [text.line]
    is_sound = True
    for number, group in groupby(text.main_line(), lambda word: word.line):
        words, fresh = list(group), notation.board(start)
        alone = _play(entry, fresh, words)
        is_transcript = len(words) == 1 and alone >= _SHORTEST_TRANSCRIPT
        if is_sound and not is_transcript and _play(entry, board, words):
            continue
        if number > begins[-1] and (alone or begins[1:]):
            begins.append(number)
        board, is_sound = fresh, bool(alone)
    tokens, at = text.tokens, 0
    for first, following in zip(begins, [*begins[1:], None], strict=True):
        end = at
        while end < len(tokens) and (following is None or tokens[end].line < following):
            end += 1
        result = "" if following else text.result
        yield replace(entry, text=GameText(first, dict(text.tags), tokens[at:end], result))
        at = end


def _in_english(entry: GameEntry) -> GameEntry:
    """Another language's letters are read if all that make the game legal give the same moves."""
    text = entry.text
    if text.fault or entry.record:
        return entry
    words = [token.text for token in text.tokens if token.kind == "word"]
    for kind in entry.recognizer.kinds.values():
        if readings := kind.translations(words, text.tags):
            with suppress(BadEntry):
                if isinstance(entry.setup()[0], kind):
                    return _legal_reading(entry, readings)
    return entry


def _legal_reading(entry: GameEntry, readings: dict[str, list[str]]) -> GameEntry:
    legal: dict[tuple[str, ...], tuple[str, GameEntry]] = {}
    faults: dict[str, tuple[int, int, str]] = {}
    for language, words in readings.items():
        translated = _with_words(entry, words)
        board = translated.setup()[1]
        reader = MoveReader(entry.file, translated.text, board, is_transcript=True)
        try:
            moves = tuple(move.move for move in reader.tree()[0])
        except BadEntry as error:
            faults[language] = board.ply, error.skipped.line, error.skipped.cause
            continue
        if not language:
            return entry
        legal.setdefault(moves, (language, translated))
    if len(legal) == 1:
        return legal.popitem()[1][1]
    if legal:
        languages = " and in ".join(language for language, _ in legal.values())
        cause = f"its piece letters make different games in {languages}; use English ones"
        return replace(entry, text=replace(entry.text, fault=(entry.line, cause)))
    language = max(faults, key=lambda language: faults[language][0])
    _, line, cause = faults[language]
    if not language or _is_legal_as_it_stands(entry):
        return entry
    pairs = zip(
        entry.text.main_line(), _with_words(entry, readings[language]).text.main_line(), strict=True
    )
    example = next((f" ({quoted(a.text)} as {quoted(b.text)})" for a, b in pairs if a != b), "")
    cause = f"read with {language} piece letters{example}: {cause}"
    return replace(entry, text=replace(entry.text, fault=(line, cause)))


def _is_legal_as_it_stands(entry: GameEntry) -> bool:
    with suppress(BadEntry):
        return bool(entry.transcript())
    return False


def _with_words(entry: GameEntry, words: Sequence[str]) -> GameEntry:
    new = iter(words)
    tokens = [it._replace(text=next(new)) if it.kind == "word" else it for it in entry.text.tokens]
    return replace(entry, text=replace(entry.text, tokens=tokens))


def _play(entry: GameEntry, board: Board, words: Iterable[Token]) -> int:
    """How many moves the words make on the board: none, if one of them is illegal."""
    reader = MoveReader(entry.file, entry.text, board)
    try:
        return sum(len(reader.take(word)[0]) for word in words)
    except MoveError:
        return 0
