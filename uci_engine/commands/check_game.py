"""Put a game to the contract's tests, with bounds checks on, and name the first that it fails."""

import argparse

from uci_engine.catalogue.checking.process import check_game
from uci_engine.catalogue.registry import load_game


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="zermelo check-game", description=__doc__)
    parser.add_argument("game", metavar="GAME", help="a name, or a file such as mine.py:size=5")
    parser.add_argument(
        "--patience",
        type=_seconds,
        default=60.0,
        metavar="SECONDS",
        help="how long one position may take before a loop is called endless (%(default)g)",
    )
    arguments = parser.parse_args(argv)
    spec = load_game(arguments.game).rules.spec
    finding = check_game(spec, _tell_kept, arguments.patience)
    if finding is None:
        print(f"{spec} keeps the contract.")
        return 0
    print(f"BROKEN  {finding.requirement}")
    details = {"Game": finding.game, "Position": finding.position, "Fault": finding.breach}
    for label, text in details.items():
        if text:
            print(f"        {label}: {text}")
    return 1


def _tell_kept(requirement: str) -> None:
    print(f"ok      {requirement}", flush=True)


def _seconds(text: str) -> float:
    if not 0 < (seconds := float(text)) <= 86400:
        raise argparse.ArgumentTypeError("it must be more than 0, and at most 86400")
    return seconds
