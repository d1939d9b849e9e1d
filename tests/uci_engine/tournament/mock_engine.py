"""A UCI and UGI engine that starts in milliseconds, and misbehaves to order.

At chess it shuffles a knight, so that two of them draw in eight plies. Given `Moves`, it plays
whichever of those stands at the present ply. Its argument is the name that it gives itself.
"""

import os
import sys
import time

SHUFFLE = "g1f3 g8f6 f3g1 f6g8 " * 10
settings = {"Fault": "none", "Marker": "", "Score": "0", "Delay": "0", "Moves": SHUFFLE}
settings["Guess"] = settings["Bound"] = ""


def say(text):
    print(text, flush=True)


def greet(protocol):
    say(f"id name {sys.argv[1] if sys.argv[1:] else 'Mock'}")
    for name in settings:
        say(f"option name {name} type string default <empty>")
    say("option name Hash type spin default 16 min 1 max 64")
    say("option name Ponder type check default false")
    say(f"{protocol}ok")


def fault():
    """With a marker file, the fault happens only while that file is absent: once."""
    if marker := settings["Marker"]:
        if os.path.exists(marker):
            return "none"
        open(marker, "w").close()
    return settings["Fault"]


def search(ply):
    time.sleep(float(settings["Delay"]))
    match fault():
        case "crash":
            print("out of cheese", file=sys.stderr, flush=True)
            os._exit(3)
        case "orphan":
            import subprocess

            sleeper = [sys.executable, "-c", "import time; time.sleep(60)", *sys.argv[1:]]
            subprocess.Popen(sleeper)
            os._exit(4)
        case "hang":
            time.sleep(60)
        case "slow":
            time.sleep(0.6)
        case "flood":
            while True:
                say("info string " + "x" * 10_000)
        case "endless line":
            while True:
                sys.stdout.write("x" * 100_000)
        case "illegal":
            return say("bestmove e2e5")
        case "null":
            return say("bestmove 0000")
        case "garbage":
            sys.stdout.buffer.write(b'info depth x score cp\nbestmove \xff"}\x1b[2J\n')
            return sys.stdout.flush()
    move, reply = [*settings["Moves"].split(), "a1a1", "a1a1"][ply : ply + 2]
    if settings["Score"] != "none":
        say(f"info depth 3 score cp {settings['Score']} nodes 50 nps 5000 pv {move} {reply}")
    if settings["Bound"]:
        say(f"info depth 4 score cp -900 {settings['Bound']} nodes 70 pv {move}")
    return say(f"bestmove {move} ponder {settings['Guess'] or reply}")


def main():
    ply, waiting = 0, False
    for line in sys.stdin:
        command, *words = line.split()
        if command in ("uci", "ugi"):
            greet(command)
        elif command == "isready":
            say("readyok")
        elif command == "setoption":
            settings[words[1]] = " ".join(words[3:])
        elif command == "position":
            ply = len(line.partition(" moves ")[2].split())
        elif command == "go" and words[0] in ("ponder", "infinite"):
            waiting = True
        elif command == "go" or (waiting and command in ("stop", "ponderhit")):
            waiting = False
            search(ply)
        elif command == "quit":
            return


main()
