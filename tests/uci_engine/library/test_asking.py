"""The explorer, searches, reports and books, against a recount by python-chess."""

import doctest
import random
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from statistics import fmean

import chess.polyglot
import chess.variant
import pytest

from movegen.errors import InputError
from tests.playouts import game as game_named
from tests.uci_engine.library.archives import RESULTS, random_games, text_of
from tests.uci_engine.table.playing import join, play
from uci_engine import Engine, Limits
from uci_engine.formats.games import format_game
from uci_engine.formats.record import Outcome, Record, line_of
from uci_engine.library import (
    Filter,
    explore,
    export_games,
    game_ids,
    import_games,
    open_library,
    player_report,
    search,
    write_book,
)
from uci_engine.library.report import all_lines

GAMES = random_games(200)


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("filled")
    with open_library(folder) as library:
        for collection, games in (("mine", GAMES[:80]), ("club", GAMES[80:])):
            (folder / "games.pgn").write_text(text_of(games))
            import_games(library, folder / "games.pgn", collection=collection)
        yield library


@cache
def visits(game):
    """By position, the move at the first visit, and a board."""
    board, found = game.board(), {}
    for move in [*game.mainline_moves(), None]:
        found.setdefault(board.epd(), (move, board.copy(stack=False)))
        if move:
            board.push(move)
    return found


def recount(games, board):
    by_move, epd = defaultdict(list), board.epd()
    for game in games:
        if visit := visits(game).get(epd):
            by_move[visit[0]].append(game.headers)
    total, branches = sum(map(len, by_move.values())), {}
    by_move.pop(None, None)
    for move, tags in by_move.items():
        tag = "WhiteElo" if board.turn else "BlackElo"
        ratings = [int(each[tag]) for each in tags if tag in each]
        results = tuple(sum(each["Result"] == result for each in tags) for result in RESULTS[:3])
        latest = max(each["Date"] for each in tags).replace(".", "-")
        rating = round(fmean(ratings)) if ratings else None
        branches[move.uci()] = board.san(move), len(tags), results, rating, latest
    return total, branches


def counted(library, board, **wanted):
    explored = explore(library, Filter(position=board.fen(), **wanted))
    moves = {
        it.move: (it.text, it.games, it.results, it.rating, it.latest) for it in explored.moves
    }
    return explored.games, moves


def mean_rating(tags):
    return fmean([int(tags[tag]) for tag in ("WhiteElo", "BlackElo") if tag in tags] or [0])


def test_the_manuals_example_runs():
    manual = Path(__file__).parents[3] / "docs" / "library.md"
    outcome = doctest.testfile(str(manual), module_relative=False, encoding="utf-8")
    assert outcome.attempted and not outcome.failed


def test_the_explorer_agrees_with_a_recount(filled):
    for game in GAMES[::16]:
        for _, board in visits(game).values():
            assert counted(filled, board) == recount(GAMES, board)


def test_volumes_that_are_searched_apart_give_the_same_answer(filled, monkeypatch):
    wanted = [Filter(), Filter(moves=["f3"], player="Di")]
    whole = [explore(filled, each) for each in wanted]
    monkeypatch.setattr("uci_engine.library.positions._VOLUMES_AT_ONCE", 1)
    assert [explore(filled, each) for each in wanted] == whole


def test_a_position_is_found_early_and_late_and_counts_once(library, take):
    shuffle = "Nf3 Nf6 Ng1 Ng8 "
    lines = "e4 e5 d4", shuffle * 6 + "e4 e5 Nc3", "e3 e6 e4 e5 Nf3 Nf6 Ng1 Ng8 h3", "e4 e5"
    take("".join(f'[Event "E"]\n\n{line} 1-0\n\n' for line in lines))
    explored = explore(library, Filter(moves=["1.", "e4", "e7e5"]))
    assert (explored.games, explored.results) == (4, (4, 0, 0))
    assert [branch.text for branch in explored.moves] == ["Nc3", "d4", "Nf3"]


FILTERS = [
    ({"player": "ann lee"}, lambda tags: "Lée, Ann" in (tags["White"], tags["Black"])),
    ({"player": "bob", "side": 1}, lambda tags: tags["Black"] == "Bob Stone"),
    ({"player": "Di", "opponent": "ED"}, lambda t: {t["White"], t["Black"]} == {"Di", "Ed"}),
    ({"opponent": "Di", "side": 0}, lambda tags: tags["Black"] == "Di"),
    (
        {"player": "Di", "result": "loss"},
        lambda tags: tags.get({"1-0": "Black", "0-1": "White"}.get(tags["Result"], "")) == "Di",
    ),
    ({"result": "½-½"}, lambda tags: tags["Result"] == "1/2-1/2"),
    ({"since": "2021-03", "until": "2023"}, lambda tags: "2021.03" <= tags["Date"] < "2024"),
    ({"rating": (1800, 2100)}, lambda tags: 1800 <= mean_rating(tags) <= 2100),
    ({"collection": "Club"}, lambda tags: int(tags["Round"]) >= 80),
    ({"tags": {"event": "NIGHT"}}, lambda tags: tags["Event"] == "Club night"),
    ({"words": "open lee"}, lambda t: t["Event"] == "Open" and "Lée" in t["White"] + t["Black"]),
]


