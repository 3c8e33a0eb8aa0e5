"""A forward pass of every model type of transformers, from a tiny configuration.

`record` searches for a configuration and inputs that PyTorch can run, and stores them for `check`.
"""

import copy
import inspect
import os
import pickle
import traceback
from contextlib import suppress
from functools import partial

import harness
import numpy as np
import torch
from tiny_configs import RECIPES

os.environ["HF_HUB_OFFLINE"] = "1"
harness.let_torchvision_import()

import transformers  # noqa: E402
from transformers.models.auto import modeling_auto  # noqa: E402

MOST_WEIGHTS = 25_000_000
LENGTH = 12
GAINS = 1, 0.3, 0.02
NOT_OF_SIZES = AttributeError, ImportError, NotImplementedError, TypeError


def classes():
    """By model type: its base class, or else the first class that a mapping gives it."""
    found = {}
    for name, mapping in vars(modeling_auto).items():
        if name.startswith("MODEL_") and name.endswith("_NAMES"):
            for model_type, names in mapping.items():
                found.setdefault(model_type, names if isinstance(names, str) else names[0])
    return dict(sorted(found.items()))


def setting(config, *names, default=None):
    """The first of these fields that the configuration has, or one nested in it."""
    for name in names:
        with suppress(Exception):
            if value := getattr(config, name):
                return value
    nested = (x for x in vars(config).values() if isinstance(x, transformers.PreTrainedConfig))
    return next(filter(None, (setting(x, *names) for x in nested)), default)


def pair(size):
    if isinstance(size, dict):
        return size["height"], size["width"]
    return (size, size) if isinstance(size, int) else tuple(size)[-2:]


def floats(*shape):
    return harness.generator("floats").standard_normal(shape, dtype=np.float32)


def integers(low, high, *shape):
    return harness.generator("integers").integers(low, high, shape)


def text_inputs(config, batch):
    ids = integers(3, min(30, setting(config, "vocab_size", default=30)), batch, LENGTH)
    mask = np.ones_like(ids)
    mask[1:, -3:] = 0
    return {"input_ids": ids, "attention_mask": mask, "decoder_input_ids": ids[:, :5]}


def image_inputs(config, parameters):
    """The layouts that images and videos come in."""
    vision = getattr(config, "vision_config", None) or config
    size = pair(setting(vision, "image_size", "img_size", "crop_size", default=128))
    channels = setting(vision, "num_channels", "in_channels", default=3)
    channels = channels if channels in (1, 2, 3, 4) else 3
    frames = setting(vision, "num_frames", default=2)
    patch = pair(setting(vision, "patch_size", default=16))
    if grid := {"image_grid_thw", "grid_thw"} & parameters:
        patch_size = channels * setting(vision, "temporal_patch_size", default=1) * np.prod(patch)
        for patches in (floats(16, patch_size), floats(16, channels, *patch)):
            name = "pixel_values" if "pixel_values" in parameters else "hidden_states"
            yield {name: patches, min(grid): np.array([[1, 4, 4]])}
    elif "spatial_shapes" in parameters:
        yield {
            "pixel_values": floats(1, 16, channels * np.prod(patch)),
            "pixel_attention_mask": np.ones((1, 16), np.int64),
            "spatial_shapes": np.array([[4, 4]]),
        }
    elif "pixel_values" in parameters:
        sizes = {"image_sizes": np.array([size])} if "image_sizes" in parameters else {}
        for lead in ((), (frames,)):
            yield {"pixel_values": floats(1, *lead, channels, *size), **sizes}
    elif "pixel_values_videos" in parameters:
        yield {"pixel_values_videos": floats(1, 2, channels, *size)}


