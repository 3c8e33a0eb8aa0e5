"""Whole training programs, run by both libraries from the same weights and data."""

import copy
import io
from itertools import pairwise

import numpy as np
import pytest
import torch

import c10lite


class Noise:
    """The same float64 values for either library."""

    def __init__(self, library):
        self.library, self.generator = library, np.random.default_rng(0)

    def __call__(self, *shape):
        return self.library.from_numpy(self.generator.standard_normal(shape))

    def fill(self, model):
        for parameter in model.double().parameters():
            parameter.data = self(*parameter.shape) * 0.4
        return model


def convolutional_net(library, noise):
    """With accumulated gradients, an average of the weights, and a restart from a checkpoint."""
    nn = library.nn

    def start():
        features = nn.Conv2d(2, 4, 3, padding=1, bias=False), nn.BatchNorm2d(4), nn.ReLU(True)
        model = noise.fill(
            nn.Sequential(*features, nn.MaxPool2d(2), nn.Flatten(), nn.Linear(36, 3))
        )
        return model, library.optim.AdamW(model.parameters(), lr=0.01)

    model, optimizer = start()
    average = copy.deepcopy(model).requires_grad_(False).eval()
    for step in range(6):
        optimizer.zero_grad(set_to_none=step % 2 == 0)
        for _ in range(2):
            nn.functional.cross_entropy(model(noise(5, 2, 6, 6)), noise(5, 3).argmax(1)).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        for mean, parameter in zip(average.parameters(), model.parameters(), strict=True):
            mean.data.mul_(0.9).add_(parameter.data, alpha=0.1)
        if step == 2:
            file = io.BytesIO()
            library.save([model.state_dict(), optimizer.state_dict()], file)
            model, optimizer = start()
            saved = library.load(io.BytesIO(file.getvalue()))
            model.load_state_dict(saved[0])
            optimizer.load_state_dict(saved[1])
    return [*model.state_dict().values(), average(noise(5, 2, 6, 6))]


def recurrent_net(library, noise):
    """With tied weights, a state that is written in place and cut short, and steps by hand."""
    nn = library.nn
    embed, cell, head = nn.Embedding(7, 4), nn.Linear(8, 8), nn.Linear(4, 7)
    head.weight = embed.weight
    model = noise.fill(nn.ModuleList([embed, cell, head]))
    state = library.zeros(2, 3, 4, dtype=library.float64)
    hidden = state[0]
    for _ in range(4):
        tokens, loss = noise(5, 3, 7).argmax(2), 0
        for token, following in pairwise(tokens):
            state[0] = state[1].tanh()
            gate, update = cell(library.cat([embed(token), hidden], 1)).chunk(2, 1)
            state[1] = state[1].clone() * gate.sigmoid() + update.tanh()
            loss += nn.functional.cross_entropy(head(state[1].tanh()), following)
        model.zero_grad()
        loss.backward()
        state.detach_()
        for parameter in model.parameters():
            parameter.data -= 0.1 * parameter.grad
    return [*model.parameters(), state]


def adversarial_nets(library, noise):
    """The critic's loss has a first derivative in it, and the generator's a second."""
    nn = library.nn

    def slope(output, x):
        return library.autograd.grad(output.sum(), x, create_graph=True)[0]

    generator = noise.fill(nn.Sequential(nn.Linear(2, 6), nn.Tanh(), nn.Linear(6, 3)))
    critic = noise.fill(nn.Sequential(nn.Linear(3, 6), nn.LeakyReLU(0.2), nn.Linear(6, 1)))
    optimizer = library.optim.SGD(
        [*generator.parameters(), *critic.parameters()], lr=0.05, momentum=0.5, weight_decay=0.1
    )
    for _ in range(4):
        z = noise(8, 2).requires_grad_()
        fake = generator(z)
        between = fake.detach().lerp(noise(8, 3), 0.5).requires_grad_()
        critic.requires_grad_(True)
        penalty = (slope(critic(between), between).norm(dim=1) - 1).square().mean()
        critic.requires_grad_(False)
        curvature = slope(slope(critic(fake), z), z)
        loss = curvature.square().mean() - critic(fake).mean()
        critic.requires_grad_(True)
        optimizer.zero_grad()
        (penalty + loss).backward()
        optimizer.step()
    return [*generator.parameters(), *critic.parameters()]


@pytest.mark.parametrize("program", [convolutional_net, recurrent_net, adversarial_nets])
def test_training_ends_with_the_same_weights(program):
    actual, expected = (program(library, Noise(library)) for library in (c10lite, torch))
    for ours, theirs in zip(actual, expected, strict=True):
        np.testing.assert_allclose(ours.detach().numpy(), theirs.detach().numpy(), 1e-9, 1e-11)
