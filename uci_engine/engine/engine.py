"""The engine: a game, a position, options, and whatever decides the move."""

import random
from collections.abc import Callable, Iterable, Iterator, Sized
from dataclasses import replace
from os import PathLike
from typing import Any, cast

from eval.knowledge import Knowledge
from eval.scales import ReportedScore, SearchScore
from movegen.errors import InputError, MoveError
from movegen.perft import divide
from movegen.position import Position
from search.alphabeta import AlphaBeta
from search.fallible import Fallible
from search.limits import Control, Limits
from search.report import Info, Searcher, Settings
from search.solver import Solution, Solver
from search.verdicts import info_at_end
from uci_engine.catalogue.manifest import WithOptions, resolve
from uci_engine.catalogue.registry import DEFAULT_GAME, Game, load_game, options_with, uci_variants
from uci_engine.engine.oracles import KnownWin, Oracle, Plan, Proof, Query, Ranking
from uci_engine.engine.ranked import ranked_line, search_ranked
from uci_engine.engine.strength import chosen_level, contempt
from uci_engine.options import Option, OptionError, Value, find_option

LONGEST_GAME = 30000
"""Plies."""

_MATE_DEPTH_SLACK = 20
"""A search for a mate gives up this many plies past its length, which allows for reductions."""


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
        game: str | PathLike[str] | Game = DEFAULT_GAME,
        on_notice: Callable[[str], None] | None = None,
    ) -> None:
        self._notice = on_notice or (lambda text: None)
        plain = game if isinstance(game, Game) else load_game(game)
        spec = game if isinstance(game, str) else plain.rules.spec
        self._options: dict[str, Any] = {"Game": spec}
        self._position: Position | None = None
        self._last_set: tuple[str | None, list[str], Position] | None = None
        self._take_up(plain)
        self._searcher = self._searcher_for(self._options)
        self._solver = Solver(self._options["Hash"])
        self._fallible = Fallible()
        self._control = Control()
        self._own_seed = random.getrandbits(31)

    @property
    def game(self) -> Game:
        return self._game

    @property
    def position(self) -> Position:
        if self._position is None:
            self._position = self._game.position()
        return self._position

    @position.setter
    def position(self, position: Position) -> None:
        if position.rules.spec != self._game.rules.spec:
            raise InputError(f"the game is {self._game.rules.spec}, not {position.rules.spec}")
        if position.rules.state is not self._game.rules.state:
            raise InputError(f"the position is of another version of {position.rules.name}")
        self._position = position

    def set_position(self, text: str | None = None, moves: Iterable[str] = ()) -> None:
        """Go to a position (a FEN, in chess; the start if None) and play some moves from it."""
        moves = list(moves)
        check_game_length(moves)
        # Clients resend the whole game before every move.
        last = self._last_set
        if last and last[0] == text and last[1] == moves[: len(last[1])]:
            position = last[2].play(*moves[len(last[1]) :])
        else:
            position = self._game.position(text).play(*moves)
        self._position, self._last_set = position, (text, moves, position)

    @property
    def options(self) -> tuple[Option, ...]:
        return options_with(self._plain_game.manifest)

    def option(self, name: str) -> Value:
        value: Value = self._options[find_option(name, self.options).name]
        return value

    def set_option(self, name: str, value: Value = "") -> None:
        option = find_option(name, self.options)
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
        """Think until a limit is reached, and return the best line.

        `on_info` hears of each line as it is found, from another thread; the best line's last
        report is the one returned. Pass a `control` to ponder, or to stop a search that may not
        have begun.
        """
        control = self._control = control or Control()
        position, level = self.position, chosen_level(self._options)
        for text in limits.moves:
            position.parse_move(text)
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
            if self._options["UCI_ShowWDL"]:
                info = replace(info, wdl=knowledge.chances(position, info.score))
            score = knowledge.reported(position, info.score)
            return replace(cast("Info[ReportedScore]", info), score=score)

        def listener(info: Info[SearchScore]) -> None:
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
        return complete(best)

    def stop(self) -> None:
        """End the search, `solve` or `perft` that is running in another thread."""
        self._control.stop()

    def solve(self, seconds: float | None = None, control: Control | None = None) -> Solution:
        """The position's exact value, or "unknown" if time or memory runs out first."""
        self._control = control or Control()
        return self._solver.solve(self.position, seconds=seconds, stop=self._control.stopped)

    def perft(self, depth: int, control: Control | None = None) -> Iterator[tuple[str, int]]:
        """Each legal move, with the number of `depth`-ply sequences that it begins."""
        self._control = control or Control()
        return divide(self.position, depth, self._options["Threads"], self._control.stopped)

    def evaluate(self) -> SearchScore:
        """The static evaluation, for the player to move, on the search's own scale."""
        return self._game.knowledge.score(self.position)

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
