"""A forward pass of an image model, in which a fault of any layer shows."""

import numpy as np
import torch
from harness import generator, randn

SAMPLES = 64  # of each layer's output
# Reading these over and over is much cheaper than drawing each weight. The count is a prime.
NOISE = generator("weights").standard_normal(100_003, dtype=np.float32)


def filled(name, shape):
    """No gain is zero, as many are in a new model, and values stay near 1."""
    noise = np.roll(NOISE, generator(name).integers(len(NOISE)))
    if len(shape) > 1 and shape.numel() > max(shape):
        noise *= np.float32((shape[0] / shape.numel()) ** 0.5)
    else:
        noise = noise * 0.1 + (0 if "bias" in name else 0.7)
    return torch.from_numpy(np.resize(noise, shape))


def built(make, starts_on_meta):
    """Weights start on the meta device, which saves their random values. Buffers are real."""

    def on_meta(module, name, parameter):
        if starts_on_meta:
            return torch.nn.Parameter(parameter.detach().to("meta"))
        return None

    with torch.nn.modules.module.register_module_parameter_registration_hook(on_meta):
        model = make()
    parameters = model.named_parameters(remove_duplicate=False)
    state = model.state_dict()
    state.update({name: filled(name, weight.shape) for name, weight in parameters})
    model.load_state_dict(state, assign=True)
    return model.eval()


def forward_pass(make, *shape, starts_on_meta=True):
    """The output, and a sample of each layer's, since a deep model forgets its early layers."""
    model, samples = built(make, starts_on_meta), {}
    names = {layer: name for name, layer in model.named_modules()}

    def keep_sample(layer, inputs, output):
        if isinstance(output, torch.Tensor) and (values := output.numpy()).size:
            samples[names[layer]] = values.flat[np.linspace(0, values.size - 1, SAMPLES, dtype=int)]

    for layer in names:
        layer.register_forward_hook(keep_sample)
    with torch.no_grad():
        output = model(randn(*shape))
    assert not any(np.isnan(sample).any() for sample in samples.values()), "NaN would hide faults"
    return {"layers": samples, "output": output, "keys": " ".join(model.state_dict())}
