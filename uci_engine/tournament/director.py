"""The director: hands out games, counts their results, and decides when to stop."""

import contextlib
import queue
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait

from movegen.errors import InputError
from uci_engine.client.errors import Interrupted
from uci_engine.formats.record import Outcome
from uci_engine.tournament.events import Event, GameEnded, Listener, TournamentStarted
from uci_engine.tournament.local import LineLogger, LocalRunner, Runner
from uci_engine.tournament.records import GameRecord
from uci_engine.tournament.referee import Assignment
from uci_engine.tournament.settings import Format, Tournament
from uci_engine.tournament.standings import Standings
from uci_engine.tournament.storage import Archive, Outputs

# Seconds between looks at a cluster's size. On Windows, too, only a timed wait notices Ctrl-C.
_POLL_TIME = 0.5


class Director:
    """Runs one tournament. `stop` and `adjudicate` may be called from any thread.

    `listener` gets one event at a time, on the director's threads. With `watch_games=False` it
    gets no `GameStarted` or `MovePlayed`; nor does it on a cluster. `log` gets every line to or
    from an engine on this machine. `scheduler` is the address of a Dask scheduler.

    A ladder needs `pick_opponent`, which is asked before each pair for the index of the first
    engine's opponent, and answers None to end the tournament.
    """

    def __init__(
        self,
        tournament: Tournament,
        outputs: Outputs | None = None,
        *,
        concurrency: int | None = None,
        scheduler: str | None = None,
        listener: Listener | None = None,
        watch_games: bool = True,
        log: LineLogger | None = None,
        pick_opponent: Callable[[Standings], int | None] | None = None,
    ) -> None:
        if concurrency is not None and concurrency < 1:
            raise InputError("the concurrency must be at least 1")
        if (tournament.format == Format.LADDER) != bool(pick_opponent):
            raise InputError("a ladder, and only a ladder, takes `pick_opponent`")
        self.tournament = tournament
        self._archive = Archive(tournament, outputs or Outputs())
        self._listener = listener
        self._listener_lock = threading.Lock()
        self._pick_opponent = pick_opponent
        self._standings = Standings(len(tournament.engines))
        self._decided = False
        self._stopping = False
        self._finished: queue.SimpleQueue[Future[GameRecord] | None] = queue.SimpleQueue()
        self._runner: Runner
        if scheduler:
            from uci_engine.tournament.cluster import ClusterRunner

            self._runner = ClusterRunner(scheduler, concurrency)
        else:
            watcher = self._announce if listener and watch_games else None
            self._runner = LocalRunner(concurrency or 1, watcher, log)

    def run(self) -> Standings:
        """Play until every game is played, the SPRT decides or `stop` is called.

        Ctrl-C stops the tournament in good order, and is then raised again.
        """
        # The work is on another thread so that Ctrl-C cannot land between two writes.
        with ThreadPoolExecutor(1, "director") as thread:
            work = thread.submit(self._run)
            try:
                while not work.done():
                    wait([work], _POLL_TIME)
            except BaseException:
                self.stop()
                raise
        work.result()
        return self._standings

    def stop(self) -> None:
        """Abandon the games in progress. They are not counted, and a resume plays them again."""
        self._stopping = True
        self._runner.interrupt()
        self._finished.put(None)

    def adjudicate(self, number: int, result: Outcome) -> bool:
        """End a game in progress with `result`. False if no game of that number is running."""
        return self._runner.adjudicate(number, Outcome(result))

    def _run(self) -> None:
        tournament = self.tournament
        with contextlib.ExitStack() as cleanup, contextlib.suppress(Interrupted):
            cleanup.callback(self._archive.close)
            cleanup.callback(self._runner.close)
            self._archive.open()
            played = self._count_earlier_games()
            if not self._decided and len(played) < tournament.total_games:
                self._runner.prepare(
                    tournament.engines,
                    tournament.game,
                    {opening.game for opening in tournament.openings if opening.game},
                    tournament.adjudication,
                )
            self._archive.begin()
            self._archive.write_summary(self._standings)
            self._announce(TournamentStarted(self._standings.snapshot()))
            self._play(self._assignments(played))

    def _count_earlier_games(self) -> set[int]:
        played = set()
        for record in self._archive.earlier_games():
            if record.number in played:
                raise InputError(f"the journal is damaged: it has game {record.number} twice")
            played.add(record.number)
            self._standings.add(record)
        self._consult_sprt()
        return played

    def _assignments(self, played: set[int]) -> Iterator[Assignment]:
        tournament = self.tournament
        ladder_is_over = False
        last_played = max(played, default=0)
        for pair in range(1, tournament.total_games // 2 + 1):
            numbers = [number for number in (2 * pair - 1, 2 * pair) if number not in played]
            if not numbers:
                continue
            if partner := self._standings.partner_of(pair):
                one, other = sorted(partner.players)
            elif self._pick_opponent is None:
                one, other = tournament.encounter(pair)
            elif not ladder_is_over and (picked := self._pick_opponent(self._standings)):
                one, other = 0, picked
            elif 2 * pair < last_played:
                # Further on there may be half-played pairs to finish.
                ladder_is_over = True
                continue
            else:
                return
            for number in numbers:
                first, second = (one, other) if number % 2 else (other, one)
                yield Assignment(
                    number,
                    (first, second),
                    (tournament.engines[first], tournament.engines[second]),
                    tournament.game,
                    tournament.opening(pair),
                    tournament.adjudication,
                )

    def _play(self, assignments: Iterator[Assignment]) -> None:
        running = 0
        while not self._decided and not self._stopping:
            while running < self._runner.capacity() and (assignment := next(assignments, None)):
                self._runner.submit(assignment).add_done_callback(self._finished.put)
                running += 1
            if not running:
                return
            with contextlib.suppress(queue.Empty):
                if game := self._finished.get(timeout=_POLL_TIME):
                    running -= 1
                    self._count(game.result())
        # Games that ended just before a stop are still good. After an SPRT's verdict they are
        # not: the test is defined to end at the first crossing of a bound.
        while not self._decided and not self._finished.empty():
            if (game := self._finished.get()) and not game.exception():
                self._count(game.result())

    def _count(self, record: GameRecord) -> None:
        self._archive.add(record)
        self._standings.add(record)
        if not self._standings.partner_of(record.pair):
            self._consult_sprt()
        self._archive.write_summary(self._standings)
        if self._listener:
            self._announce(GameEnded(record, self._standings.snapshot()))

    def _consult_sprt(self) -> None:
        if sprt := self.tournament.sprt:
            self._decided = bool(sprt.verdict(self._standings.between(0, 1).pentanomial))

    def _announce(self, event: Event) -> None:
        if self._listener:
            with self._listener_lock:
                self._listener(event)
