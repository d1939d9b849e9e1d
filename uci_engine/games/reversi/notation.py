"""What tells a record of reversi, which most programs call Othello."""

import re
from collections.abc import Mapping

from uci_engine.formats.notation import Notation


class ReversiNotation(Notation):
    # Of the four first moves, `c4` and `d3` are also chess moves unless the reply is joined on.
    opening_pattern = re.compile(r"(?i)(?:e6|f5|(?:c4|d3)[ce][35])(?:[a-h][1-8]|pa|--)*$")

    @classmethod
    def game_named_by(cls, tags: Mapping[str, str]) -> str | None:
        return "reversi" if tags.get("Variant", "").lower() == "othello" else None
