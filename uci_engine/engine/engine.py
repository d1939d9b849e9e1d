"""The engine: a game, a position, options, and whatever decides the move."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sized
from dataclasses import replace
from functools import partial
from numbers import Integral, Real
from os import PathLike
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from eval.knowledge import Knowledge
from eval.many import Evaluator
from eval.scales import ReportedScore, SearchScore
from movegen.errors import InputError, MoveError, wrong_type
from movegen.many import given_position, listed, naming
from movegen.perft import divide
from movegen.position import AnyMove, AnyPosition, Position
from search.alphabeta import AlphaBeta
from search.alphabeta.thread import SearchThread
from search.fallible import Fallible
from search.limits import Control, Limits
from search.report import Info, Searcher, Settings
from search.solver import Solution, Solver
from search.verdicts import info_at_end
from uci_engine.catalogue.manifest import WithOptions, resolve
from uci_engine.catalogue.registry import (
    DEFAULT_GAME,
    AnyGame,
    Game,
    game_of,
    load_game,
    options_with,
    uci_variants,
)
from uci_engine.engine import batches
from uci_engine.engine.arguments import (
    check_limits,
    control_of,
    limits_in,
    listed_moves,
    require_function,
    require_number,
)
from uci_engine.engine.oracles import KnownWin, Oracle, Plan, Proof, Query, Ranking
from uci_engine.engine.ranked import ranked_line, search_ranked
from uci_engine.engine.strength import chosen_level, contempt
from uci_engine.options import Option, OptionError, Value, find_option

LONGEST_GAME = 30000
"""Plies."""

_MATE_DEPTH_SLACK = 20
"""A search for a mate gives up this many plies past its length, which allows for reductions."""
_BATCH_OPTIONS = {
    *("Game", "UCI_Variant", "UCI_Chess960", "Use NNUE", "EvalFile", "UCI_ShowWDL", "Hash"),
    *("Threads", "Ponder", "Move Overhead", "Seed", "UCI_Elo", "UCI_AnalyseMode", "UCI_Opponent"),
    "Contempt",
}
"""Those that the compiled loop of `search_many` obeys, or that could not change its answers."""


def check_game_length(moves: Sized) -> None:
    if len(moves) > LONGEST_GAME:
        raise MoveError(f"a game has at most {LONGEST_GAME} plies, not {len(moves)}")


class Engine:
    """Plays one game at a time. Only `stop` may be called from another thread.

    Input that cannot be obeyed raises an `InputError` and changes nothing. Trouble that play can
    go on from, such as a damaged book, is told to `on_notice`. Compiled code is loaded when first
    needed, and compiled first if the cache lacks it.
    """

    def __init__(
        self,
        game: AnyGame = DEFAULT_GAME,
        on_notice: Callable[[str], None] | None = None,
    ) -> None:
        require_function("on_notice is a function of a text", on_notice)
        self._notice = on_notice or (lambda text: None)
        plain = game_of(game)
        spec = game if isinstance(game, str) else plain.rules.spec
        self._options: dict[str, Any] = {"Game": spec}
        self._position: Position | None = None
        self._last_set: tuple[str | None, list[str], Position] | None = None
        self._evaluator: Evaluator | None = None
        self._batch_threads: list[SearchThread] = []
        self._take_up(plain)
        self._searcher = self._searcher_for(self._options)
        self._solver = Solver(self._options["Hash"])
        self._fallible = Fallible()
        self._control = Control()
        self._own_seed = random.getrandbits(31)

    def __reduce__(self) -> tuple[Any, ...]:
        """The game, the options and the position travel; what searches have learned does not."""
        return _unpickled, (self._plain_game, self._changed_options(), self._position)

    def __repr__(self) -> str:
        return f"<Engine {self._game.rules.spec}>"

    @property
    def game(self) -> Game:
        return self._game

    @property
    def position(self) -> Position:
        if self._position is None:
            self._position = self._game.position()
        return self._position

    @position.setter
    def position(self, position: AnyPosition) -> None:
        self._position = Position.of(self._game.rules, position)

    def set_position(
        self,
        text: "AnyPosition | None" = None,
        moves: Iterable[AnyMove] = (),
        *,
        exact: bool = False,
    ) -> None:
        """Go to a position (the start if None) and play some moves from it. With `exact` they must
        be written as the protocol writes them."""
        moves = listed_moves(moves)
        check_game_length(moves)
        # Clients resend the whole game before every move. A board could change meanwhile.
        last, read = self._last_set, Position.parse_move if exact else Position.read_move
        is_text = text is None or isinstance(text, str)
        if last and is_text and last[0] == text and last[1] == moves[: len(last[1])]:
            position, rest = last[2], moves[len(last[1]) :]
        else:
            position, rest = Position.of(self._game.rules, text), moves
        for move in rest:
            position = position.after(read(position, cast(Any, move)))
            is_text &= isinstance(move, str)
        self._position = position
        self._last_set = cast(Any, (text, moves, position)) if is_text else None

    @property
    def options(self) -> tuple[Option, ...]:
        return options_with(self._plain_game.manifest)

    def option(self, name: str) -> Value:
        value: Value = self._options[self._find_option(name).name]
        return value

    def set_option(self, name: str, value: Value = "") -> None:
        option = self._find_option(name)
        if not isinstance(value, str | Real | np.bool_ | PathLike):
            raise wrong_type(
                "an option's value is a text, a number, a truth value or a path", value
            )
        options = {**self._options, option.name: option.read(value)}
        is_changed = options != self._options
        match option.name:
            case "Hash" | "Search" | "MCTS Leaves" if is_changed:
                self._searcher = self._searcher_for(options)
                self._solver = Solver(options["Hash"])
            case "Game":
                self._take_up(load_game(options["Game"]))
                self._forget()
            case "UCI_Variant":
                # A client that sends every default has not asked to leave the game that is set.
                if is_changed:
                    self.set_option("Game", uci_variants()[options["UCI_Variant"]])
            case "Level" | "UCI_LimitStrength" | "UCI_Elo" | "Skill Level" if is_changed:
                self._searcher.clear()  # A weak level must not remember what a strong one saw.
            case "Clear Hash":
                self._forget()
            case _:
                self._set_games_option(option.name, options)
        self._options[option.name] = options[option.name]

    def new_game(self) -> None:
        """Go back to the start, and forget what earlier searches learned."""
        self._position = None
        self._own_seed = random.getrandbits(31)
        self._forget()

    def search(
        self,
        limits: Limits,
        on_info: Callable[[Info[ReportedScore]], None] | None = None,
        control: Control | None = None,
    ) -> Info[ReportedScore]:
        """Think until a limit is reached, and return the best line. Its `lines` has them all.

        `on_info` hears of each line as it is found, from another thread; the best line's last
        report is the one returned. Pass a `control` to ponder, or to stop a search that may not
        have begun.
        """
        check_limits(limits)
        require_function("on_info is a function of an Info", on_info)
        control = self._control = control_of(control)
        position, level = self.position, chosen_level(self._options)
        limits = limits_in(position, limits)
        settings = Settings(
            threads=level.threads(self._options["Threads"]),
            multipv=self._options["MultiPV"],
            overhead=self._options["Move Overhead"] / 1000,
            seed=self._options["Seed"] or self._own_seed,
        )
        knowledge = self._game.knowledge
        knowledge = knowledge.casual() if level.is_casual(position, settings.seed) else knowledge
        is_analysis = not limits.is_bounded or self._options["UCI_AnalyseMode"]
        if not (is_analysis or limits.mate or settings.multipv > 1):
            shunned = knowledge.from_reported(position, contempt(self._options))
            settings = replace(settings, contempt=shunned)
        limits = level.restrict(limits, position, settings.seed)
        if limits.mate is not None and limits.depth is None:
            limits = replace(limits, depth=2 * limits.mate + _MATE_DEPTH_SLACK)

        def complete(info: Info[SearchScore]) -> Info[ReportedScore]:
            return self._completed(knowledge, position, info)

        others: list[Info[SearchScore]] = []

        def listener(info: Info[SearchScore]) -> None:
            others[:] = [*others, info] if info.multipv > 1 else []
            if on_info:
                on_info(complete(info))

        query = Query(
            position=position,
            knowledge=knowledge,
            limits=limits,
            settings=settings,
            control=control,
            level=level,
            is_analysis=is_analysis,
            searcher=self._searcher,
            solver=self._solver if self._options["Search"] == "AlphaBeta" else None,
        )
        match self._consult(query) if position.codes else info_at_end(position):
            case Info() as best:
                listener(best)
            case Ranking() as ranking:
                best = search_ranked(self._searcher, query, ranking, listener)
            case other:
                knowledge = other or knowledge
                best = self._fallible.search(
                    level, self._searcher, knowledge, position, limits, settings, control, listener
                )
        first = complete(best)
        return replace(first, others=tuple(map(complete, others))) if others else first

    def search_many(
        self,
        positions: Iterable[AnyPosition],
        limits: Limits,
        *,
        threads: int | None = None,
        on_progress: batches.Progress | None = None,
    ) -> list[Info[ReportedScore]]:
        """What `search` gives for each position when it has searched nothing before, on all cores
        unless `threads` says otherwise. After `stop`, only the first few are returned.

        Each search has a table only as large as its limit needs, so an answer can differ a little
        from that of a single search with all of `Hash`.

        `on_progress(done, total)` is called in this thread. An error's `index` says which position
        it is about, and no search has then begun.
        """
        check_limits(limits)
        if not (limits.is_bounded or limits.mate):
            raise InputError("search_many needs a limit, such as Limits(nodes=1000)")
        given, crew = listed(positions), self._crew(threads, on_progress)
        knowledge, megabytes = self._game.knowledge, self._options["Hash"]
        is_plain = self._changed_options().keys() <= _BATCH_OPTIONS
        if is_plain and limits == Limits(depth=limits.depth, nodes=limits.nodes):
            complete = partial(self._completed, knowledge)
            kept, is_analysis = self._batch_threads, self._options["UCI_AnalyseMode"]
            shunned = ReportedScore(0) if is_analysis else contempt(self._options)
            return batches.search_compiled(
                knowledge, given, limits, megabytes, shunned, crew, kept, complete
            )
        asked = []
        for index, each in enumerate(given):
            with naming(index):
                position = given_position(self._game.rules, each)
                asked.append((position, limits_in(position, limits)))
        if self._options["Search"] == "AlphaBeta":
            megabytes = math.ceil(batches.table_bytes(limits, megabytes) / 2**20)
        return batches.search_singly(asked, partial(self._new_player, megabytes), crew)

    def stop(self) -> None:
        """End the search, the batch, `solve` or `perft` that is running in another thread."""
        self._control.stop()

    def solve(self, seconds: float | None = None, control: Control | None = None) -> Solution:
        """The position's exact value, or "unknown" if time or memory runs out first."""
        require_number("seconds", seconds)
        self._control = control_of(control)
        return self._solver.solve(self.position, seconds=seconds, stop=self._control.stopped)

    def perft(self, depth: int, control: Control | None = None) -> Iterator[tuple[str, int]]:
        """Each legal move, with the number of `depth`-ply sequences that it begins."""
        if not isinstance(depth, Integral):
            raise wrong_type("the depth is a whole number", depth)
        self._control = control_of(control)
        return divide(self.position, depth, self._options["Threads"], self._control.stopped)

    def evaluate(self) -> SearchScore:
        """The static evaluation, for the player to move, on the search's own scale."""
        return self._kept_evaluator().score(self.position)

    def evaluate_many(
        self,
        positions: Iterable[AnyPosition],
        *,
        threads: int | None = None,
        on_progress: batches.Progress | None = None,
    ) -> NDArray[np.int32]:
        """What `evaluate` gives for each position. In other ways it is like `search_many`."""
        given, crew = listed(positions), self._crew(threads, on_progress)
        return cast(NDArray[np.int32], batches.evaluate_all(self._kept_evaluator(), given, crew))

    def _kept_evaluator(self) -> Evaluator:
        if not (self._evaluator and self._evaluator.knowledge is self._game.knowledge):
            self._evaluator = Evaluator(self._game.knowledge)
        return self._evaluator

    def _crew(self, threads: int | None, on_progress: batches.Progress | None) -> batches.Crew:
        self._control = Control()
        return batches.Crew(threads, self._control, on_progress)

    def _new_player(self, megabytes: int) -> batches.Player:
        """A twin with one thread, which shares all but what searches learn."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _options=self._options | {"Threads": 1, "Hash": megabytes})
        twin._searcher = self._searcher_for(twin._options)
        twin._solver = Solver(self._options["Hash"])

        def play(position: Position, limits: Limits, control: Control) -> Info[ReportedScore]:
            twin._forget()
            twin._position = position
            return twin.search(limits, control=control)

        return play

    def _completed(
        self, knowledge: Knowledge, position: Position, info: Info[SearchScore]
    ) -> Info[ReportedScore]:
        wdl = knowledge.chances(position, info.score) if self._options["UCI_ShowWDL"] else info.wdl
        score = knowledge.reported(position, info.score)
        return replace(cast("Info[ReportedScore]", info), score=score, wdl=wdl)

    def _find_option(self, name: str) -> Option:
        if not isinstance(name, str):
            raise wrong_type("an option's name is a text", name)
        return find_option(name, self.options)

    def _changed_options(self) -> dict[str, Value]:
        values = ((option, self._options[option.name]) for option in self.options)
        return {option.name: value for option, value in values if value != option.default}

    def _consult(self, query: Query) -> Info | Ranking | Knowledge | None:
        """The first line that an oracle gives, unless an earlier one has ranked its move low."""
        oracles = list(self._oracles.values())
        if query.solver:
            oracles += Proof(query.solver), KnownWin(), Plan()
        ranking: Ranking | None = None
        knowledge: Knowledge | None = None
        for oracle in oracles:
            match oracle.consult(query):
                case Ranking() as answer:
                    ranking = ranking or answer
                case Knowledge() as offered:
                    knowledge = knowledge or offered
                case Info() as line if ranking is None:
                    return line
                case Info() as line if ranking and line.move in ranking.leading(1):
                    return ranked_line(line, ranking)
        return ranking or knowledge

    def _forget(self) -> None:
        self._searcher.clear()
        self._solver.clear()
        self._fallible = Fallible()

    def _take_up(self, plain: Game) -> None:
        manifest = plain.manifest
        options = {option.name: option.default for option in options_with(manifest)} | self._options
        options["UCI_Variant"] = manifest.uci_variant or DEFAULT_GAME
        game = self._configured(plain, options)
        self._oracles = {part: self._oracle(part, options) for part in manifest.oracles}
        self._plain_game, self._game, self._options = plain, game, options
        self._position = self._last_set = None

    def _set_games_option(self, name: str, options: dict[str, Any]) -> None:
        manifest, game = self._plain_game.manifest, self._game
        if any(part.reads(name) for part in manifest.configurers):
            game = self._configured(self._plain_game, options)
        self._oracles |= {p: self._oracle(p, options) for p in manifest.oracles if p.reads(name)}
        if game is not self._game:
            self._game, self._last_set = game, None
            if self._position:
                self._position = replace(self._position, rules=game.rules)
            self._forget()

    def _configured(self, plain: Game, options: dict[str, Any]) -> Game:
        game = plain
        for configure in plain.manifest.configurers:
            if any(options[option.name] != option.default for option in configure.options):
                game = resolve(configure.part)(game, options, self._notice)
        return game

    def _oracle(self, maker: WithOptions, options: dict[str, Any]) -> Oracle:
        oracle: Oracle = resolve(maker.part)(options, self._notice)
        return oracle

    @staticmethod
    def _searcher_for(options: dict[str, Any]) -> Searcher:
        try:
            if options["Search"] == "MCTS":
                from search.mcts import MonteCarlo

                searcher = MonteCarlo(options["Hash"])
                searcher.leaves = options["MCTS Leaves"]
                return searcher
            return AlphaBeta(options["Hash"])
        except MemoryError:
            raise OptionError(
                f"there is not enough memory for a Hash of {options['Hash']} MB; it is unchanged"
            ) from None


def _unpickled(game: Game, options: dict[str, Value], position: Position | None) -> Engine:
    engine = Engine(game)
    for name, value in options.items():
        if name not in ("Game", "UCI_Variant"):
            engine.set_option(name, value)
    if position:
        engine.position = replace(position, rules=engine.game.rules)
    return engine
