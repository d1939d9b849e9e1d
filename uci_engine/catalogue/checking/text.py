"""What is required of a game's text and its scene, with good input and with mangled."""

import random

from movegen.errors import GameError, InputError, MoveError, PositionError, quoted
from movegen.position import Position
from movegen.rules import Rules
from uci_engine.catalogue.checking.mangling import MESSAGE_LENGTHS, ODD_TEXT, is_fit_to_show, mangle
from uci_engine.catalogue.checking.trial import (
    Breach,
    Trial,
    candidates,
    require,
    require_alike,
    requirement,
)
from uci_engine.catalogue.registry import load_game


@requirement("A position read from its text is the one that play reached")
def positions_read_back(trial: Trial) -> None:
    for position in trial.each(trial.sample(60)):
        text = str(position)
        require(text.isascii() and text.isprintable(), "its text is not one line of ASCII")
        require("moves" not in text, "its text contains the word moves")
        require_alike(trial, position, trial.game.position(text), "once it is written and read")


@requirement("Moves are distinct words that read back")
def moves_read_back(trial: Trial) -> None:
    for position in trial.each(trial.sample(20)):
        codes, texts = position.codes, position.moves
        for text in texts:
            require(text.split() == [text], f"{text!r} is not one word")
            is_read = text == text.lower() or type(trial.rules).parse_move is not Rules.parse_move
            require(is_read, f"{text!r} is not one word in lower case")
            require(texts.count(text) == 1, f"two moves are written {text}")
        for code, text in list(zip(codes, texts, strict=True))[:: len(codes) // 4 + 1]:
            for typed in (text, text.upper()):
                require(position.parse_move(typed) == code, f"{typed} reads as another move")
        try:
            position.play("z99z")
        except MoveError as error:
            require("z99z" in str(error), f"the refusal of z99z does not name it: {error}")
        else:
            raise Breach("z99z is taken for a legal move")


@requirement("The scene offers every move")
def scene_offers_every_move(trial: Trial) -> None:
    for position in trial.each(trial.sample(10)):
        scene = position.rules.scene(position.state)
        names = {cell.name for cell in scene.cells}
        places = [
            (cell.x + column, cell.y + row)
            for cell in scene.cells
            for column in range(cell.width)
            for row in range(cell.height)
        ]
        require(len(names) == len(scene.cells), "two cells have one name")
        require(len(set(places)) == len(places), "two cells overlap")
        differing = " ".join(sorted(set(scene.gestures) ^ set(position.moves)))
        require(not differing, f"the gestures and the legal moves differ in {differing}")

        ways = {(each.origin, each.target, each.label) for each in scene.gestures.values()}
        require(len(ways) == len(position.moves), "two moves are made in the same way")
        mentioned: set[str | None] = {*scene.alerts, *scene.winning, *scene.goals}
        mentioned.update(end for link in scene.links for end in link)
        sides = {(cell.name, side) for cell in scene.cells for side in cell.sides}
        for border in scene.borders:
            require((border.cell, border.side) in sides, f"{border} is not a side of any cell")
        for gesture in scene.gestures.values():
            mentioned |= {gesture.origin, gesture.target, *gesture.route, *gesture.blast}
        for cell in scene.cells:
            mentioned |= {cell.joined, cell.stands_for}
        missing = sorted(map(str, mentioned - {None} - names))
        require(not missing, f"it names cells that it lacks: {' '.join(missing)}")
        require(scene.as_text().isascii(), "a piece's letter or a label is not ASCII")


@requirement("A mangled position raises PositionError, or can be played on")
def mangled_positions(trial: Trial) -> None:
    chance, texts = random.Random(trial.rules.spec), list(map(str, trial.sample(20)))
    tries = 150 if trial.rules.spec == trial.rules.name else 30
    mangled = {mangle(chance.choice(texts), texts, chance) for _ in range(tries)} - set(texts)
    refused = 0
    for text in [*sorted(mangled), *ODD_TEXT]:
        trial.at(quoted(text))
        try:
            position = trial.game.position(text)
        except PositionError as error:
            _require_fit(error)
            refused += 1
        else:
            _play_on(trial, position, chance)
    require(refused, "parse refuses nothing")


@requirement("A mangled move raises MoveError, or is a legal one", at_extremes=False)
def mangled_moves(trial: Trial) -> None:
    chance, positions = random.Random(trial.rules.spec), trial.sample(20)
    texts = [move for position in positions for move in position.moves]
    for position in trial.each(chance.choices(positions, k=150) if texts else ()):
        text = mangle(chance.choice(position.moves or texts), texts, chance)
        try:
            require(position.parse_move(text) in position.codes, f"{quoted(text)} is accepted")
        except MoveError as error:
            _require_fit(error)


@requirement("Mangled parameters raise GameError, or give a game", at_extremes=False)
def mangled_parameters(trial: Trial) -> None:
    chance, rules = random.Random(trial.rules.spec), trial.rules

    def settings() -> str:
        chosen = (parameter for parameter in rules.parameters if chance.random() < 0.7)
        return ",".join(f"{p.name}={chance.choice([*(p.accepts or [p.default])])}" for p in chosen)

    lists = [settings() or "size=3" for _ in range(8)]
    for text in [*lists, *(mangle(chance.choice(lists), lists, chance) for _ in range(60))]:
        trial.at(f"the start of {quoted(f'{rules.name}:{text}')}")
        try:
            game = load_game(f"{rules.name}:{text}", files=False)
        except GameError as error:
            require(not error.__cause__, str(error))
            _require_fit(error)
        else:
            is_kept = load_game(game.rules.spec).rules.settings == game.rules.settings
            require(is_kept, f"{game.rules.spec} names other settings")
            _play_on(Trial(game), game.position(), chance)


def _play_on(trial: Trial, start: Position, chance: random.Random) -> None:
    for position in trial.each(trial.random_game(start, chance, plies=6)):
        is_kept = trial.game.position(str(position)).state.key == position.state.key
        require(is_kept, "its key changes once it is written and read")
        if position.codes:
            trial.knowledge.score(position)
            tried = set(candidates(trial.knowledge, position))
            require(set() < tried <= set(position.codes), "the search's moves are not legal ones")
    is_offered = sorted(start.rules.scene(start.state).gestures) == sorted(start.moves)
    require(is_offered, f"the scene of {start} does not offer its moves")


def _require_fit(error: InputError) -> None:
    message = str(error)
    require(
        is_fit_to_show(error),
        f"the message is {quoted(message)}, of length {len(message)}, but must be one printable "
        f"line of {MESSAGE_LENGTHS[0]} to {MESSAGE_LENGTHS[-1]} characters; say what is wrong, "
        "and pass the user's text through quoted",
    )
