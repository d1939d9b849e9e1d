"""Openings from PGN.

python-chess's reader passes over what it does not understand, so that the German `Sf3` becomes the
pawn move `f3`, and it cannot say on which line a fault lies. Here only SAN is left to it.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field

import chess
import chess.pgn

from uci_engine.tournament.arbiter import ChessArbiter
from uci_engine.tournament.epd import parse_fen
from uci_engine.tournament.errors import TournamentError, excerpt
from uci_engine.tournament.records import Opening
from uci_engine.tournament.textfiles import TextFile

_TOKEN = re.compile(
    r"""
      \[\s*(?P<tag>\w+)\s*"(?P<value>.*?)"\s*\]
    | (?P<comment> \{[^}]*\} | ;.* | ^[ \t]*(?:[%\#]|//).* )
    | (?P<number> \d+\s*[.…]+ | [.…]+ )
    | (?P<result> 1-0 | 0-1 | 1/2-1/2 | ½-½ | \* )
    | (?P<annotation> \$\d+ | e\.p\. | [!?+=/±∓⩲⩱∞][-!?+=/]* | -/?\+ )
    | (?P<move> [A-Za-z0][\w=+\#@:-]* | -- )
    | (?P<open> \( ) | (?P<close> \) )
    | (?P<stray> \S+ )
    """,
    re.VERBOSE | re.MULTILINE,
)
_STANDARD_VARIANTS = ("", "standard", "chess", "normal", "classical", "from position")


@dataclass
class _Game:
    """Places are offsets into the file's text."""

    place: int
    tags: dict[str, str] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)
    move_places: list[int] = field(default_factory=list)


def read_pgn_openings(file: TextFile, plies: int, chess960: bool) -> list[Opening]:
    """The main line of each game, cut to `plies`."""
    games = list(_games(file, plies))
    openings: dict[int, Opening] = {}
    # In sorted order each game shares most of its moves with the one before, and those moves need
    # not be parsed again. That makes a large book several times quicker to check.
    arbiter, setup, start = ChessArbiter(), None, None
    spelled: list[str] = []
    played: list[str] = []
    for game in sorted(games, key=lambda game: (_setup(game), game.moves)):
        if _setup(game) != setup:
            setup, spelled, played = _setup(game), [], []
            arbiter.board = _starting_board(file, game, chess960)
            usual = not arbiter.board.chess960 and arbiter.position() == chess.STARTING_FEN
            start = None if usual else arbiter.position()
        board = arbiter.board
        while spelled != game.moves[: len(spelled)]:
            spelled.pop()
            played.pop()
            board.pop()
        for index in range(len(spelled), len(game.moves)):
            move = _parse_move(file, game, index, board)
            board.push(move)
            spelled.append(game.moves[index])
            played.append(sys.intern(move.uci()))
        if verdict := arbiter.verdict():
            cause = f"the game is already over ({verdict.reason}); cut it short with --plies"
            raise _error(file, game.place, cause)
        openings[game.place] = Opening(start, tuple(played), board.chess960)
    return [openings[game.place] for game in games]


def _games(file: TextFile, plies: int) -> Iterator[_Game]:
    game: _Game | None = None
    variations: list[int] = []
    in_movetext = False
    for token in _TOKEN.finditer(file.text):
        kind, place = token.lastgroup, token.start()
        if kind in ("comment", "number", "annotation"):
            continue
        if kind == "stray" or (kind == "close" and not variations):
            unclosed = token[0].startswith("{")
            cause = "a comment is never closed" if unclosed else f"'{excerpt(token[0])}' is not PGN"
            raise _error(file, place, cause)
        if kind == "open":
            variations.append(place)
        elif kind == "close":
            variations.pop()
        elif variations:
            if kind == "value":
                break
        elif kind == "result":
            if game:
                yield game
            game, in_movetext = None, False
        else:
            # Books often leave out results. Then new tags, or a new move 1, begin the next game.
            is_tag = kind == "value"
            if game and (
                (in_movetext or token["tag"] in game.tags)
                if is_tag
                else in_movetext and _begins_game(file.text, place)
            ):
                yield game
                game = None
            game = game or _Game(place)
            in_movetext = not is_tag
            if is_tag:
                game.tags[token["tag"]] = token["value"]
            elif len(game.moves) < plies:
                game.moves.append(sys.intern(token[0]))
                game.move_places.append(place)
    if variations:
        raise _error(file, variations[0], "a variation is never closed")
    if game:
        yield game


def _begins_game(text: str, place: int) -> bool:
    return text.endswith(("\n1.", "\n1. "), 0, place)


def _setup(game: _Game) -> tuple[str, str]:
    return game.tags.get("Variant", "").strip(), game.tags.get("FEN", chess.STARTING_FEN)


def _starting_board(file: TextFile, game: _Game, chess960: bool) -> chess.Board:
    variant, fen = _setup(game)
    if chess.pgn.Headers(Variant=variant).is_chess960():
        chess960 = True
    elif variant.lower() not in _STANDARD_VARIANTS:
        raise _error(file, game.place, f"the variant '{excerpt(variant)}' is not chess or Chess960")
    try:
        return parse_fen(fen, chess960)
    except ValueError as error:
        raise _error(file, game.place, error) from None


def _parse_move(file: TextFile, game: _Game, index: int, board: chess.Board) -> chess.Move:
    text = game.moves[index]
    try:
        if move := board.parse_san(text):
            return move
        fault = "a null move"
    except chess.AmbiguousMoveError:
        fault = "ambiguous"
    except chess.IllegalMoveError:
        fault = "illegal"
    except ValueError:
        fault = "not a move in English notation"
    cause = f"'{excerpt(text)}' at move {board.fullmove_number} is {fault}"
    raise _error(file, game.move_places[index], cause)


def _error(file: TextFile, place: int, cause: object) -> TournamentError:
    return file.error(file.text.count("\n", 0, place) + 1, cause)
