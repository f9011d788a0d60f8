import pickle
from pathlib import Path

import pytest

import stoneline
from stoneline import Book, Game, Record, read_records, write_records

STUDY = "(;SZ[15]RU[renju]PB[Ayşe]PW[Bo]RE[W+R];B[hh]C[花月]TR[hh](;W[hg]LB[aa:A])(;W[ig]))(;SZ[9];B[ee])"


def tree(record):
    return [
        (node.steps, node.comment, node.labels, node.properties, len(node.children))
        for node in record.root.walk()
    ]


def test_records_keep_everything_through_a_file_and_a_pickle():
    Path("in.sgf").write_text(STUDY, encoding="utf-8-sig")
    records = read_records("in.sgf")
    first = records[0]
    assert (first.players, first.result, first.cause) == (["Ayşe", "Bo"], "0-1", "resignation")
    assert first.game(first.main_line()[1].children[1]).moves == ["h8", "i9"]
    assert first.main_line()[2].labels == {"a15": "A"}
    write_records("out.sgf", records)
    for again in [read_records("out.sgf"), pickle.loads(pickle.dumps(records))]:
        assert [tree(record) for record in again] == [tree(record) for record in records]
        assert again[0].players == first.players


def test_games_of_both_kinds_are_written_with_their_results():
    games = [Game("a3b3b1d3e3/a5c5e5a1e1/red b1-c3"), Game("black:h8 turn:white i9", rule="exact")]
    write_records("games.sgf", games)
    records = read_records("games.sgf")
    assert [record.game().stones() for record in records] == [game.stones() for game in games]
    assert [record.result for record in records] == ["1-0", None]


def test_nothing_is_lost_in_silence():
    record = Record.of(Game("h8 i9"))
    record.root.comment = "mine"
    with pytest.raises(stoneline.LossWarning, match="comments"):
        write_records("game.psq", record)
    assert not Path("game.psq").exists()
    write_records("game.sgf", record)
    with pytest.raises(FileExistsError):
        write_records("game.sgf", Game())
    record.main_line()[-1].add("h8")
    for records, cause in [(record, "h8 is occupied"), ([], "no game")]:
        with pytest.raises(ValueError, match=cause):
            write_records("game.sgf", records, overwrite=True)
    assert read_records("game.sgf")[0].root.comment == "mine"
    write_records("game.sgf", Game("a1"), overwrite=True)
    assert [path.name for path in Path().iterdir()] == ["game.sgf"] and "B[ao]" in Path(
        "game.sgf"
    ).read_text()
    with pytest.raises(ValueError, match="holds one game"):
        write_records("two.lib", [record, record])


def test_a_broken_game_is_named_or_skipped():
    Path("two.sgf").write_text("(;SZ[15];B[hh];W[hh])(;SZ[15];B[aa])")
    with pytest.raises(stoneline.PositionError, match=r"two.sgf: game 1: .*h8 is occupied"):
        read_records("two.sgf")
    assert [record.game().moves for record in read_records("two.sgf", skip_broken=True)] == [["a15"]]


def test_a_book_sees_what_is_added_later():
    book = Book("my.book")
    for number, (moves, result) in enumerate([("h8 h9 i9", "1-0"), ("h8 i8 i9", "0-1")]):
        write_records(f"{number}.sgf", Record.of(Game(moves), players=[f"P{number}", "Bo"], result=result))
        book.add(f"{number}.sgf")
        assert len(book.games()) == number + 1
    [move] = book.moves(Game("h8 h9"))
    assert (move.games.black, move.games.white) == (1, 1)
    assert [game.black for game in book.games(Game("h8"), player="p1")] == ["P1"]
    with pytest.raises(FileNotFoundError, match="missing"):
        book.add("missing.sgf")
