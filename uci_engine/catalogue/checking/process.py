"""Checking a game in a process of its own, since compiled code may crash or never return."""

import multiprocessing
import os
import re
import tempfile
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from pathlib import Path

from movegen.errors import GameError
from movegen.jit import target
from search.alphabeta.deepening import advance
from search.alphabeta.hunting import take_turn
from search.alphabeta.root import search_root
from search.solver import solver
from search.solver.solver import SHARED_KERNELS
from uci_engine.catalogue.checking import REQUIREMENTS
from uci_engine.catalogue.checking.trial import Breach, Trial, with_extremes
from uci_engine.catalogue.encodings import encoding_of
from uci_engine.catalogue.registry import load_game

_COMPILING = "It compiles"


@dataclass(frozen=True)
class Finding:
    """How far the checks have got, and what went wrong there if anything has."""

    requirement: str
    game: str
    position: str = ""
    breach: str = ""


def check_game(spec: str, on_kept: Callable[[str], None], patience: float) -> Finding | None:
    """The first breach of the contract, if there is one. `patience` is the seconds that any one
    position may take."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "errors")
        log.touch()
        worker = context.Process(target=_work, args=(spec, sender, log), daemon=True)
        worker.start()
        sender.close()
        latest = Finding(_COMPILING, spec)
        try:
            while not latest.breach:
                try:
                    if not receiver.poll(None if latest.requirement == _COMPILING else patience):
                        breach = f"there is no answer after {patience:g} s; a loop may be endless"
                        return replace(latest, breach=breach)
                    message = receiver.recv()
                except (EOFError, OSError):
                    worker.join()
                    return replace(latest, breach=_cause_of_death(log, worker.exitcode))
                if message is None:
                    return None
                if isinstance(message, Finding):
                    latest = message
                else:
                    on_kept(message)
            return latest
        finally:
            worker.kill()
            worker.join()


def _cause_of_death(log: Path, status: int | None) -> str:
    if stray := re.search(rb"index out of bounds in [\w.]*?(\w+):", log.read_bytes()):
        return f"an index is out of bounds in {stray[1].decode()}"
    return f"the process crashed, with status {status}; look for a write through a wrong address"


def _work(spec: str, sender: Connection, log: Path) -> None:
    """Sends a `Finding` before each step, each requirement that is kept, and `None` at the end."""
    os.dup2(os.open(log, os.O_WRONLY), 2)
    latest = Finding(_COMPILING, spec)

    def note(**changes: str) -> None:
        nonlocal latest
        sender.send(latest := replace(latest, **changes))

    try:
        _compile_with_bounds_checks(spec)
        sender.send(_COMPILING)
        games = map(load_game, with_extremes(spec))
        trials = [Trial(game, lambda place: note(position=place)) for game in games]
        for requirement in REQUIREMENTS:
            for trial in trials if requirement.at_extremes else trials[:1]:
                note(requirement=requirement.statement, game=trial.rules.spec, position="")
                requirement.check(trial)
            sender.send(requirement.statement)
        sender.send(None)
    except (Breach, GameError) as error:
        note(breach=str(error))
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        note(breach=f"{frame.filename}, line {frame.lineno}: {type(error).__name__}: {error}")


def _compile_with_bounds_checks(spec: str) -> None:
    # The searches are loaded as they are: they are not on trial, and are slow to compile.
    for kernel in (search_root, advance, take_turn, *SHARED_KERNELS):
        _ = kernel.address
    target.BOUNDS_CHECKS = True
    game = load_game(spec)
    rules = game.rules
    own = rules.legal_moves, rules.play, rules.outcome, *game.knowledge.kernels().values()
    encoding = encoding_of(game)
    for kernel in filter(None, (*own, *solver.kernels(rules), encoding.action, encoding.observe)):
        _ = kernel.address
