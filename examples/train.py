"""Fits a small PyTorch player to files of `stoneline selfplay`, and rates it: train.py FILE..."""

import sys

import torch
from torch import nn

import stoneline
from stoneline.learn import load_selfplay, observe

CHANNELS = 32
BATCH = 128
EPOCHS = 2

data = load_selfplay(*sys.argv[1:], rule="freestyle")
planes, mask, actions = map(torch.from_numpy, (data.planes, data.mask, data.actions))

layers: list[nn.Module] = [nn.Conv2d(4, CHANNELS, 9, padding=4), nn.ReLU()]
for _ in range(2):
    layers += [nn.Conv2d(CHANNELS, CHANNELS, 3, padding=1), nn.ReLU()]
network = nn.Sequential(*layers, nn.Conv2d(CHANNELS, 1, 1), nn.Flatten())


def policy(planes: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    """A score for each action, of which an illegal one has the least."""
    scores: torch.Tensor = network(planes.float())
    return scores.masked_fill(mask == 0, -1e9)


optimiser = torch.optim.Adam(network.parameters(), lr=0.002)
for epoch in range(EPOCHS):
    losses = []
    for batch in torch.randperm(len(actions)).split(BATCH):
        loss = nn.functional.cross_entropy(policy(planes[batch], mask[batch]), actions[batch])
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        losses.append(loss.item())
    print(f"epoch {epoch + 1}: loss {sum(losses) / len(losses):.2f}")


def choose(game: stoneline.Game, limits: stoneline.Limits) -> str:
    with torch.no_grad():
        scores = policy(*(torch.from_numpy(array)[None] for array in observe(game)))
    return game.move_of(int(scores.argmax()))


rating = stoneline.rate(choose, turn_time=1)
print(f"{rating.rating:.0f} Elo, from {rating.low} to {rating.high}. {rating.anchor}")
