"""Seeded damage to good text."""

import random
import re
from collections.abc import Sequence

ODD_TEXT = (
    *"09-+/:,.=xKo \t\n\0%{\\",
    *("", "-1", "00", "33", "64", "256", "1e3", "1_0", "9" * 20, "9" * 5000),
    *("٣", "²", "１", "İ", "ß", "\u212a", "\ufeff", "\ud800", "😀"),
)
MESSAGE_LENGTHS = range(11, 1000)
"""Characters. A shorter message cannot say what is wrong."""


def mangle(text: str, donors: Sequence[str], chance: random.Random) -> str:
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


def is_fit_to_show(error: Exception) -> bool:
    message = str(error)
    return len(message) in MESSAGE_LENGTHS and message.isprintable()
