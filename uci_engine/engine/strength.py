"""What the options say of how well to play, and of how hard to avoid a draw."""

import re
from collections.abc import Mapping
from typing import Any

from eval.scales import ReportedScore
from search.levels import HIGHEST_ELO, LEVELS, LOWEST_ELO, Level, level_for_elo
from uci_engine.options import FULL_SKILL

_ELO_PER_SKILL = (HIGHEST_ELO - LOWEST_ELO) // FULL_SKILL
_OPPONENTS_RATING = re.compile(r"\S+\s+([0-9]{1,4})\s")
"""`UCI_Opponent` is a title, a rating, `human` or `computer`, and a name."""


def chosen_level(options: Mapping[str, Any]) -> Level:
    rating = _chosen_rating(options)
    return LEVELS[options["Level"]] if rating is None else level_for_elo(rating)


def contempt(options: Mapping[str, Any]) -> ReportedScore:
    """In a game. Shunning a draw pays only against a weaker opponent."""
    told = _OPPONENTS_RATING.match(options["UCI_Opponent"])
    if told and int(told[1]) >= (_chosen_rating(options) or HIGHEST_ELO):
        return ReportedScore(min(0, options["Contempt"]))
    return ReportedScore(options["Contempt"])


def _chosen_rating(options: Mapping[str, Any]) -> int | None:
    """As in Stockfish, `UCI_Elo` overrides `Skill Level`."""
    if options["UCI_LimitStrength"]:
        return int(options["UCI_Elo"])
    skill: int = options["Skill Level"]
    return LOWEST_ELO + _ELO_PER_SKILL * skill if skill < FULL_SKILL else None
