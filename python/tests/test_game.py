import copy
import csv
import pickle
import random

import pytest

import stoneline
from stoneline import Game, PositionError, Result

SETUPS = [
    {"rule": "renju"},
    {"rule": "freestyle", "size": "9x6"},
    {"rule": "exact", "size": 22},
    {"rule": "caro-exact", "size": 7},
    {"rule": "dosa", "size": 4, "first": "white"},
    {"rule": "dosa", "size": 6, "layout": "rotated", "max_plies": 30},
]


def state(game):
    return game.stones(), game.to_move, game.result, game.legal_moves(), game.fouls()


@pytest.mark.parametrize("setup", SETUPS)
def test_a_random_game_can_be_copied_pickled_turned_and_undone(setup):
    chance = random.Random(1)
    game = Game(**setup)
    states = []
    while not game.is_over:
        states.append(state(game))
        game.play(chance.choice(game.legal_moves()))
    for twin in [game.copy(), copy.deepcopy(game), pickle.loads(pickle.dumps(game)), eval(repr(game))]:
        assert twin == game and state(twin) == state(game)
        twin.undo()
        assert twin != game
    images = game.symmetries()
    assert len(images) == (8 if game.size[0] == game.size[1] else 4)
    assert len({image.position for image in images}) == len(images)
    assert all(image.result == game.result for image in images) and state(images[0]) == state(game)
    while states:
        game.undo()
        assert state(game) == states.pop()
    with pytest.raises(stoneline.NoAnswerError, match="no move to take back"):
        game.undo()


def test_set_up_stones_and_links_keep_their_moves():
    game = Game("black:h8,i8 white:a1 turn:white b2 pass")
    assert (game.moves, game.to_move) == (["b2", "pass"], "white")
    assert [game.undo(), game.undo(), game.to_move] == ["pass", "b2", "white"]
    assert pickle.loads(pickle.dumps(game)).stones() == game.stones()
    linked = Game("https://example.org/#rule=exact&size=9&moves=e5+d4")
    assert (linked.rule, linked.size, linked.undo()) == ("exact", (9, 9), "d4")
    dosa = Game("a3b3b1d3e3/a5c5e5a1e1/red b1-c3")
    assert (dosa.result, dosa.undo(), dosa.size) == (Result("red", "line"), "b1-c3", (5, 5))


def test_each_kind_of_foul_is_named_and_only_in_renju():
    stones = "black:a1,b1,c1,e1,f1,f8,g8,h6,h7,l15,m15,n15,o14,o13,o12 white:a5 turn:black"
    assert Game(stones).fouls() == {"o15": "double four", "h8": "double three", "d1": "overline"}
    assert Game(stones, rule="exact").fouls() == {}


def test_the_published_fouls(published):
    with open(published / "renju/forbidden.tsv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert rows
    for row in rows:
        game = Game(
            f"black:{row['black'].replace(' ', ',')} white:{row['white'].replace(' ', ',')} turn:black"
        )
        assert sorted(game.fouls()) == sorted(point.split(":")[0] for point in row["forbidden"].split()), row


@pytest.mark.parametrize(
    ("move", "cause"), [("h8", "h8 is occupied"), ("z99", "z99"), ("a1 a2", "one move"), ("", "one move")]
)
def test_a_move_that_cannot_be_made_names_its_cause_and_changes_nothing(move, cause):
    game = Game("h8")
    with pytest.raises(ValueError, match=cause):
        game.play(move)
    assert game == Game("h8")


def test_a_bad_game_names_its_cause():
    with pytest.raises(PositionError, match="move 2: h8 is occupied"):
        Game("h8 h8")
    for setup, cause in [({"rule": "go"}, "go"), ({"size": 99}, "22"), ({"sise": 9}, "sise")]:
        with pytest.raises(ValueError, match=cause):
            Game(**setup)
    with pytest.raises(TypeError, match="str"):
        Game([(7, 7)])
    with pytest.warns(stoneline.LossWarning, match="ends at move 9"):
        game = Game("a1 b1 a2 b2 a3 b3 a4 b4 a5 c3 d5")
    assert game.undo() == "a5" and game == Game(game.moves, size=game.size)


def test_black_who_has_only_forbidden_points_must_foul():
    black = ["a1", "b1", "c1", "e1", "f1"]
    rest = [f"{letter}{row}" for letter in "abcdef" for row in range(2, 6)]
    stones = [f"{['black', 'white'][(ord(point[0]) // 2 + int(point[1])) % 2]}:{point}" for point in rest]
    game = Game([*(f"black:{point}" for point in black), *stones, "turn:black"], size=(6, 5))
    assert game.legal_moves() == ["d1"] == list(game.fouls())


class Tagged(Game):
    def __init__(self, tag):
        super().__init__("h8")
        self.tags = [tag]


def test_a_subclass_keeps_its_own_attributes():
    game = Tagged("mine")
    for twin in [game.copy(), copy.deepcopy(game), pickle.loads(pickle.dumps(game))]:
        assert (type(twin), twin.tags, twin.moves) == (Tagged, ["mine"], ["h8"])


def test_a_game_draws_itself():
    game = Game("h8 i9")
    assert "<svg" in game._repr_svg_() and game.svg() != Game("h8").svg()
    assert (str(game).count("X"), str(game).count("[O]")) == (1, 1)