@pytest.mark.parametrize(("wanted", "fits"), FILTERS)
def test_filters(filled, wanted, fits):
    games = [game for game in GAMES if fits(game.headers)]
    assert game_ids(filled, Filter(**wanted)) == [int(it.headers["Round"]) + 1 for it in games]
    assert counted(filled, chess.Board(), **wanted) == recount(games, chess.Board()) and games


@pytest.mark.parametrize(
    ("wanted", "cause"),
    [
        ({"player": "Stone"}, "several players"),
        ({"since": "March"}, "a date is written"),
        ({"result": "win"}, "whose win"),
        ({"collection": "nothing"}, "has mine, club"),
        ({"moves": ["e5"]}, "illegal move"),
        ({"material": "a castle"}, "material is written"),
        ({"material": "KR v K", "game": "nim"}, "cannot be searched by material"),
    ],
)
def test_a_filter_that_means_nothing_is_refused(filled, wanted, cause):
    with pytest.raises(InputError, match=cause):
        search(filled, Filter(**wanted))


def test_a_search_by_material_finds_either_colour(filled, library, take):
    def material(board):
        pieces = board.piece_map().values()
        sides = ((it.symbol().upper() for it in pieces if it.color == c) for c in chess.COLORS)
        return " v ".join(sorted("".join(sorted(side)) for side in sides))

    met = [{material(board) for _, board in visits(game).values()} for game in GAMES]
    for text in random.Random(0).sample(sorted(set().union(*met)), 15):
        expected = [number for number, each in enumerate(met, 1) if text in each]
        assert game_ids(filled, Filter(material=text)) == expected
    take('[FEN "4k3/4p2r/8/8/8/8/7P/R3K3 b - - 0 1"]\n\n1... Rxh2 *')
    assert game_ids(library, Filter(material="Rook and pawn against rook")) == [1]


@pytest.mark.parametrize(
    ("sort", "key", "is_falling"),
    [
        ("date", lambda entry: entry.date, True),
        ("first", lambda entry: entry.players[0], False),
        ("second", lambda entry: entry.players[1], False),
        ("plies", lambda entry: entry.plies, True),
        ("event", lambda entry: entry.event, False),
        ("result", lambda entry: RESULTS.index(entry.result), False),
        ("rating", lambda entry: fmean([it for it in entry.ratings if it] or [0]), True),
    ],
)
def test_pages_follow_one_another_in_any_order(filled, sort, key, is_falling):
    pages = [search(filled, sort=sort, offset=offset, limit=70) for offset in (0, 70, 140)]
    entries = [entry for page in pages for entry in page.entries]
    assert len({entry.id for entry in entries}) == pages[0].total == 200
    assert list(map(key, entries)) == sorted(map(key, entries), reverse=is_falling)


def test_played_games_count_as_they_go_on_and_analysis_does_not(profile):
    view = join(profile, profile.new_game("chess", moves=["e2e4"]), grades=False)
    profile.new_game("chess", moves=["e2e4", "c7c5"], analysis=True)
    after = Filter(moves=["e4"])
    assert (explore(profile.library, after).games, explore(profile.library, after).moves) == (1, [])
    play(view, "e5")
    assert [branch.text for branch in explore(profile.library, after).moves] == ["e5"]
    assert game_ids(profile.library, after) == [1, 2]


@pytest.mark.parametrize("spec", ["reversi", "checkers", "mancala:pits=4"])
def test_other_games_get_the_same_tree(library, take, spec):
    start, chance, records = game_named(spec).position(), random.Random(1), []
    reached = defaultdict(dict)
    for number in range(25):
        position, moves = start, []
        while len(moves) < 30 and not position.result:
            moves.append(chance.choice(position.moves[:2]))
            reached[position].setdefault(number, moves[-1])
            position = position.play(moves[-1])
        records.append(Record(spec, None, line_of(moves), Outcome.DRAW, {"Round": str(number)}))
    assert take("".join(map(format_game, records))).added == 25
    for position, moves in list(reached.items())[::7]:
        found = {it.move: it.games for it in explore(library, position=position).moves}
        assert found == Counter(moves.values())


