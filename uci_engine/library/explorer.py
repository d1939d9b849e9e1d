"""The moves that were played in a position, and how they scored."""

from collections import defaultdict

import msgspec
import numpy as np

from movegen.jit import Array, address_of
from movegen.position import Position
from uci_engine.formats.archiving import archiving_of
from uci_engine.formats.notation import notation_of
from uci_engine.library.filters import EVERY_GAME, Chosen, Filter, choose_by_tags
from uci_engine.library.library import Library
from uci_engine.library.listing import MINE, Entry
from uci_engine.library.lookup import TALLIES, Tally
from uci_engine.library.positions import Inquiry, with_material
from uci_engine.library.searching import entries_at


class Branch(msgspec.Struct, frozen=True):
    move: str
    """As the protocol writes it."""
    text: str
    """As people write it."""
    games: int
    results: tuple[int, int, int]
    """Player 1's wins, the draws, and player 2's wins. An unfinished game is in none of them."""
    rating: int | None
    """The mean of those who played it."""
    latest: str
    """Such as `2024-03-31`, as far as it is known."""


class Explored(msgspec.Struct, frozen=True):
    games: int
    """With those that ended here."""
    results: tuple[int, int, int]
    moves: list[Branch]
    """The commonest first."""
    examples: list[Entry]
    """The games of the best-rated players; or of one player or one's own, the latest."""


def explore(
    library: Library,
    wanted: Filter = EVERY_GAME,
    position: Position | None = None,
    examples: int = 8,
) -> Explored:
    """A game counts once, at its first visit, on its main line and by any order of moves. Analysis
    boards do not count. `position` takes the place of the filter's own, and of its game."""
    board = position or wanted.board()
    is_personal = bool(wanted.player or wanted.opponent or wanted.collection == MINE)

    def ask() -> Explored:
        chosen = played_games(library, wanted, board.rules.spec)
        return explore_chosen(library, chosen, board, examples, by_rating=not is_personal)

    return library.consult(ask)


def played_games(library: Library, wanted: Filter, spec: str) -> Chosen:
    """Whatever the filter's position."""
    chosen = choose_by_tags(library, wanted, spec, exactly=True, analyses=False)
    if not wanted.material:
        return chosen
    material = archiving_of(spec).material(wanted.material)
    catalog, sides, _ = chosen
    return chosen._replace(sides=sides * with_material(catalog, sides, spec, *material))


def explore_chosen(
    library: Library, chosen: Chosen, position: Position, examples: int, *, by_rating: bool = False
) -> Explored:
    inquiry, tallies = Inquiry(position.rules, chosen.sides), np.zeros(TALLIES, Tally.dtype)
    question = inquiry.question
    question.tallies, question.prefers_rating = address_of(tallies), by_rating
    inquiry.find(library.shelf, chosen.catalog, position)
    tallies = tallies[tallies["is_used"]]
    # One move may have several codes.
    by_move = defaultdict[str, list[int]](list)
    for index, code in enumerate(tallies["code"].tolist()):
        if code:
            by_move[position.move_text(code)].append(index)
    moves = [_branch(position, move, tallies[indices]) for move, indices in by_move.items()]
    moves.sort(key=lambda branch: (-branch.games, branch.move))
    best = np.lexsort((question.examples, question.merits))[::-1][:examples]
    places = question.examples[best[question.merits[best] > 0]]
    return Explored(*_counts(tallies), moves, entries_at(library, chosen.catalog, places))


def date_text(date: int) -> str:
    parts = date // 10000, date // 100 % 100, date % 100
    return "-".join(f"{part:02}" for part in parts if part)


def _branch(position: Position, move: str, tallies: Array) -> Branch:
    notation, code = notation_of(position.rules.spec, files=False), int(tallies["code"][0])
    text = notation.spell_move(position, code, position.after(code))
    ratings, rated = (sum(tallies[field].tolist()) for field in ("ratings", "rated"))
    rating, latest = round(ratings / rated) if rated else None, max(tallies["latest"].tolist())
    return Branch(move, text, *_counts(tallies), rating, date_text(latest))


def _counts(tallies: Array) -> tuple[int, tuple[int, int, int]]:
    first, draws, second, unfinished = tallies["results"].sum(axis=0).tolist()
    return first + draws + second + unfinished, (first, draws, second)
