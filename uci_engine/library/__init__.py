"""A person's games, and any number of other people's: importing, searching and exploring them."""

from uci_engine.library.books import write_book
from uci_engine.library.explorer import Continuation, Explored, explore
from uci_engine.library.filters import Filter
from uci_engine.library.folder import open_library
from uci_engine.library.importing import Imported, import_games
from uci_engine.library.library import Library
from uci_engine.library.listing import Entry, Page
from uci_engine.library.report import PlayedLine, PlayerReport, SideReport, player_report
from uci_engine.library.reviews import Season
from uci_engine.library.searching import Found, collections, export_games, game_ids, games, search

__all__ = [
    "Continuation",
    "Entry",
    "Explored",
    "Filter",
    "Found",
    "Imported",
    "Library",
    "Page",
    "PlayedLine",
    "PlayerReport",
    "Season",
    "SideReport",
    "collections",
    "explore",
    "export_games",
    "game_ids",
    "games",
    "import_games",
    "open_library",
    "player_report",
    "search",
    "write_book",
]
