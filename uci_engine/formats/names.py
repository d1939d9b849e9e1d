"""Comparing names and searching text as people would: whatever the case, accents or word order."""

import re
import unicodedata
from collections.abc import Iterable

from uci_engine.formats.text import plain

# Only the accents of alphabets: a mark in Japanese or Hindi makes another syllable.
_ACCENTS = dict.fromkeys(range(0x300, 0x370))
# Unicode does not take these apart, yet people type them as plain letters.
_FOLDED = _ACCENTS | str.maketrans(
    dict(zip("øłđðħı⁄‘’ʼ", "olddhi/'''", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th"}
)
# A mark between digits is part of a number: version 1.2 is not version 2.1.
_BETWEEN_WORDS = re.compile(r'[\s,;()"?]+|(?<!\d)[.-]|[.-](?!\d)')


def fold(text: str) -> str:
    """For a search, on both the query and what is searched: `Müller ½–½` is `muller 1/2-1/2`."""
    if text.isascii():
        return text.lower()
    return plain(unicodedata.normalize("NFKD", text).casefold().translate(_FOLDED))


def name_key(name: str) -> str:
    """The same for every way to write one name, as `Lée, Ann` and `ann lee`. Empty for `?`."""
    return " ".join(sorted(filter(None, _BETWEEN_WORDS.split(fold(name).replace("'", "")))))


def find_player(wanted: str, names: Iterable[str]) -> list[str]:
    """Those of `names` that spell the one player whom `wanted` means.

    That is the player of that name, or else the only one of whose name it is a part, such as the
    surname. If nobody fits, or several people do, the list is empty.
    """
    key, keys = name_key(wanted), {name: name_key(name) for name in names}
    if not key:
        return []
    if key not in keys.values():
        words = set(key.split())
        fitting = {other for other in keys.values() if words <= set(other.split())}
        if len(fitting) != 1:
            return []
        key = fitting.pop()
    return [name for name, other in keys.items() if other == key]
