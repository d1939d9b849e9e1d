"""A UCI engine that answers 1. e4 with 1... e5, or misbehaves as its argument says."""

import sys

behaviour = sys.argv[1]
for line in sys.stdin:
    word = line.partition(" ")[0].strip()
    if word == "uci":
        print("id name [bold]Script[/x]\nuciok")
    elif word == "isready":
        print("readyok")
    elif word == "go" and behaviour == "dies":
        sys.exit(3)
    elif word == "go":
        print("info string [/red] \x1b[2J")
        print("info depth 7 score mate -3 nps 2500000 pv e7e5 g1f3 [/]")
        if behaviour != "waits":
            print("bestmove", "e7e5" if behaviour == "plays" else "[/]")
    elif word == "stop":
        print("bestmove e7e5")
    elif word == "quit":
        break
    sys.stdout.flush()
