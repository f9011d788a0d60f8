import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import stoneline
from stoneline import Engine, Game

FOR_EVER = 3600


@pytest.mark.parametrize("position", ["h8 h9 h6 i7", "a1c2e1d1b1/a5b4b2d4e4/red"])
def test_analysis_is_the_command_s(position):
    printed = json.loads(
        subprocess.check_output(["stoneline", "analyze", position, "--nodes", "3000", "--json"])
    )
    found = Engine().analyze(Game(position), nodes=3000, lines=3)
    assert [(line.line, line.score) for line in found.lines] == [
        (line["line"], line["score"]) for line in printed["lines"]
    ]
    assert (found.nodes, found.depth, found.move) == (
        printed["nodes"],
        printed["depth"],
        printed["lines"][0]["move"],
    )


def test_the_network_sees_a_lead_and_answers_a_three():
    engine = Engine()
    assert engine.evaluate(Game("h8 a1 i8 a3")).chance > 0.9 > 0.1 > engine.evaluate(Game("h8 a1 i9")).chance
    assert set(engine.evaluate(Game("h8 a1 i8 a3 j8")).policy) == {"g8", "k8"}
    assert sum(engine.evaluate(Game()).policy.values()) == pytest.approx(1)


def test_an_unfinished_proof_goes_on_and_is_saved_for_the_checker():
    engine, game = Engine(), Game("h8 i9 i7 k11")
    begun = engine.prove(game, time=0.001)
    assert (begun.result, begun.stopped) == ("unknown", "time")
    proof = engine.prove(game, time=FOR_EVER, resume=begun)
    proof.save("p")
    assert subprocess.check_output(["stoneline", "verify", "p"]).startswith(b"Proved: black")
    with pytest.raises(FileExistsError):
        begun.save("p")


def test_errors_have_their_kinds():
    engine = Engine()
    for error, cause, call in [
        (stoneline.InvalidRequestError, "level", lambda: engine.move(Game(), level=11)),
        (stoneline.InvalidRequestError, "nodes", lambda: engine.analyze(Game(), nodes=0)),
        (stoneline.GameOverError, "five", lambda: engine.move(Game("a1 b1 a2 b2 a3 b3 a4 b4 a5"))),
        (stoneline.NoAnswerError, "DOSA", lambda: engine.evaluate(Game(rule="dosa"))),
        (stoneline.NoAnswerError, "caro", lambda: engine.solve(Game(rule="caro"))),
        (stoneline.InvalidRequestError, "seconds", lambda: engine.analyze(Game(), time=float("inf"))),
        (TypeError, "Game", lambda: engine.analyze("h8")),
        (FileNotFoundError, "missing.net", lambda: Engine(net="missing.net")),
        (stoneline.FileError, "test_engine", lambda: Engine(net=__file__)),
        (stoneline.EngineError, "no-such-brain", lambda: Engine("no-such-brain")),
    ]:
        with pytest.raises(error, match=cause):
            call()


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
@pytest.mark.parametrize("command", [None, "pbrain-stoneline"])
def test_another_thread_runs_during_a_search_and_ctrl_c_stops_it(command):
    with Engine(command) as engine:
        # The timer's thread needs the GIL.
        threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            engine.analyze(Game("h8 i9 j6"), time=FOR_EVER)
        assert engine.move(Game("h8 a1 i8 a2 j8 a3 k8 g8"), nodes=1000) == "l8"


def test_an_outside_brain_s_fault_is_named():
    Path("bad.py").write_text("import stoneline\nstoneline.run_bot(lambda game, limits: 1 / 0)")
    with Engine("python bad.py") as engine:
        with pytest.raises(stoneline.StonelineError, match="ZeroDivisionError"):
            engine.move(Game("h8"))
        with pytest.raises(stoneline.NoAnswerError):
            engine.solve(Game("h8"))