def signal_inputs(config, parameters):
    """The layouts that sound and time series come in."""
    audio = getattr(config, "audio_config", None) or config
    names = "num_mel_bins", "feature_projection_input_dim", "input_feat_per_channel", "input_dim"
    bins = setting(audio, *names, "feature_size", default=80)
    frames = 2 * setting(audio, "max_source_positions", default=32)
    if "input_features" in parameters:
        for shape in ((1, 64, bins), (1, bins, frames), (1, 1, 64, bins)):
            mask = np.ones((1, frames if shape[1] == bins else 64), np.int64)
            masks = dict.fromkeys(("input_features_mask", "feature_attention_mask"), mask)
            if "input_ids" not in parameters and shape[1] != bins:
                masks["attention_mask"] = mask
            yield {"input_features": floats(*shape), **masks}
    if "input_values" in parameters:
        spectrogram = 1, setting(audio, "max_length", default=64), bins
        for shape in (
            (1, 4000),
            (1, setting(audio, "audio_channels", default=1), 3840),
            spectrogram,
        ):
            yield {"input_values": floats(*shape)}
    if "past_values" in parameters:
        lags = setting(config, "lags_sequence", default=[0])
        steps = setting(config, "context_length", default=64) + max(lags)
        for shape in ((2, steps), (2, steps, setting(config, "num_input_channels", default=1))):
            yield {
                "past_values": floats(*shape),
                "past_observed_mask": np.ones(shape, np.float32),
                "past_time_features": floats(2, steps, 0),
            }


