import unicodedata

import pytest

from uci_engine.formats.names import find_player, fold, name_key

JOSE = unicodedata.normalize("NFD", "Capablanca, José")
PLAYERS = [JOSE, "José Capablanca", "Polgár, Judit", "Polgár, Sofia", "Lee", "Lee, Ann", "?"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ann Lee", "LEE,ann"),
        (JOSE, "jose capablanca"),
        ("Wojtaszek, Radosław", "Radoslaw Wojtaszek"),
        ("O’Kelly, A.", "A OKelly"),
        ("Vachier-Lagrave", "Vachier\u00a0Lagrave"),
        ("Weiß", "WEISS"),
        ("Иванов, Пётр", "петр иванов"),
    ],
)
def test_spellings_of_one_name_have_one_key(one, other):
    assert name_key(one) == name_key(other)


@pytest.mark.parametrize(("one", "other"), [("Bot 1.2", "Bot 2.1"), ("カト", "ガト"), ("♞", "♝")])
def test_different_names_have_different_keys(one, other):
    assert name_key(one) != name_key(other)


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        ("José", PLAYERS[:2]),
        ("capablanca", PLAYERS[:2]),
        ("judit polgar", ["Polgár, Judit"]),
        ("Lee", ["Lee"]),
        ("Polgar", []),
        ("Capa", []),
        ("?", []),
    ],
)
def test_a_part_of_a_name_finds_the_only_player_who_has_it(wanted, found):
    assert find_player(wanted, PLAYERS) == found


def test_folding_makes_what_is_shown_the_same_as_what_is_typed():
    assert fold("Müller ½–½ Ørsted") == fold("MULLER 1/2-1/2 orsted") == "muller 1/2-1/2 orsted"
