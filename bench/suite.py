"""Score Zermelo or any UCI engines on an EPD suite.

A position may give best moves (bm), moves to avoid (am), a mate to find (dm 3, or bm #3) and perft
counts (D1 20; D2 400), and points for lesser moves as in the Strategic Test Suite. The exit
status is 1 if a perft count is wrong or an engine fails.
"""

import argparse
import contextlib
import dataclasses
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from rich.text import Text

from bench.support.cli import (
    ENGINE_WORDS,
    INTERRUPTED_STATUS,
    OUR_ENGINE,
    at_least,
    new_parser,
    note_skipped,
    parse_engines,
    plain_console,
    run_command,
)
from bench.support.problems import CHESS960, Problem, perft_timeout, read_problems
from bench.support.scoring import Attempt, Finding, Score, comparison_table, theme_table
from movegen.errors import InputError
from search.report import Report
from uci_engine.client import Reply, Termination
from uci_engine.tournament import Adjudication, EngineClient, EngineFailure, EngineSpec
from uci_engine.tournament.local import LocalRunner
from uci_engine.tournament.storage import check_json_output, write_json

_RESULT_VERSION = 1
_DEFAULT_MOVE_TIME = 1.0


def main(argv: Sequence[str] | None = None) -> int:
    parser = new_parser("bench.suite", __doc__, ENGINE_WORDS)
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="an EPD file; may be zipped")
    add(
        "--engine",
        action="append",
        nargs="+",
        metavar="KEY=VALUE",
        help="repeat it to compare several; by default Zermelo, st=1",
    )
    add("--each", action="extend", nargs="+", default=[], metavar="KEY=VALUE", help="for them all")
    add("--first", type=at_least(1), metavar="N", help="only the first N positions")
    add("--perft-limit", type=at_least(1), metavar="N", help="leave out perft counts above N")
    add("--chess960", action="store_true", help="the positions are Chess960")
    add("--concurrency", type=at_least(1), default=1, metavar="N", help="engines at once (1)")
    add("--json", type=Path, metavar="FILE", help="write each position's result")
    add("--quiet", action="store_true", help="print only the failures and the score")
    arguments = parser.parse_args(argv)
    return run_command("bench.suite", lambda: _score(arguments))


def _score(arguments: argparse.Namespace) -> int:
    each = f"cmd={OUR_ENGINE}", *arguments.each
    specs = list(map(_with_a_limit, parse_engines(arguments.engine or [[]], each)))
    if arguments.json:
        check_json_output(arguments.json)
    listed, skipped = read_problems(arguments.file, CHESS960 if arguments.chess960 else "chess")
    listed = listed[: arguments.first]
    problems = _within_limit(listed, arguments.perft_limit)

    console = plain_console()
    note_skipped(console, skipped)
    scores = [Score(spec, []) for spec in specs]
    # The runner closes first, which interrupts the searches that the threads are waiting for.
    with (
        ThreadPoolExecutor(arguments.concurrency) as threads,
        contextlib.closing(LocalRunner()) as runner,
    ):
        for spec in specs:
            _check_engine(runner, spec, problems)
        with contextlib.suppress(KeyboardInterrupt):
            for score in scores:
                if len(scores) > 1:
                    console.print(f"{score.engine.name}:", style="bold", soft_wrap=True)
                for attempt in threads.map(partial(_attempt, runner, score.engine), problems):
                    score.attempts.append(attempt)
                    if not (arguments.quiet and attempt.solved):
                        console.print(_describe(attempt), soft_wrap=True)

    if themes := theme_table(scores):
        console.print(themes)
    if len(scores) > 1:
        console.print(comparison_table(scores))
    results = [
        score.figures(len(listed)) | {"positions": list(map(dataclasses.asdict, score.attempts))}
        for score in scores
    ]
    for result in results:
        line = _summary(result, any(problem.needs_search for problem in problems), len(skipped))
        console.print(line, style="bold", soft_wrap=True)
    if arguments.json:
        causes = [{"line": each.line, "cause": each.cause} for each in skipped]
        header = {"version": _RESULT_VERSION, "skipped": causes}
        write_json(arguments.json, header | ({"engines": results} if results[1:] else results[0]))
    if any(len(score.attempts) < len(problems) for score in scores):
        return INTERRUPTED_STATUS
    return int(any(attempt.fault for score in scores for attempt in score.attempts))


def _with_a_limit(spec: EngineSpec) -> EngineSpec:
    if spec.limits.bounded:
        return spec
    limits = dataclasses.replace(spec.limits, move_time=_DEFAULT_MOVE_TIME)
    return dataclasses.replace(spec, limits=limits)


