"""A process that compiles whatever it takes to ask if the named games can be played perfectly.

The lobby can then ask for itself with no wait.
"""

import sys

from uci_engine.catalogue.registry import load_game
from uci_engine.coach import plays_perfectly

if __name__ == "__main__":
    for name in sys.argv[1:]:
        plays_perfectly(load_game(name))
