"""Times the package beside omok[fast] in one run: python.py FOULS.tsv, a table with `black`, `white` and `forbidden`."""

import csv
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import omok
from omok import renju

from stoneline import Engine, Game
from stoneline._command import program
from stoneline.learn import Batch

ROUNDS = 5
POSITIONS = 2000
NODES = 5000


def speed(work: Callable[[], int], clock: Callable[[], float] = time.perf_counter) -> float:
    start = clock()
    return work() / (clock() - start)


def compare(title: str, ours: Callable[[], int], theirs: Callable[[], int]) -> None:
    """Each returns how much it has done. The first round only warms up."""
    rounds = [(speed(ours, time.process_time), speed(theirs, time.process_time)) for _ in range(ROUNDS + 1)][
        1:
    ]
    own, other = (statistics.median(speeds) for speeds in zip(*rounds, strict=True))
    print(
        f"{title}: {own:,.0f} against {other:,.0f} a second, {statistics.median(a / b for a, b in rounds):.1f} times"
    )


def our_playouts() -> int:
    chance, moves = random.Random(1), 0
    for _ in range(500):
        game = Game()
        while not game.is_over:
            game.play(chance.choice(game.legal_moves()))
            moves += 1
    return moves


def their_playouts() -> int:
    chance, moves = random.Random(1), 0
    for _ in range(100):
        game = omok.Omok(rule="renju")
        while not game.is_done():
            game.move(chance.choice(np.flatnonzero(game.get_legal_mask())))
            moves += 1
    return moves


def compare_fouls(path: str) -> None:
    with open(path, encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    games, boards = [], []
    for row in rows:
        game = Game(" ".join(f"{side}:{point}" for side in ("black", "white") for point in row[side].split()))
        board = np.zeros(225, np.uint8)
        for point, stone in game.stones().items():
            board[game.action_of(point)] = 1 if stone.side == "black" else 2
        games.append(game)
        boards.append(board)
    right = sum(
        sorted(game.fouls()) == sorted(row["forbidden"].split())
        for game, row in zip(games, rows, strict=True)
    )
    print(f"{right} of {len(rows)} foul maps are right")
    compare(
        "foul maps",
        lambda: len([game.fouls() for game in games * 50]),
        lambda: len([renju.forbidden_moves(board) for board in boards * 10]),
    )


def compare_steps() -> None:
    """Both replay the same random games, so choosing the moves is not timed."""
    batch, chance = Batch(256), np.random.default_rng(1)
    _, mask = batch.reset()
    actions = []
    for _ in range(400):
        actions.append((chance.random(mask.shape) * mask).argmax(axis=1))
        mask = batch.step(actions[-1]).mask

    def ours() -> int:
        batch.reset()
        return sum(len(batch.step(step).rewards) for step in actions)

    def theirs() -> int:
        steps = 0
        for column in np.array(actions).T[:20].tolist():
            game = omok.Omok(rule="renju")
            for action in column:
                # It reads one rule otherwise, and so may refuse a move.
                try:
                    if game.step(action)[2]:
                        game.reset()
                except ValueError:
                    break
                steps += 1
        return steps

    compare("steps", ours, theirs)


def time_searches() -> None:
    engine, games = Engine(), []
    for seed in range(POSITIONS // 10):
        game = Game("h8")
        for _ in range(10):
            game.play(engine.move(game, level=2, seed=seed))
            games.append(game.copy())
            if game.is_over:
                break
    games = [game for game in games if not game.is_over]

    def analyse(part: list[Game]) -> int:
        engine = Engine()
        return sum(engine.analyze(game, nodes=NODES).nodes or 0 for game in part)

    def in_two_threads() -> int:
        with ThreadPoolExecutor(2) as pool:
            return sum(pool.map(analyse, [games[::2], games[1::2]]))

    def natively() -> int:
        command = [
            program(),
            "analyze",
            "--batch",
            "-",
            "--nodes",
            str(NODES),
            "--lines",
            "1",
        ]
        subprocess.run(
            command,
            input="\n".join(game.position for game in games),
            text=True,
            check=True,
            capture_output=True,
        )
        return nodes

    nodes = analyse(games)
    one, command, two = speed(lambda: analyse(games)), speed(natively), speed(in_two_threads)
    print(
        f"{len(games)} searches take {command / one:.2f} times as long as in the command; two threads are {two / one:.2f} times as fast"
    )


if __name__ == "__main__":
    compare("playout moves", our_playouts, their_playouts)
    compare_fouls(sys.argv[1])
    compare_steps()
    time_searches()
