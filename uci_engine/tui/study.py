"""Looking back at a game: stepping through it, its variations, the review and the analysis."""

from contextlib import suppress
from itertools import takewhile

from textual import on

from movegen.errors import InputError
from uci_engine.study.departures import compare_played
from uci_engine.study.repertoire import Line
from uci_engine.table.commands import (
    Analyse,
    Comment,
    GoTo,
    NextMistake,
    Promote,
    Prune,
    Restore,
    Review,
    ShowValues,
    Step,
)
from uci_engine.table.snapshot import Move
from uci_engine.table.table import Table
from uci_engine.tui.commentary import earlier_moves
from uci_engine.tui.dialogs import Ask, Choose, Confirm, Notice
from uci_engine.tui.files import save_as
from uci_engine.tui.game_view import GameView
from uci_engine.tui.move_list import MoveChosen, number_of
from uci_engine.tui.repertoire import add_line

_ANALYSIS_LINES = 3


class StudyView(GameView):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._sought: tuple[int, NextMistake] | None = None
        """A mistake that was asked for, and from which node, before the review had found one."""
        self._is_over = bool(self.shown.outcome)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        shown = self.shown
        match action:
            case "review" | "next_mistake" | "previous_mistake":
                return "review" in shown.can
            case "save_review":
                return bool(shown.review and shown.review.summary)
            case "next_variation" | "previous_variation":
                return self._fork() is not None
            case "add_to_repertoire":
                return shown.cursor != 0
            case "compare_with_repertoire":
                return shown.source != "played" or bool(shown.outcome)
            case "restore":
                return bool(shown.deleted)
            case "promote" | "prune":
                return action in shown.can and self.variation() is not None
        return True

    def variation(self) -> Move | None:
        """The first move of the innermost variation that the board is in."""
        shown, main = self.shown, {0, *self.shown.main_line}
        for move in earlier_moves(shown):
            is_first = move.parent in main or shown.moves[move.parent].children[0] != move.id
            if is_first and move.id not in main:
                return move
        return None

    # Stepping

    def action_browse(self, plies: int) -> None:
        self.send(Step(plies))

    @on(MoveChosen)
    def _move_chosen(self, event: MoveChosen) -> None:
        self.send(GoTo(event.node))

    def action_next_variation(self, step: int = 1) -> None:
        if fork := self._fork():
            choices = self.shown.moves[fork.parent].children
            self.send(GoTo(choices[(choices.index(fork.id) + step) % len(choices)]))

    def action_previous_variation(self) -> None:
        self.action_next_variation(-1)

    def leave_variation(self) -> None:
        """For the place in the main line at which it began."""
        main = set(self.shown.main_line)
        if self.variation():
            self.send(GoTo(next((it.id for it in earlier_moves(self.shown) if it.id in main), 0)))

    def _fork(self) -> Move | None:
        """The nearest move that has alternatives: the last, the next, or else an earlier one."""
        moves = self.shown.moves
        here, *earlier = [*earlier_moves(self.shown), moves[0]]
        candidates = [here, *(moves[node] for node in here.children[:1]), *earlier]
        return next((it for it in candidates if it.id and moves[it.parent].children[1:]), None)

    # Changing the tree

    def action_promote(self) -> None:
        self.send(Promote(self.shown.cursor))

    def action_prune(self) -> None:
        if first := self.variation():
            question = f"Delete {number_of(first)} {first.text} and all that follows it?"
            self.confirm(Confirm("Delete this variation", question, "Delete"), Prune(first.id))

    def action_restore(self) -> None:
        deleted = self.shown.deleted

        def restore(index: int | None) -> None:
            if index is not None:
                node, comment = deleted[index].node, deleted[index].comment
                self.send(Comment(node, comment) if comment else Restore(node))

        self.app.push_screen(Choose("Bring back", [each.title for each in deleted]), restore)

    def action_comment(self) -> None:
        move = self.shown.moves[self.shown.cursor]
        question = f"On {number_of(move)} {move.text}:" if move.id else "Before the first move:"

        def keep(text: str | None) -> None:
            if text is not None and text != written:
                self.send(Comment(move.id, text, move.comment))

        written = "".join(letter if letter.isprintable() else " " for letter in move.comment)
        self.app.push_screen(Ask("Save a comment", question, written, str), keep)

    # The repertoire

    def action_add_to_repertoire(self) -> None:
        moves = tuple(move.move for move in earlier_moves(self.shown))[::-1]
        self.run_worker(add_line(self.app, self.table.game, Line(self.table.start, moves)))

    def action_compare_with_repertoire(self) -> None:
        with self.app.complaining():
            text = self._departures() or "No repertoire of yours is for this game and side."
            self.app.push_screen(Notice("The repertoire", text))

    def _departures(self) -> str:
        profile = self.app.profile
        found = compare_played(profile.repertoires, self.table.id, profile.settings.name)
        return "\n".join(each.text for each in found)

    # The coach

    def action_review(self) -> None:
        self._sought = None
        self.send(Review(self.shown.review is None))
        self.ask_for_grades()

    def action_next_mistake(self, backwards: bool = False) -> None:
        if not self.shown.review:
            self.action_review()
        self._sought = self.shown.cursor, NextMistake(backwards)
        self._seek()

    def action_previous_mistake(self) -> None:
        self.action_next_mistake(backwards=True)

    def tick(self) -> None:
        super().tick()
        self._seek()
        was_over, self._is_over = self._is_over, bool(self.shown.outcome)
        with suppress(InputError):
            if self._is_over and not was_over and (text := self._departures()):
                self.app.tell(text)

    def _seek(self) -> None:
        shown, review = self.shown, self.shown.review
        if not self._sought or not review or self._sought[0] != shown.cursor:
            self._sought = None
            return
        # The review goes from the start, but the latest moves may have been graded before it.
        graded = takewhile(lambda move: move.mark, (shown.moves[n] for n in shown.main_line))
        errors = [move.id for move in graded if move.review and move.review.is_error]
        command, behind = self._sought[1], {move.id for move in earlier_moves(shown)}
        is_at_end = not shown.moves[shown.cursor].children
        is_found = any(is_at_end or node not in behind for node in errors) and not command.backwards
        if is_found or review.done == review.total:
            self._sought = None
            self.send(command)

    def action_save_review(self) -> None:
        self.save(reviewed=True)

    def save(self, *, reviewed: bool) -> None:
        def export() -> tuple[str, str]:
            return self.app.profile.export(self.table.id, reviewed=reviewed)

        with self.app.complaining():
            self.run_worker(save_as(self.app, export()[0], lambda: export()[1]))

    def action_analyse(self) -> None:
        self.is_analysing = not self.is_analysing
        self.send(Analyse(_ANALYSIS_LINES * self.is_analysing))

    def action_values(self) -> None:
        self.shows_values = not self.shows_values
        self.send(ShowValues(self.shows_values))