def _summary(result: dict[str, Any], is_searched: bool, skipped: int) -> str:
    line = f"{result['engine']} solved {result['solved']} of {result['total']}"
    if result["total"]:
        line += f" ({result['solved'] / result['total']:.1%})"
    if is_searched:
        line += f" at {result['limits']}"
    if result["most_points"]:
        share = result["points"] / result["most_points"]
        line += f"; {result['points']} of {result['most_points']} points ({share:.1%})"
    if result["seconds_to_solution"] is not None:
        line += f"; {result['seconds_to_solution']:.3f} s to a solution on average"
    if result["not_tried"]:
        line += f"; {result['not_tried']} not tried"
    return f"{line}; {skipped} skipped" if skipped else line


def _within_limit(problems: list[Problem], most_leaves: int | None) -> list[Problem]:
    if most_leaves is None:
        return problems
    kept = []
    for problem in problems:
        perft = {depth: count for depth, count in problem.perft.items() if count <= most_leaves}
        if perft or problem.needs_search:
            kept.append(dataclasses.replace(problem, perft=perft))
    if not kept:
        raise InputError(f"every perft count is above the limit of {most_leaves}")
    return kept


def _check_engine(runner: LocalRunner, spec: EngineSpec, problems: list[Problem]) -> None:
    runner.prepare([spec], "chess", {problem.game for problem in problems}, Adjudication())
    if any(problem.perft for problem in problems):
        with runner.lend(spec) as engine:
            try:
                engine.perft(None, 1, spec.limits.timeout)
            except EngineFailure as failure:
                message = f"{spec.name} does not support `go perft`: it {failure}"
                raise InputError(message) from None


def _attempt(runner: LocalRunner, spec: EngineSpec, problem: Problem) -> Attempt:
    with runner.lend(spec) as engine:
        began_at, found, points = time.perf_counter(), None, 0
        try:
            engine.new_game(problem.game)
            miscount = _miscount(engine, problem)
            fault = bool(miscount)
            if miscount or not problem.needs_search:
                solved, answer = not miscount, miscount or f"right to depth {max(problem.perft)}"
            else:
                reply, reports = _search(engine, problem)
                solved, answer = problem.judge(reply.move, reply.info)
                found = _finding(problem, reply, reports) if solved else None
                points = problem.points(reply.move)
        except EngineFailure as failure:
            engine.kill()
            solved, answer, fault = False, f"the engine {failure}", True
        seconds = round(time.perf_counter() - began_at, 3)
    return Attempt(
        id=problem.name,
        fen=problem.fen,
        task=problem.task,
        solved=solved,
        answer=answer,
        seconds=seconds,
        fault=fault,
        found=found,
        points=points if problem.credits else None,
        most_points=max(problem.credits.values(), default=None),
    )


def _miscount(engine: EngineClient, problem: Problem) -> str | None:
    """The shallowest perft count that the engine gets wrong."""
    for depth, expected in sorted(problem.perft.items()):
        counted = engine.perft(problem.fen, depth, perft_timeout(engine.spec, expected))
        if counted != expected:
            return f"{counted} at depth {depth}, not {expected}"
    return None


def _search(engine: EngineClient, problem: Problem) -> tuple[Reply, list[tuple[float, Report]]]:
    """With each report on the best line, and the seconds after which it came."""
    limits, reports = engine.spec.limits, list[tuple[float, Report]]()
    thinking = limits.time_control.seconds if limits.time_control else limits.move_time or 0
    began_at = time.perf_counter()
    engine.on_info = lambda report: reports.append((time.perf_counter() - began_at, report))
    engine.go(problem.fen)
    reply = engine.wait_for_move(thinking + limits.timeout)
    if reply is None:
        raise EngineFailure(Termination.HANG, f"made no move in {thinking + limits.timeout:g} s")
    return reply, reports


def _finding(problem: Problem, reply: Reply, reports: list[tuple[float, Report]]) -> Finding:
    seconds, first = reply.seconds, reply.info
    for after, report in reversed(reports):
        if report.move:
            if not problem.judge(report.move, report)[0]:
                break
            seconds, first = min(after, seconds), report
    return Finding(round(seconds, 4), first.nodes, first.depth)


def _describe(attempt: Attempt) -> Text:
    mark = ("ok    ", "green") if attempt.solved else ("FAILED", "red")
    if attempt.points and not attempt.solved:
        mark = "partly", "yellow"
    line = f" {attempt.id:<12} {attempt.task:<20} {attempt.answer}"
    if attempt.most_points:
        line += f", {attempt.points} of {attempt.most_points} points"
    if attempt.found:
        line += f", found in {attempt.found.seconds:.3f} s"
    return Text.assemble(mark, line)


if __name__ == "__main__":
    sys.exit(main())
