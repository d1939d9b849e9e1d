"""The process behind one visit to the web page. Its argument is a guest's name, or `TRUSTED`."""

import os
import sys

from uci_engine.tui.command import run

GAME_VARIABLE = "ZERMELO_VISIT_GAME"
"""The game comes by the environment, because the server starts this through a shell."""
TRUSTED = "trusted"

if __name__ == "__main__":
    (visitor,) = sys.argv[1:]
    guest = None if visitor == TRUSTED else visitor
    sys.exit(run(os.environ.get(GAME_VARIABLE) or None, guest=guest))
