"""Adding to a game's record: the lines that the coach and the engine quote, marks and tags."""

from uci_engine.table.annotations import JUDGEMENTS, glyphs_of
from uci_engine.table.commands import Annotate, PlayLine, Retag
from uci_engine.table.snapshot import Quoted
from uci_engine.tui.dialogs import Ask, Choose
from uci_engine.tui.move_list import number_of
from uci_engine.tui.study import StudyView

_USUAL_TAGS = ("White", "Black", "WhiteElo", "BlackElo", "Event", "Site", "Date", "Round")


class AnnotatingView(StudyView):
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "play_line":
            return action in self.shown.can and bool(self._quoted_lines())
        if action == "mark":
            return self.shown.cursor != 0
        return super().check_action(action, parameters)

    def action_play_line(self) -> None:
        lines = self._quoted_lines()

        def play(index: int | None) -> None:
            if index is not None:
                _, node, line = lines[index]
                self.send(PlayLine(node, line.moves, plies=1))

        labels = [f"{title} {' '.join(line.numbered)}" for title, _, line in lines]
        self.app.push_screen(Choose("Play out a line", labels), play)

    def _quoted_lines(self) -> list[tuple[str, int, Quoted]]:
        """Each with its title, and the node after which it begins."""
        move = self.shown.moves[self.shown.cursor]
        lines = [
            ("Better:", move.parent, move.better),
            ("What follows:", move.id, move.refutation),
            *((it.label, move.id, Quoted(it.moves, it.numbered)) for it in self.shown.analysis),
        ]
        return [(title, node, line) for title, node, line in lines if line and line.moves]

    def action_mark(self) -> None:
        move = self.shown.moves[self.shown.cursor]
        others = [nag for nag in move.nags if nag and nag not in JUDGEMENTS]

        def mark(index: int | None) -> None:
            if index is not None:
                self.send(Annotate(move.id, (*others, *list(JUDGEMENTS)[index : index + 1])))

        labels = [f"{glyphs_of([nag])[0]:2} {meaning}" for nag, meaning in JUDGEMENTS.items()]
        title = f"Mark {number_of(move)} {move.text}"
        self.app.push_screen(Choose(title, [*labels, "No mark"]), mark)

    def action_retag(self) -> None:
        self.run_worker(self._retag())

    async def _retag(self) -> None:
        tags = dict.fromkeys(_USUAL_TAGS, "") | dict(self.shown.tags)
        labels = [f"{name}: {value}" for name, value in tags.items()]
        if (index := await self.app.push_screen_wait(Choose("Edit a tag", labels))) is None:
            return
        name = list(tags)[index]

        def store(value: str) -> bool:
            """A refusal is shown in the dialog, which keeps what was typed."""
            self.seat.send(Retag({name: value}))
            return True

        await self.app.push_screen_wait(Ask("Save a tag", f"{name}:", tags[name], store))
