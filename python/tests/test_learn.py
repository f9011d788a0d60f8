import subprocess

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

import stoneline
from stoneline import Game
from stoneline.env import env
from stoneline.learn import Batch, load_selfplay, observe

SETUPS = [
    {"rule": "renju", "size": 9},
    {"rule": "freestyle", "size": "8x6"},
    {"rule": "dosa", "size": 4, "max_plies": 40},
]


@pytest.mark.filterwarnings("ignore:Observation")
@pytest.mark.parametrize("setup", [{}, *SETUPS])
def test_pettingzoo_s_own_tests(setup):
    api_test(env(**setup), num_cycles=300)
    seed_test(lambda: env(**setup))
    render_test(lambda render_mode=None: env(render_mode=render_mode, **setup))


def test_the_planes_are_those_of_the_side_to_move():
    game = Game("f8 a1 g8 a3 h6 a5 h7 a7")
    planes, mask = observe(game)
    points = [sorted(game.move_of(action) for action in np.flatnonzero(plane)) for plane in planes[:3]]
    assert points == [["f8", "g8", "h6", "h7"], ["a1", "a3", "a5", "a7"], ["h8"]]
    assert planes[3].all() and planes[1, 14, 0] and not mask[game.action_of("h8")]
    game.play("o15")
    assert (observe(game).planes[0] == planes[1]).all() and not observe(game).planes[2:].any()


@pytest.mark.parametrize("setup", SETUPS)
def test_a_batch_steps_as_single_games_do(setup):
    random = np.random.default_rng(1)
    games = [Game(**setup) for _ in range(8)]
    batch = Batch(len(games), games[0])
    planes, mask = batch.reset()
    endings = 0
    for _ in range(200):
        for game, its_planes, its_mask in zip(games, planes, mask, strict=True):
            assert (observe(game).planes == its_planes).all()
            assert sorted(map(game.action_of, game.legal_moves())) == list(np.flatnonzero(its_mask))
        actions = (random.random(mask.shape) * mask).argmax(axis=1)
        planes, mask, rewards, ended = batch.step(actions)
        for place, game in enumerate(games):
            mover = game.to_move
            game.play(game.move_of(actions[place]))
            winner = game.result and game.result.winner
            assert (ended[place], rewards[place]) == (
                game.is_over,
                0 if not winner else 1 if winner == mover else -1,
            )
            if game.is_over:
                games[place] = Game(**setup)
                endings += 1
    assert endings > 8


def test_a_bad_action_changes_no_game_of_a_batch():
    batch = Batch(2, Game("h8 a1 i8 a2 j8 a3 k8 a4"))
    five, taken = Game().action_of("l8"), Game().action_of("h8")
    for actions, cause in [
        ([five, taken], "game 1: h8 is occupied"),
        ([five, 225], "225"),
        ([five], "1 actions"),
    ]:
        with pytest.raises(ValueError, match=cause):
            batch.step(actions)
    assert list(batch.step([five, 0]).rewards) == [1, 0]
    for count in [0, 2**62]:
        with pytest.raises(stoneline.InvalidRequestError, match="a batch has from"):
            Batch(count)


def test_self_play_games_load_with_their_targets():
    command = "stoneline selfplay --rule renju --games 5 --nodes 100 --out some.games"
    positions = int(subprocess.check_output(command.split()).split()[3])
    planes, mask, actions, values = load_selfplay("some.games")
    assert planes.shape == (positions, 4, 15, 15)
    assert mask[np.arange(positions), actions].all()
    assert 0 <= values.min() < 0.2 and 0.8 < values.max() <= 1
    assert len(load_selfplay("some.games", limit=7).values) == 7
    assert len(load_selfplay("some.games", rule="caro").values) == 0
    with pytest.raises(stoneline.FileError, match="self-play"):
        load_selfplay(__file__)
