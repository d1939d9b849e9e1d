"""Games in progress and the library that keeps them. The interfaces are views of this; it draws
nothing. Internal: its names may change.

    club = Club(default_folder(), Workshop())
    view = club.table(club.new_game("nim", (HUMAN, Seat("level", "Rook")))).join(redraw)
    view.send(Play("4:3"))
    view.snapshot().scene
"""

from uci_engine.table.club import Club, default_folder
from uci_engine.table.commands import (
    Analyse,
    Command,
    Comment,
    Decline,
    GoTo,
    Hint,
    NextMistake,
    OfferDraw,
    Pause,
    Play,
    PlayBest,
    Promote,
    Prune,
    Redo,
    Rematch,
    Reseat,
    Resign,
    Restore,
    Review,
    ShowGrades,
    ShowValues,
    Step,
    TakeBack,
    Try,
)
from uci_engine.table.compiling import is_ready, prepare
from uci_engine.table.contest import Contest
from uci_engine.table.files import Imported
from uci_engine.table.library import Library
from uci_engine.table.listing import Entry, Page
from uci_engine.table.seats import ADAPTIVE, HUMAN, Seat, Seats
from uci_engine.table.settings import Settings
from uci_engine.table.snapshot import (
    Advice,
    Board,
    Clocks,
    ContestSnapshot,
    Ending,
    Finished,
    Line,
    Mark,
    Move,
    Offer,
    Outlook,
    Progress,
    Snapshot,
    Standing,
    TournamentEntry,
    Value,
)
from uci_engine.table.table import Table
from uci_engine.table.view import View
from uci_engine.table.workshop import Workshop

__all__ = [
    "ADAPTIVE",
    "HUMAN",
    "Advice",
    "Analyse",
    "Board",
    "Clocks",
    "Club",
    "Command",
    "Comment",
    "Contest",
    "ContestSnapshot",
    "Decline",
    "Ending",
    "Entry",
    "Finished",
    "GoTo",
    "Hint",
    "Imported",
    "Library",
    "Line",
    "Mark",
    "Move",
    "NextMistake",
    "Offer",
    "OfferDraw",
    "Outlook",
    "Page",
    "Pause",
    "Play",
    "PlayBest",
    "Progress",
    "Promote",
    "Prune",
    "Redo",
    "Rematch",
    "Reseat",
    "Resign",
    "Restore",
    "Review",
    "Seat",
    "Seats",
    "Settings",
    "ShowGrades",
    "ShowValues",
    "Snapshot",
    "Standing",
    "Step",
    "Table",
    "TakeBack",
    "TournamentEntry",
    "Try",
    "Value",
    "View",
    "Workshop",
    "default_folder",
    "is_ready",
    "prepare",
]
