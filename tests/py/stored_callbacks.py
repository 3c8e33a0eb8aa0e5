"""The functions and classes that the pickles in io/stored refer to, by this module's name."""

import c10lite as torch


def halve(module, inputs, output):
    return output / 2


def decay(epoch):
    return 0.9**epoch


class Tagged(torch.Tensor):
    pass


class Doubled(torch.nn.Module):
    def forward(self, weight):
        return 2 * weight


class Training:
    """A layer with whatever trains it. `optimizer` and `schedule` are functions that make those."""

    def __init__(self, optimizer, schedule=None, scaler=None):
        layer = torch.nn.Linear(3, 2, bias=False)
        self.parts = {"layer": layer, "optimizer": optimizer(layer.parameters())}
        if schedule:
            self.parts["schedule"] = schedule(self.parts["optimizer"])
        if scaler:
            self.parts["scaler"] = scaler

    def state_dict(self):
        return {name: part.state_dict() for name, part in self.parts.items()}

    def load_state_dict(self, state):
        for name, part in self.parts.items():
            part.load_state_dict(state[name])

    def backward(self):
        self.parts["optimizer"].zero_grad()
        loss = (self.parts["layer"](torch.arange(12.0).view(4, 3).sin()) - 1).square().mean()
        (self.parts["scaler"].scale(loss) if "scaler" in self.parts else loss).backward()
        return loss

    def step(self):
        optimizer, schedule, scaler = map(self.parts.get, ("optimizer", "schedule", "scaler"))
        if scaler:
            self.backward()
            scaler.step(optimizer)
            scaler.update()
        else:
            optimizer.step(self.backward)
        if schedule:
            wants_loss = isinstance(schedule, torch.optim.lr_scheduler.ReduceLROnPlateau)
            schedule.step(*[1.0] * wants_loss)
        rate, scale = optimizer.param_groups[0]["lr"], scaler.get_scale() if scaler else 1
        return self.parts["layer"].weight.tolist(), rate, scale

    def run(self):
        return [self.step() for _ in range(3)]
