"""The options by which a command is told which of the library's games are meant."""

import argparse

from uci_engine.catalogue.registry import load_game
from uci_engine.library.filters import SIDES, Filter, read_ids, read_moves, read_ratings, read_tag


def add_filters(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("filters", "A game must fit all that are given.").add_argument
    add("--game", help="such as reversi; chess by default, wherever a position is meant")
    add("--position", metavar="P", help="reached on the main line; --position=P if P begins with -")
    add("--moves", nargs="*", default=[], metavar="M", help="from there or the start: e2e4 or e4")
    add("--material", metavar="TEXT", help="such as 'rook and pawn against rook', or 'KRP v KR'")
    add("--player", metavar="NAME", help="or a part of it that only one player has")
    add("--side", choices=SIDES, help="the player's")
    add("--opponent", metavar="NAME")
    add("--since", metavar="DATE", help="2024, 2024-03 or 2024-03-31")
    add("--until", metavar="DATE", help="inclusive")
    add("--result", metavar="R", help="1-0, 1/2-1/2, 0-1 or *; or the player's win, draw or loss")
    add("--rating", metavar="LOW-HIGH", help="the mean of the two players'; 2200- has no top")
    add("--collection", metavar="NAME", help="such as mine; all of them by default")
    add("--tag", action="append", default=[], metavar="NAME=TEXT", help="the tag holds the text")
    add("--words", default="", metavar="TEXT", help="each is in some tag")
    add("--ids", nargs="+", metavar="N", help="the numbers that a search shows")


def filter_of(arguments: argparse.Namespace) -> Filter:
    """Raises `InputError`."""
    return Filter(
        game=arguments.game and load_game(arguments.game).rules.spec,
        position=arguments.position,
        moves=read_moves(" ".join(arguments.moves)),
        material=arguments.material,
        player=arguments.player,
        side=SIDES.get(arguments.side),
        opponent=arguments.opponent,
        since=arguments.since,
        until=arguments.until,
        result=arguments.result,
        rating=None if arguments.rating is None else read_ratings(arguments.rating),
        collection=arguments.collection,
        tags=dict(map(read_tag, arguments.tag)),
        words=arguments.words,
        ids=arguments.ids and read_ids(" ".join(arguments.ids)),
    )
