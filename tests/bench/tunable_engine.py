"""An engine whose score, and so whose game under a rule for resigning, is set by its options."""

import sys

SHUFFLE = ["g1f3", "g8f6", "f3g1", "f6g8"]
values = {"Pawn Value": 100.0, "Scale": 0.5, "Fragile": 0.0}

for line in sys.stdin:
    command, _, rest = line.strip().partition(" ")
    if command == "uci":
        print("option name Hash type spin default 16 min 1 max 64")
        print("option name Pawn Value type spin default 100 min 0 max 200")
        print("option name Fragile type spin default 0 min 0 max 1")
        print("option name Scale type string default 0.5\nuciok")
    elif command == "isready":
        print("readyok")
    elif command == "setoption":
        name, _, value = rest.removeprefix("name ").partition(" value ")
        values[name] = float(value)
    elif command == "position":
        ply = len(rest.partition(" moves ")[2].split())
    elif command == "go":
        if values["Fragile"]:
            sys.exit(3)
        # It lasts for longer the higher its pawn and the lower its scale.
        is_lost = ply // 2 >= (values["Pawn Value"] > 100) + (values["Scale"] < 0.5)
        print(f"info depth 1 score cp {-900 * is_lost}\nbestmove {SHUFFLE[ply % 4]}")
    elif command == "quit":
        break
    sys.stdout.flush()
