"""Seeded damage to good input, for the fuzz tests."""

import re

TRIES = 100
"""For each kind of file. Raise it for a longer hunt."""

ODD_TEXT = (
    *"09-+/:,.=xKo \t\n\0%{\\",
    *("", "-1", "00", "33", "64", "256", "1e3", "1_0", "9" * 20, "9" * 5000),
    *("٣", "²", "１", "İ", "ß", "\u212a", "\ufeff", "\ud800", "😀"),
)


def mangle(text, donors, chance):
    """A few slips: characters or numbers lost, doubled, swapped, or taken from other texts."""
    for _ in range(chance.choice((1, 1, 2, 3))):
        parts = chance.choice((list(text), re.findall(r"\d+|\D", text))) or [""]
        here, there = chance.randrange(len(parts)), chance.randrange(len(parts))
        donor = chance.choice(donors)
        match chance.randrange(7):
            case 0:
                parts[here] = chance.choice(ODD_TEXT)
            case 1:
                parts[here] += chance.choice(ODD_TEXT)
            case 2:
                parts[here] = chance.choice(donor)
            case 3:
                parts[here] *= chance.choice((0, 2))
            case 4:
                parts[here:] = donor[here:]
            case _:
                parts[here], parts[there] = parts[there], parts[here]
        text = "".join(parts)
    return text


def mangle_bytes(data, chance):
    """A few bytes changed, lost or added, or the end cut off."""
    data = bytearray(data)
    for _ in range(chance.choice((1, 1, 2, 4))):
        at, odd = chance.randrange(len(data) + 1), chance.choice((0, 1, 127, 128, 255))
        match chance.randrange(8):
            case 0:
                del data[at:]
            case 1:
                data[at : at + chance.randrange(4)] = chance.randbytes(chance.randrange(4))
            case _:
                data[at : at + 1] = [chance.choice((odd, chance.randrange(256)))]
    return bytes(data)


def check_message(error):
    message = str(error)
    assert 10 < len(message) < 1000 and message.isprintable(), message
