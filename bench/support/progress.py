"""A match's progress: a live panel on a terminal, and plain lines anywhere else."""

import time
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from typing import Self

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from uci_engine.client.uci import position_line
from uci_engine.tournament import GameEnded, Standings, Tournament, TournamentStarted, render
from uci_engine.tournament.events import Event
from uci_engine.tournament.records import GameRecord
from uci_engine.tournament.report import averages_table

_SECONDS_BETWEEN_TABLES = 20
_MOST_WARNINGS = 10
"""Of illegal variations, for each engine. The rest are only counted."""


def game_line(record: GameRecord, tournament: Tournament) -> Text:
    first, second = (tournament.names[player] for player in record.players)
    verdict = record.verdict
    text = f"Game {record.number}: {first} - {second} {verdict.result} ({verdict.reason})"
    return Text(text, "yellow" if verdict.termination.is_forfeit else "")


def illegal_pv_lines(record: GameRecord, tournament: Tournament) -> Iterator[tuple[int, Text]]:
    """Each side's first in a game: the engine, and what to send it to see that again."""
    for side, engine in enumerate(record.players):
        for ply, move in enumerate(record.moves):
            if move.side == side and move.illegal_pv:
                line = position_line(record.opening.start, [m.move for m in record.moves[:ply]])
                text = (
                    f"Warning: in game {record.number}, {tournament.names[engine]} gave a PV whose "
                    f"last move here is illegal: {move.illegal_pv}\n  {line}"
                )
                yield engine, Text(text, "yellow")
                break


class MatchProgress:
    """Shows a director's events, and on leaving its `with` block the final figures."""

    def __init__(self, tournament: Tournament, console: Console, quiet: bool) -> None:
        self.standings: Standings | None = None
        """None until the engines have started."""
        self._tournament = tournament
        self._console = console
        self._quiet = quiet
        self._games_before = 0
        self._warnings = Counter[int]()
        self._began_at = self._table_at = time.monotonic()
        self._live = Live(
            console=console, get_renderable=self._panel, refresh_per_second=2, transient=True
        )

    def __enter__(self) -> Self:
        if self._console.is_interactive and not self._quiet:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()
        if self.standings:
            if self.standings.games:
                self._console.print(averages_table(self._tournament, self.standings))
            self._print_table(self.standings)

    def on_event(self, event: Event) -> None:
        if isinstance(event, TournamentStarted):
            self.standings = event.standings
            self._games_before = event.standings.games
            self._began_at = self._table_at = time.monotonic()
            if self._games_before and not self._quiet:
                self._console.print(f"Resuming after {self._games_before} games.")
        elif isinstance(event, GameEnded):
            self.standings = event.standings
            if not self._quiet or event.record.verdict.termination.is_forfeit:
                self._console.print(game_line(event.record, self._tournament), soft_wrap=True)
            for engine, warning in illegal_pv_lines(event.record, self._tournament):
                self._warnings[engine] += 1
                if self._warnings[engine] <= _MOST_WARNINGS:
                    self._console.print(warning, soft_wrap=True)
            table_is_due = time.monotonic() > self._table_at + _SECONDS_BETWEEN_TABLES
            if table_is_due and not self._quiet and not self._live.is_started:
                self._print_table(event.standings)
                self._console.print()

    def _print_table(self, standings: Standings) -> None:
        self._table_at = time.monotonic()
        self._console.print(Group(Text(), render(self._tournament, standings)))

    def _panel(self) -> RenderableType:
        if self.standings is None:
            return Text("Starting the engines. Zermelo compiles itself on first use.", "dim")
        games, total = self.standings.games, self._tournament.total_games
        seconds = time.monotonic() - self._began_at
        status = f"{timedelta(seconds=round(seconds))} elapsed"
        panel = [Text(), render(self._tournament, self.standings)]
        if not self._tournament.sprt:
            panel.append(ProgressBar(total, games, width=50))
            status = f"  {games}/{total}, {status}"
            if played := games - self._games_before:
                status += f", {timedelta(seconds=round(seconds * (total - games) / played))} left"
        return Group(*panel, Text(status, "dim"))
