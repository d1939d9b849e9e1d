"""A client's bytes, as lines."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from movegen.errors import InputError, quoted

LONGEST_LINE = 1 << 20
"""Bytes."""


@dataclass(frozen=True)
class InputLine:
    text: str
    refusal: str = ""
    """Why it cannot be obeyed. Its text is then only the start, to tell what it was meant as."""


def read_lines(source: io.BufferedIOBase) -> Iterator[InputLine]:
    """Each line that is not blank, as soon as CR or LF ends it or it has grown too long."""
    for data in _split(source):
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("latin-1")  # As Cute Chess writes.
        if len(data) > LONGEST_LINE:
            yield InputLine(text.strip(), f"a line has at most {LONGEST_LINE} bytes")
        elif text.strip():
            yield InputLine(text.strip())


def whole_number(what: str, word: str) -> int:
    if not re.fullmatch(r"[-+]?[0-9]{1,20}", word):
        raise InputError(f"{what} needs a whole number, not {quoted(word)}")
    return int(word)


def _split(source: io.BufferedIOBase) -> Iterator[bytes]:
    line = bytearray()
    with suppress(OSError):  # Input that cannot be read has ended.
        while chunk := source.read1():
            for index, piece in enumerate(re.split(rb"[\r\n]", chunk)):
                if index:
                    if len(line) <= LONGEST_LINE:
                        yield bytes(line)
                    line.clear()
                if len(line) <= LONGEST_LINE:
                    line += piece
                    if len(line) > LONGEST_LINE:
                        yield bytes(line)
    if len(line) <= LONGEST_LINE:
        yield bytes(line)
