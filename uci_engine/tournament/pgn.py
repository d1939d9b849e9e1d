"""A tournament's games as records, and as the text of its PGN."""

from collections.abc import Iterator

from movegen.errors import excerpt
from uci_engine.client import Allowance, Termination
from uci_engine.formats.board import Ply
from uci_engine.formats.notation import notation_of
from uci_engine.formats.record import Move, Record
from uci_engine.formats.writer import format_moves, format_tags, tags_of
from uci_engine.tournament.records import GameRecord, PlayedMove
from uci_engine.tournament.settings import Tournament

_LONGEST_REASON = 240

# The PGN standard has its own short list of terminations.
_STANDARD_TERMINATIONS = {
    Termination.ILLEGAL_MOVE: "rules infraction",
    Termination.FLOOD: "rules infraction",
    Termination.CRASH: "abandoned",
    Termination.HANG: "abandoned",
}


def record_of(game: GameRecord, tournament: Tournament, *, is_detailed: bool = False) -> Record:
    """A move's comment is `score/depth time`. The details are its nodes, speed and time left."""
    notation = notation_of(game.opening.game or tournament.game)
    engines, verdict = [tournament.engines[player] for player in game.players], game.verdict
    tags = {
        "Event": tournament.event,
        "Date": game.started[:10].replace("-", "."),
        "Round": f"{game.pair}.{2 - game.number % 2}",
    }
    sides = list(zip(notation.player_tags, engines, strict=True))
    tags |= {tag: engine.name for tag, engine in sides}
    controls = {f"{tag}TimeControl": _time_control(engine.limits) for tag, engine in sides}
    first, second = controls.values()
    tags |= {"TimeControl": first} if first == second else controls
    tags |= {
        "GameStartTime": game.started,
        "PlyCount": str(len(game.moves)),
        "Termination": _STANDARD_TERMINATIONS.get(verdict.termination, verdict.termination.value),
        "TerminationDetails": excerpt(verdict.reason, _LONGEST_REASON),
    }
    moves = [Move(move.move, _comment(move, is_detailed)) for move in game.moves]
    return Record(notation.rules.spec, game.opening.start, moves, verdict.result, tags)


def game_to_pgn(game: GameRecord, tournament: Tournament) -> str:
    return next(pgn_versions(game, tournament))


def pgn_versions(game: GameRecord, tournament: Tournament) -> Iterator[str]:
    """As it is written today, and then as earlier releases did, to recognize a PGN of theirs."""
    plies = [Ply(move.side, move.move, move.notation) for move in game.moves]
    for is_detailed in (True, False):
        record = record_of(game, tournament, is_detailed=is_detailed)
        tags, moves = tags_of(record), format_moves(record, plies)
        yield format_tags(tags) + moves
    yield format_tags(_first_release_tags(tags, game, tournament)) + moves


def _first_release_tags(
    tags: dict[str, str], game: GameRecord, tournament: Tournament
) -> dict[str, str]:
    """Player 1 was always White, and any variant went by the name that the user gave."""
    notation = notation_of(game.opening.game or tournament.game)
    renamed = dict.fromkeys(notation.game_tags(), "Variant")
    for tag, colour in zip(notation.player_tags, ("White", "Black"), strict=True):
        renamed |= {tag: colour, f"{tag}TimeControl": f"{colour}TimeControl"}
    tags = {renamed.get(tag, tag): value for tag, value in tags.items()}
    if "Variant" in tags:
        tags["Variant"] = notation.rules.heading if game.opening.game else tournament.game
    return tags


def _time_control(limits: Allowance) -> str:
    if limits.move_time:
        return f"1/{limits.move_time:g}"
    return str(limits.time_control or "-")


def _comment(move: PlayedMove, is_detailed: bool) -> str:
    if move.info is None:
        return "book"
    score = move.info.score_text
    report = f"{score}/{move.info.depth or 0} " if score else ""
    parts = [f"{report}{move.seconds:.3f}s"]
    if is_detailed:
        # These are the words of fastchess.
        counts = {"n": move.info.nodes, "nps": move.info.nps}
        parts += [f"{word}={count}" for word, count in counts.items() if count is not None]
        parts += [] if move.time_left is None else [f"tl={move.time_left:.3f}s"]
    return ", ".join(parts)
