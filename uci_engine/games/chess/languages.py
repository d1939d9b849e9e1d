"""The pieces' letters in other languages."""

import re
from collections.abc import Sequence

_ENGLISH = "KQRBN"
_LANGUAGES = {
    name: dict(zip(letters.split(), _ENGLISH, strict=True))
    for name, letters in {
        "Czech": "K D V S J",
        "Dutch": "K D T L P",
        "Estonian": "K L V O R",
        "Finnish": "K D T L R",
        "French": "R D T F C",
        "German or Scandinavian": "K D T L S",
        "Hungarian": "K V B F H",
        "Icelandic": "K D H B R",
        "Polish": "K H W G S",
        "Portuguese": "R D T B C",
        "Romanian": "R D T N C",
        "Russian": "Кр Ф Л С К",
        "Spanish or Italian": "R D T A C",
        "Turkish": "Ş V K F A",
    }.items()
}
_LETTER = "|".join(sorted({it for each in _LANGUAGES.values() for it in each} | {*_ENGLISH})[::-1])
# The piece that moves, or the one that a pawn becomes.
_PIECE = re.compile(
    rf"(?m)^(?:{_LETTER})(?=[a-h]?[1-8]?[-x:×]?[a-h][1-8])"
    rf"|(?:(?<=[a-h][18])|(?<=[a-h][18][=(/]))(?:{_LETTER})(?!\w)"
)
_PAWN_MOVE = re.compile(r"[a-h][1-8x:]")


def translations(words: Sequence[str], fen: str | None) -> dict[str, list[str]]:
    """As `Notation.translations`. A slip in an English game must not pass for a move in Romanian,
    so there are none unless some letter names no piece that is on the board."""
    text = "\n".join(words)
    letters = set(_PIECE.findall(text))
    if letters <= set(fen.partition(" ")[0].upper() if fen else _ENGLISH) - {"P"}:
        return {}
    speakers: dict[str, list[str]] = {}
    for name, language in _LANGUAGES.items():
        if letters <= language.keys():
            speakers.setdefault(_translated(text, language), []).append(name)
    readings = {_label(names): english.split("\n") for english, names in speakers.items()}
    if not readings or not letters <= {*_ENGLISH, "P"}:
        return readings
    if "P" not in letters:
        return {"": list(words)} | readings
    # Whoever writes P for a pawn does so every time.
    return readings if any(map(_PAWN_MOVE.match, words)) else readings | {"English": list(words)}


def _translated(text: str, language: dict[str, str]) -> str:
    return _PIECE.sub(lambda letter: language[letter[0]], text)


def _label(names: list[str]) -> str:
    """Of languages that agree on all the letters that a game uses."""
    return " or ".join(names[:2]) + " or other" * len(names[2:3])
