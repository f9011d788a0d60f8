import os
import random
import subprocess
from pathlib import Path

import pytest

import stoneline
from stoneline import Game, Level

BOT = """
import stoneline

def choose(game, limits):
    print("after", game.moves, "within", limits.time)
    return game.legal_moves()[0]

stoneline.run_bot(choose, dosa={dosa})
"""


def anywhere(game, limits):
    return random.Random(game.position).choice(game.legal_moves())


@pytest.mark.parametrize("options", ["--rule renju", "--rule freestyle --size 20", "--game dosa --size 6"])
def test_a_function_passes_the_check_of_a_brain(options):
    Path("mine.py").write_text(BOT.format(dosa="dosa" in options))
    checked = subprocess.run(
        ["stoneline", "check", "python mine.py", *options.split()], capture_output=True, text=True
    )
    assert checked.returncode == 0 and "Failed: 0" in checked.stdout, checked.stdout + checked.stderr


def test_a_bot_has_its_script_s_name_its_game_s_moves_and_its_time():
    Path("mine.py").write_text(BOT.format(dosa=False))
    script = "ABOUT\r\nSTART 15\r\nINFO timeout_turn 3000\r\nTURN 7,7\r\nTURN 8,8\r\nEND\r\n"
    lines = subprocess.check_output(["python", "mine.py"], input=script, text=True).splitlines()
    assert [lines[0], lines[1], lines[3], lines[5]] == ['name="mine"', "OK", "0,0", "1,0"]
    message, time = lines[4].split(" within ")
    assert message == "MESSAGE after ['h8', 'a15', 'i7']" and 0 <= float(time) < 3


def test_nothing_that_a_bot_prints_is_taken_for_an_answer():
    Path("mine.py").write_text(
        "import os, time, stoneline\nprint('loading')\n"
        "stoneline.run_bot(lambda game, limits: (os.write(1, b'native\\n'), time.sleep(0.5), 'h8')[-1])"
    )
    plain = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    printed = subprocess.check_output(
        ["python", "mine.py"], input="START 15\nBEGIN\nTURN 0,0\n", text=True, env=plain
    )
    answers = [line for line in printed.splitlines() if not line.startswith("MESSAGE")]
    assert answers == ["OK", "7,7", "ERROR PositionError: h8 is occupied"] and "MESSAGE loading" in printed


def test_functions_levels_and_commands_meet_in_a_tournament():
    players = {"first": lambda game, limits: game.legal_moves()[0], "broken": lambda game, limits: None}
    match = stoneline.match(
        Level(7), "pbrain-stoneline --level 1", players, games=2, nodes=300, concurrency=2, out="kept"
    )
    assert [player.name for player in match.standings][2:] == ["first", "broken"]
    assert (match.standings[0].wins, match.standings[3].forfeits) == (6, {"error": 6})
    assert len(match.games) == match.summary["games"] == 12
    assert Path("kept/report.html").exists()
    with pytest.raises(stoneline.InvalidRequestError, match="a function cannot go on"):
        stoneline.match(players, out="kept")


def test_a_match_of_dosa():
    seen = []

    def watching(game, limits):
        seen.append((game.copy(), Game(game.position, **game.setup)))
        return anywhere(game, limits)

    match = stoneline.match(watching, Level(9), game="dosa", size=5, games=2, nodes=2000, turn_time=5)
    assert len(seen[1][0].moves) == 2 and all(game == again for game, again in seen)
    assert [record.game().result.cause for record in match.games] == ["line", "line"]


def test_a_match_that_cannot_be_played_names_the_cause():
    with pytest.raises(stoneline.InvalidRequestError, match="gmes"):
        stoneline.match(anywhere, gmes=2)
    with pytest.raises(stoneline.EngineError, match="no-such-brain"):
        stoneline.match(anywhere, "no-such-brain")


def test_a_stronger_player_is_rated_higher():
    weak, strong = (stoneline.rate(player, games=12, nodes=500) for player in (anywhere, Level(6)))
    assert weak.high < strong.low and weak.anchor and not weak.forfeits
