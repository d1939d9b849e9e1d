"""The moves that were played in a position, and how they scored."""

from collections import Counter, defaultdict
from functools import lru_cache

import msgspec

from movegen.errors import excerpt
from movegen.jit import Array
from movegen.position import Position
from uci_engine.catalogue.registry import load_game
from uci_engine.coach.coaching import Coaching, coaching_of, known
from uci_engine.formats.notation import notation_of
from uci_engine.library.catalog import Catalog
from uci_engine.library.filters import EVERY_GAME, Chosen, Filter, choose
from uci_engine.library.library import Library
from uci_engine.library.listing import MINE, Entry
from uci_engine.library.positions import visits
from uci_engine.library.searching import entries_at

_AGREEMENT = 0.75
_LONGEST_OPENING = 100


class Continuation(msgspec.Struct, frozen=True):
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
    moves: list[Continuation]
    """The commonest first."""
    examples: list[Entry]
    """The games of the best-rated players; or of one player or one's own, the latest."""
    opening: str = ""
    """The position's name in our table, or else the one on which the examples' tags agree."""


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
        explored, places = explore_chosen(library, chosen, board, by_rating=not is_personal)
        if not examples:
            return explored
        entries = entries_at(library, chosen.catalog, places[:examples])
        opening = opening_of(board, chosen.catalog, places)
        return msgspec.structs.replace(explored, examples=entries, opening=opening)

    return library.consult(ask)


def played_games(library: Library, wanted: Filter, spec: str) -> Chosen:
    """Whatever the filter's position."""
    return choose(library, msgspec.structs.replace(wanted, position=None, moves=()), played=spec)


def explore_chosen(
    library: Library, chosen: Chosen, position: Position, *, by_rating: bool = False
) -> tuple[Explored, Array]:
    """With the places of the best examples, which are left for the caller to look up."""
    catalog, sides, _ = chosen
    _, tallies, places = visits(library.shelf, catalog, sides, position, by_rating=by_rating)
    # One move may have several codes.
    by_move = defaultdict[str, list[int]](list)
    for index, code in enumerate(tallies["code"].tolist()):
        if code:
            by_move[position.move_text(code)].append(index)
    moves = [_branch(position, move, tallies[indices]) for move, indices in by_move.items()]
    moves.sort(key=lambda branch: (-branch.games, branch.move))
    return Explored(*_counts(tallies), moves, []), places


def opening_of(position: Position, catalog: Catalog, places: Array) -> str:
    """A game's tags name where its opening ended up, so a name counts only if nearly all of the
    games have it. Failing a whole name they may share a family, or an ECO code."""
    coaching = _coaching(position.rules.spec)
    if name := coaching.opening([position], {}):
        return name
    tags = [volume.tags_of(own) for volume, own in map(catalog.locate, places.tolist())]
    names = [coaching.opening([], each) for each in tags]
    families = [name.partition(":")[0] for name in names]
    for candidates in (names, families, [known(each, "ECO") for each in tags]):
        counts = Counter(filter(None, candidates))
        for name, count in counts.most_common(1):
            if count >= _AGREEMENT * counts.total() and position != Position.start(position.rules):
                return excerpt(name, _LONGEST_OPENING)
    return ""


@lru_cache(maxsize=16)
def _coaching(spec: str) -> Coaching:
    return coaching_of(load_game(spec))


def _date_text(date: int) -> str:
    parts = date // 10000, date // 100 % 100, date % 100
    return "-".join(f"{part:02}" for part in parts if part)


def _branch(position: Position, move: str, tallies: Array) -> Continuation:
    notation, code = notation_of(position.rules.spec, files=False), int(tallies["code"][0])
    text = notation.spell_move(position, code, position.after(code))
    ratings, rated = (sum(tallies[field].tolist()) for field in ("ratings", "rated"))
    rating, latest = round(ratings / rated) if rated else None, max(tallies["latest"].tolist())
    return Continuation(move, text, *_counts(tallies), rating, _date_text(latest))


def _counts(tallies: Array) -> tuple[int, tuple[int, int, int]]:
    first, draws, second, unfinished = tallies["results"].sum(axis=0).tolist()
    return first + draws + second + unfinished, (first, draws, second)
