"""Repertoires in the terminal. All of the functions here run in workers."""

import threading
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import chain, takewhile
from pathlib import Path

from uci_engine.catalogue.compiling import prepare
from uci_engine.catalogue.registry import Game
from uci_engine.coach.coaching import counted
from uci_engine.library import Filter
from uci_engine.study.chapters import file_name, format_repertoire, read_chapters
from uci_engine.study.drill import Drill
from uci_engine.study.gaps import by_urgency, find_gaps
from uci_engine.study.repertoire import Line, Repertoire
from uci_engine.study.repertoires import Title
from uci_engine.study.reports import check_report, season_report, summary
from uci_engine.study.season import compare_games, own_games
from uci_engine.study.soundness import Check
from uci_engine.table.annotations import words_in
from uci_engine.tui.dialogs import Ask, Choose, Notice
from uci_engine.tui.files import existing_file, save_as
from uci_engine.tui.quiz import Quiz, moment, printable
from uci_engine.tui.shell import Shell

_MOST_ROWS = 50


async def add_line(app: Shell, game: Game, line: Line) -> None:
    repertoires, rules = app.profile.repertoires, game.rules
    titles = [title for title in repertoires.titles() if title.game == rules.spec]
    sides = rules.players[: 1 if rules.is_solitaire else 2]
    labels = [*(title.name for title in titles), *(f"A new one, as {role}" for role in sides)]
    if (index := await app.push_screen_wait(Choose("Add to which repertoire?", labels))) is None:
        return
    with app.complaining():
        if index < len(titles):
            id = titles[index].id
        else:
            id = repertoires.add("", Repertoire.empty(rules.spec, index - len(titles)))
        with repertoires.editing(id) as repertoire:
            added = repertoire.add_line(line)
        app.tell(f"Added {counted(len(added), 'move')} to “{repertoires.title(id).name}”.")


async def browse(app: Shell) -> None:
    titles = app.profile.repertoires.titles()
    advice = "" if titles else "You have none yet. Import one, or add a line from the Study menu."
    labels = [*(title.name for title in titles), "Import a file"]
    if (index := await app.push_screen_wait(Choose("Repertoires", labels, "", advice))) is None:
        return
    if index == len(titles):
        await _import(app, None)
        return
    title, open_drill = titles[index], partial(Drill, app.profile.repertoires, titles[index].id)
    drill = await app.wait_for("Opening the repertoire", str, lambda _: open_drill())
    due, new, *_ = drill.standing()
    uses: dict[str, Callable[[Shell, Title], Awaitable[None]]] = {
        f"Drill it ({len(due)} due, {len(new)} new)": _drill,
        "Check it": _check,
        "See where your games left it": _compare,
        "Import more lines": _import,
        "Save it as a file": _save,
    }
    choice = Choose(title.name, list(uses), question=summary(drill.repertoire))
    if (index := await app.push_screen_wait(choice)) is not None:
        await list(uses.values())[index](app, title)


async def _drill(app: Shell, title: Title) -> None:
    await app.push_screen_wait(DrillDialog(title.name, Drill(app.profile.repertoires, title.id)))


async def _check(app: Shell, title: Title) -> None:
    check, left = Check(app.profile.repertoires, title.id), 0

    def report(stop: threading.Event) -> str:
        nonlocal left
        prepare(check.repertoire.game, stop)
        while (left := len(check.unchecked())) and not stop.is_set():
            check.advance(app.profile.workers).result()
        found = find_gaps(check.repertoire, app.profile.library, Filter())
        gaps = chain.from_iterable(takewhile(lambda _: not stop.is_set(), found))
        return check_report(
            check.repertoire, check.verdicts(), sorted(gaps, key=by_urgency), _MOST_ROWS
        )

    def progress() -> str:
        return f"{counted(left, 'move')} to go" * bool(left)

    _notice(app, title.name, await app.wait_for("Checking", progress, report))


async def _compare(app: Shell, title: Title) -> None:
    profile, question = app.profile, "From which date, such as 2026-09-01? Leave it empty for all."
    if (since := await app.push_screen_wait(Ask("Compare your games", question, "", str))) is None:
        return

    def report(stop: threading.Event) -> str:
        repertoire = profile.repertoires.open(title.id)
        wanted = Filter(game=title.game, since=since.strip() or None)
        records = own_games(profile.library, wanted, profile.settings.name, title.side)
        season = compare_games(repertoire, takewhile(lambda _: not stop.is_set(), records))
        return season_report(repertoire, season, _MOST_ROWS, is_own=True)

    _notice(app, title.name, await app.wait_for("Looking through your games", str, report))


async def _import(app: Shell, into: Title | None) -> None:
    question = f"A PGN with variations, in {Path.cwd()} or with its folder:"
    if not (path := await app.push_screen_wait(Ask("Import a file", question, "", existing_file))):
        return
    repertoires, side = app.profile.repertoires, None
    read = partial(read_chapters, path, into.game if into else None, only=bool(into))
    chapters = await app.wait_for("Reading", str, lambda _: read())
    if not into and not (rules := chapters.rules).is_solitaire:
        side = await app.push_screen_wait(Choose("Which is your side?", rules.players))
        if side is None:
            return
    keep = partial(repertoires.keep, chapters, into.id if into else None, side=side)
    id, added = await app.wait_for("Importing", str, lambda _: keep())
    news = f"Added {counted(added, 'move')} to “{repertoires.title(id).name}”."
    if chapters.faults:
        _notice(app, "Notes on the file", "\n".join((news, "", *chapters.faults[:_MOST_ROWS])))
    else:
        app.tell(news)


async def _save(app: Shell, title: Title) -> None:
    repertoire = app.profile.repertoires.open(title.id)
    export = partial(format_repertoire, repertoire, title.name)
    await save_as(app, file_name(repertoire, title.name), export)


def _notice(app: Shell, heading: str, text: str) -> None:
    app.push_screen(Notice(heading, "\n".join(printable(it).plain for it in text.split("\n"))))


class DrillDialog(Quiz):
    def __init__(self, name: str, drill: Drill) -> None:
        super().__init__(name, drill.repertoire.position(Line()), drill.repertoire.side)
        self._drill, self._repertoire, self._node = drill, drill.repertoire, 0

    def on_mount(self) -> None:
        self._ask_next(Line())

    def attempt(self, move: str | None) -> None:
        right, branch, _ = self._drill.answer(self._node, move)
        line, words = self._repertoire.line(self._node), words_in(branch.remarks)
        (label,) = self._repertoire.labels(line, [branch.move])
        if right:
            self.say(f"{label} is right. {words}")
            self._ask_next(line.then(branch.move))
        elif move:
            self.say("That is not your move here. Try again.")
        else:
            self.say(f"Your move is {label}. Play it. {words}")
            self.board.star(self.board.pointer.scene.gestures.get(branch.move))

    def _ask_next(self, line: Line) -> None:
        """With nothing to ask, the board stays at this line."""
        repertoire, standing = self._repertoire, self._drill.standing()
        if standing.next is not None:
            self._node, line = standing.next, repertoire.line(standing.next)
            counts = f"{len(standing.due)} due, {len(standing.new)} new"
            self.ask(f"What do you play here? {counts}. {repertoire.text(line)}")
        elif standing.returns:
            self.ask(
                f"You are up to date. The first move comes back on {moment(standing.returns)}."
            )
        else:
            self.ask("There is no move of yours to ask for.")
        last = line.moves[-1] if line.moves else None
        self.show(repertoire.position(line.before), last, is_asked=standing.next is not None)
