"""Puzzles from the person's own games, in the terminal."""

import threading
from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.widgets import Button

from uci_engine.catalogue.compiling import prepare
from uci_engine.catalogue.registry import game_names, load_game
from uci_engine.coach.coaching import counted
from uci_engine.formats.notation import notation_of
from uci_engine.study.deck import Card
from uci_engine.study.practice import Practice
from uci_engine.tui.dialogs import Choose, Notice
from uci_engine.tui.quiz import Quiz, moment
from uci_engine.tui.shell import Shell

_STOCK = 5
"""Puzzles to find before the first is set, so that there are themes to choose from."""


async def practise(app: Shell) -> None:
    practice, theme = app.profile.practice, ""
    await _look(app, theme, _STOCK)
    if (themes := practice.themes())[1:]:
        labels = ["Any theme", *(f"{name} ({count})" for name, count in themes)]
        if (index := await app.push_screen_wait(Choose("Practise what?", labels))) is None:
            return
        theme = themes[index - 1][0] if index else ""
    while due := practice.due(theme):
        if not await app.push_screen_wait(PuzzleDialog(practice, due[0])):
            return
        await _look(app, theme, 1)
    app.push_screen(Notice("Puzzles", _nothing_due(practice, theme)))


async def _look(app: Shell, theme: str, stock: int) -> None:
    practice = app.profile.practice

    def look(stop: threading.Event) -> None:
        while not stop.is_set() and (entry := practice.next_to_search(theme, stock)):
            if entry.game.partition(":")[0] in game_names():
                prepare(load_game(entry.game, files=False), stop)
            if not stop.is_set():
                practice.search(entry).result()

    await app.wait_for("Looking for chances that you missed", partial(_progress, practice), look)


def _progress(practice: Practice) -> str:
    return f"{counted(len(practice.due()), 'puzzle')} so far"


def _nothing_due(practice: Practice, theme: str) -> str:
    if theme and practice.due():
        return f"Nothing more is due under “{theme}”."
    if not (cards := practice.cards()):
        return "No puzzles yet. They come from the chances that you miss in your own games."
    later = [card.due for card in cards if card.due is not None]
    returns = f" The next one comes back on {moment(min(later))}." if later else ""
    return f"You are up to date.{returns}"


class PuzzleDialog(Quiz):
    """Answers whether another is wanted."""

    def __init__(self, practice: Practice, card: Card) -> None:
        start = practice.position(card.id)
        super().__init__(card.puzzle.goal, start, start.mover)
        self._practice, self._card, self._start = practice, card, start
        self._played: list[str] = []

    def more_buttons(self) -> ComposeResult:
        yield from super().more_buttons()
        yield Button("Next puzzle", "primary", id="next", compact=True)

    def on_mount(self) -> None:
        start, card = self._start, self._card
        past = "You have met this one before." if card.memory else f"You played {card.played}."
        self.ask(f"{start.rules.heading}, {start.rules.players[start.mover]} to move. {past}")
        self.show(start, None)
        self.query_one("#next").display = False

    def attempt(self, move: str | None) -> None:
        start, played = self._start, self._played
        answer = self._practice.answer(self._card.id, len(played), move)
        if not answer.right:
            self.say("That is not it. Try again.")
            return
        played += answer.moves
        self.show(start.play(*played[:-1]), played[-1], is_asked=not answer.solved)
        line = " ".join(notation_of(start.rules.spec, files=False).spell(start, played))
        if not answer.solved:
            self.say(f"{'Right: ' if move else ''}{line}. Now find the next move.")
            return
        card = self._practice.card(self._card.id)
        themes = f" ({', '.join(card.themes)})" if card.themes else ""
        returns = f" It comes back on {moment(card.due)}." if card.due else ""
        self.say(f"{'Solved' if move else 'The answer'}: {line}{themes}.{returns}")
        self.query_one("#next").display = True
        self.query_one("#next").focus()

    @on(Button.Pressed, "#next")
    def _go_on(self) -> None:
        self.finish(True)
