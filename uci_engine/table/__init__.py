"""A game in progress: commands in, snapshots out. The interfaces are views of this.

profile = Profile(default_folder(), Workers())
view = profile.table(profile.new_game("nim", (HUMAN, Seat("level", "Rook")))).join(redraw)
view.send(Play("4:3"))
view.snapshot().scene
"""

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
from uci_engine.table.snapshot import (
    Advice,
    Clocks,
    Line,
    Mark,
    Move,
    Outlook,
    Progress,
    Snapshot,
    Value,
)
from uci_engine.table.table import Table
from uci_engine.table.view import View

__all__ = [
    "Advice",
    "Analyse",
    "Clocks",
    "Command",
    "Comment",
    "Decline",
    "GoTo",
    "Hint",
    "Line",
    "Mark",
    "Move",
    "NextMistake",
    "OfferDraw",
    "Outlook",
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
    "ShowGrades",
    "ShowValues",
    "Snapshot",
    "Step",
    "Table",
    "TakeBack",
    "Try",
    "Value",
    "View",
]
