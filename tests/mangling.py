"""Seeded damage to good input, for the fuzz tests."""

import os

from uci_engine.catalogue.checking.mangling import ODD_TEXT, is_fit_to_show, mangle

__all__ = ["ODD_TEXT", "TRIES", "check_message", "mangle", "mangle_bytes"]

TRIES = int(os.environ.get("ZERMELO_FUZZ_TRIES", "100"))
"""For each kind of input."""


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
    assert is_fit_to_show(error), str(error)