@pytest.mark.parametrize(
    "name", ["crazyhouse", "atomic", "antichess", "horde", "kingofthehill", "3check", "racingkings"]
)
def test_variants_are_imported_explored_and_exported(library, take, tmp_path, name):
    games = random_games(12, chess.variant.find_variant(name), 50)
    spec = name.replace("3", "three")
    assert take(text_of([*games[:6], *GAMES[:3], *games[6:]])).added == 15
    for _, board in list(visits(max(games, key=lambda it: len(visits(it)))).values())[::2]:
        assert counted(library, board, game=spec) == recount(games, board)
    assert export_games(library, tmp_path / "out.pgn", Filter(game=spec)) == 12
    with (tmp_path / "out.pgn").open() as file:
        for game in games:
            written = chess.pgn.read_game(file)
            assert (written.end().board(), written.errors) == (game.end().board(), [])
            assert written.headers["Variant"] == game.headers["Variant"]
    with pytest.raises(InputError, match="cannot hold"):
        write_book(library, tmp_path / "book.bin", Filter(game=spec))


def test_a_book_is_read_by_python_chess(filled, tmp_path):
    points = defaultdict(Counter)
    for game in GAMES:
        board, half_points = game.board(), {"1-0": 2, "0-1": 0}.get(game.headers["Result"], 1)
        for move in game.mainline_moves():
            key = chess.polyglot.zobrist_hash(board)
            points[key][move] += half_points if board.turn else 2 - half_points
            board.push(move)
    size = write_book(filled, tmp_path / "book.bin", plies=10**9)
    assert size == sum(map(len, points.values()))
    with chess.polyglot.open_reader(tmp_path / "book.bin") as book:
        for _, board in (visit for game in GAMES[::4] for visit in visits(game).values()):
            expected = points[chess.polyglot.zobrist_hash(board)]
            found = {entry.move: entry.weight for entry in book.find_all(board)}
            assert found == {move: max(1, weight) for move, weight in expected.items()}


def test_the_engine_plays_a_players_book(library, take, tmp_path):
    game = '[White "Ann"]\n[Round "{}"]\n\n1. {} e5 2. Nf3 Nc6 3. Bg2 d5 4. O-O 1-0\n\n'
    take(game.format(1, "g4") + game.format(2, "g4") + game.format(3, "g3"))
    assert write_book(library, tmp_path / "ann.bin", Filter(player="Ann"), least_games=2) == 4
    engine = Engine()
    engine.set_option("OwnBook", True)
    engine.set_option("BookFile", str(tmp_path / "ann.bin"))
    engine.set_position(None, ["g2g4", "e7e5", "g1f3", "b8c6", "f1g2", "d7d5"])
    assert engine.search(Limits(depth=1)).move == "e1g1"
    with pytest.raises(InputError, match="would be empty"):
        write_book(library, tmp_path / "ann.bin", Filter(player="Nobody"))
    assert (tmp_path / "ann.bin").stat().st_size == 4 * 16


def test_a_report_finds_the_weak_line_and_names_it(library, take):
    lines = [
        ("Ann", "Bob", "e4 e5 Nf3 Nc6 Bb5", "1-0", "", 12),
        ("Ann", "Bob", "Nf3 Nc6 e4 e5 Bc4", "1/2-1/2", "", 2),
        ("Ann", "Bob", "e4 a5 Na3 h5", "0-1", "Odd Defence: Two Wings", 8),
        ("Ann", "Bob", "e4 a5 d4", "1-0", "Odd Defence: Centre", 4),
        ("Bob", "Ann", "d4 d5", "*", "", 1),
    ]
    take(
        "".join(
            f'[White "{white}"]\n[Black "{black}"]\n[Round "{number}"]\n[Opening "{name}"]\n\n'
            f"{moves} {result}\n\n"
            for white, black, moves, result, name, count in lines
            for number in range(count)
        )
    )
    white, black = player_report(library, Filter(player="ann")).sides
    assert (white.score.games, white.score.wins, white.score.losses) == (26, 16, 8)
    assert (black.role, black.score.share, black.weakest) == ("Black", None, [])
    (weak,) = white.weakest
    assert (weak.texts, weak.is_own) == (("1. e4", "a5", "2. Na3"), True)
    assert (weak.opening, weak.score.interval) == ("Odd Defence: Two Wings", (0, 0.324))
    tree = {" ".join(line.texts): line for line in all_lines(white.lines)}
    assert tree["1. e4 a5"].opening == "Odd Defence"
    assert tree["1. e4 e5 2. Nf3 Nc6 3. Bb5"].opening in ("Ruy Lopez", "Spanish Game")
    assert tree["1. Nf3 Nc6 2. e4 e5"].transposes and "1. e4 e5 2. Nf3 Nc6 3. Bc4" in tree
    with pytest.raises(InputError, match="no such game of Chess that 'Cy' played"):
        player_report(library, Filter(player="Cy"))