def with_placeholders(model, inputs):
    """Puts in the text as many image or audio tokens as the model has features for them."""
    for modality, name in (("image", "pixel_values"), ("audio", "input_features")):
        token = setting(model.config, f"{modality}_token_id", f"{modality}_token_index")
        encode = getattr(model, f"get_{modality}_features", None)
        if token and encode and name in inputs and "input_ids" in inputs:
            wanted = inspect.signature(encode).parameters
            features = encode(**{k: torch.from_numpy(v) for k, v in inputs.items() if k in wanted})
            features = getattr(features, "pooler_output", features)
            count = sum(x.numel() // x.shape[-1] for x in features)
            ids = np.insert(inputs["input_ids"], [2] * count, token, axis=1)
            inputs = {**inputs, "input_ids": ids, "attention_mask": np.ones_like(ids)}
            inputs["mm_token_type_ids"] = (ids == token).astype(np.int64)
    return inputs


def candidate_inputs(model):
    """Text with each other kind of input, and then text alone."""
    config, parameters = model.config, set(inspect.signature(model.forward).parameters)

    def taken(inputs):
        return {name: value for name, value in inputs.items() if name in parameters}

    text = taken(text_inputs(config, 1))
    if "input_ids" not in text:
        text.pop("attention_mask", None)
    for others in (image_inputs, signal_inputs):
        with suppress(TypeError, ValueError, KeyError):  # a field with another meaning
            for inputs in others(config, parameters):
                yield lambda inputs=inputs: taken(with_placeholders(model, {**text, **inputs}))
    if "input_ids" in parameters:
        yield lambda: taken(text_inputs(config, 2))
        if codebooks := setting(config, "num_codebooks"):
            yield lambda: {"input_ids": integers(3, 30, 1, LENGTH, codebooks)}
    elif not parameters & {"pixel_values", "input_values", "input_features", "past_values"}:
        first = next(iter(inspect.signature(model.forward).parameters))
        yield lambda: {first: floats(2, LENGTH, setting(config, "hidden_size", default=64))}


def share_random_numbers():
    """Some models sample, and c10lite's generator is not PyTorch's. Both get NumPy's numbers."""

    def replace(name, sample):
        original = getattr(torch, name)

        def replacement(*args, **kwargs):
            result = original(*args, **kwargs)
            if result.is_meta:
                return result
            return result.copy_(torch.tensor(sample(harness.generator(name), tuple(result.shape))))

        setattr(torch, name, replacement)

    for suffix in ("", "_like"):
        replace(f"rand{suffix}", np.random.Generator.random)
        replace(f"randn{suffix}", np.random.Generator.standard_normal)
    replace("multinomial", lambda numbers, shape: numbers.random(shape).argsort())


def break_ties_by_position():
    """PyTorch's topk takes any of several equal scores, and c10lite's takes the first."""

    def topk(input, k, dim=-1, largest=True, sorted=True):
        found = input.sort(dim=dim, descending=largest, stable=True)
        return torch.return_types.topk([x.narrow(dim, 0, k).contiguous() for x in found])

    torch.topk = torch.Tensor.topk = topk


def build(cls, model_type, fields):
    return cls(transformers.CONFIG_MAPPING[model_type](**copy.deepcopy(fields))).eval()


def forward(model, inputs):
    np.random.seed(0)
    return model(**{name: torch.tensor(value) for name, value in inputs.items()})


def scale_weights(model, factor):
    for weight in model.parameters():
        if weight.is_floating_point():
            weight.mul_(factor)
    return model


def stable_results(model, inputs):
    """A gain for the weights at which rounding them hardly moves the results, and these results."""
    for gain in GAINS:
        results = forward(scale_weights(model, gain), inputs)
        before = dict(harness.leaves(results))
        if not any(x.dtype.kind == "f" and np.isnan(x).any() for _, x in before.values()):
            after = dict(harness.leaves(forward(scale_weights(model, 1 + 2**-22), inputs)))
            if not any(
                harness.difference(after[k], before[k], harness.TOLERANCE / 3) for k in before
            ):
                return gain, results
        harness.fill_weights(model)
    raise ArithmeticError("the results have NaN, or rounding decides them")


def search(cls, model_type):
    """The first fields and inputs that work, with what `stable_results` gives."""
    defaults, errors = transformers.CONFIG_MAPPING[model_type]().to_dict(), []
    if cls.forward is torch.nn.Module.forward:
        raise NotImplementedError("it has no forward")
    for recipe in RECIPES:
        if recipe not in RECIPES[:2] and all(isinstance(x, NOT_OF_SIZES) for x in errors):
            break
        try:
            fields = recipe(defaults)
            with torch.device("meta"):
                model = build(cls, model_type, fields)
            if sum(x.numel() for x in (*model.parameters(), *model.buffers())) > MOST_WEIGHTS:
                raise MemoryError("still large")
            model = harness.fill_weights(build(cls, model_type, fields).float())
        except Exception as error:
            errors.append(error)
            continue
        for make_inputs in candidate_inputs(model):
            try:
                inputs = make_inputs()
                return fields, inputs, *stable_results(model, inputs)
            except Exception as error:
                errors.append(error)
    for error in errors:
        traceback.print_exception(error, limit=-1, chain=False)
    raise errors[0] if errors else LookupError("no rule gives its inputs")


@torch.no_grad()
def run(model_type, class_name):
    cls = getattr(transformers, class_name)
    path = harness.parse_options().folder / f"{model_type}.setup"
    share_random_numbers()
    if harness.IS_STANDIN:
        fields, inputs, gain = pickle.loads(path.read_bytes())
        model = harness.fill_weights(build(cls, model_type, fields).float())
        return forward(scale_weights(model, gain), inputs)
    break_ties_by_position()
    fields, inputs, gain, results = search(cls, model_type)
    path.write_bytes(pickle.dumps((fields, inputs, gain)))
    return results


if __name__ == "__main__":
    transformers.logging.set_verbosity_error()
    # What most models import or set up at first use is then done once, before the forks.
    for name in ("Llava", "Mixtral", "Bart", "ResNet", "TimmWrapper", "Detr"):
        getattr(transformers, f"{name}Model")
    with torch.no_grad():
        if harness.IS_STANDIN:
            build(
                transformers.LlamaModel, "llama", RECIPES[0](transformers.LlamaConfig().to_dict())
            )
        else:
            search(transformers.LlamaModel, "llama")
    harness.main(
        {key: partial(run, key, name) for key, name in classes().items()},
        seconds=60,
    )
