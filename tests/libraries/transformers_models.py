"""A forward pass of every model class of transformers, from a tiny configuration.

`record` searches for a configuration and inputs that PyTorch can run, and stores them for `check`.
"""

import copy
import inspect
import os
import pickle
import re
import resource
import traceback
from contextlib import contextmanager, suppress
from functools import partial
from unittest import mock

import harness
import numpy as np
import torch
from tiny_configs import LAST_RECIPES, RECIPES

os.environ["HF_HUB_OFFLINE"] = "1"
harness.let_torchvision_import()

import transformers  # noqa: E402
from transformers import initialization  # noqa: E402
from transformers.models.auto import modeling_auto  # noqa: E402

MOST_WEIGHTS = 25_000_000
MOST_BYTES = 6 << 30
TIE = 1e-5  # of the largest score: what the rounding of a whole model can add up to
LENGTH = 12
GAINS = 1, 0.3, 0.02
NOT_OF_SIZES = AttributeError, ImportError, NotImplementedError, TypeError


def class_names():
    """The main class of each model type, and then the other heads and parts that are exported."""
    main = {}
    for name, mapping in vars(modeling_auto).items():
        if name.startswith("MODEL_") and name.endswith("_NAMES"):
            for model_type, names in mapping.items():
                main.setdefault(model_type, names if isinstance(names, str) else names[0])
    others = [
        name
        for name, module in transformers._class_to_module.items()
        if re.match(r"models\.(?!auto\.)\w+\.modeling_", module)
        and re.search(r"(Model|ModelWith\w+|For[A-Z]\w+|Backbone)$", name)
        and not re.search(r"Pre[Tt]rained|Output$", name)
    ]
    return [*dict.fromkeys([*sorted(main.values()), *sorted(others)])]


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
    ids = integers(3, np.clip(setting(config, "vocab_size", default=30), 4, 30), batch, LENGTH)
    end = setting(config, "eos_token_id")
    if isinstance(end, int) and end < setting(config, "vocab_size", default=0):
        ids[:, -4] = end  # where some heads read their result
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
        if type(model).__name__.endswith("MultipleChoice"):
            yield lambda: {name: x[None] for name, x in taken(text_inputs(config, 2)).items()}
        yield lambda: taken(text_inputs(config, 2))
        yield lambda: taken(text_inputs(config, 1))  # a batch may need a padding token
        if codebooks := setting(config, "num_codebooks"):
            yield lambda: {"input_ids": integers(3, 30, 1, LENGTH, codebooks)}
    elif not parameters & {"pixel_values", "input_values", "input_features", "past_values"}:
        first = next(iter(inspect.signature(model.forward).parameters))
        yield lambda: {first: floats(2, LENGTH, setting(config, "hidden_size", default=64))}


def with_further_inputs(model, inputs):
    """Adds those that few models need, or gives None if this one takes none of them."""
    config, parameters = model.config, inspect.signature(model.forward).parameters
    first = inputs.get("input_ids", next(iter(inputs.values())))
    batch, length = first.shape[:2]
    ids = integers(3, 30, batch, LENGTH)
    further = {
        "qformer_input_ids": ids,
        "bbox": np.sort(integers(0, 30, batch, length, 4)),
        "visual_feats": floats(batch, 5, setting(config, "visual_feat_dim", default=1)),
        "visual_pos": floats(batch, 5, 4),
        "audio_mel_mask": np.zeros((batch, length), bool),
        "input_points": floats(batch, 1, 2, 2),
    }
    if "input_ids" not in parameters:
        width = setting(config, "encoder_hidden_size", "hidden_size", default=64)
        further["encoder_hidden_states"] = floats(batch, 5, width)
    further = {name: x for name, x in further.items() if name in parameters}
    return {**inputs, **further} if further else None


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
    # Some buffers start with such numbers, and `fill_weights` sets only the parameters.
    initialization.normal_ = shared_normal_


def shared_normal_(tensor, mean=0.0, std=1.0, generator=None):
    if not (tensor.is_meta or isinstance(tensor, torch.nn.Parameter)):
        tensor.copy_(torch.randn(tensor.shape) * std + mean)
    return tensor


class Rankings:
    """Takes the place of topk and max, to record what each call chooses or to follow a record.

    Rounding decides the order of scores that are all but equal. A recorded choice is followed only
    if its scores, as they are here, tie with those that this side's own op finds.
    """

    def __init__(self, recorded=()):
        self.recorded = {op: iter(choices) for op, choices in dict(recorded).items()}
        self.chosen, self.widest_ties = {"topk": [], "max": []}, {}

    def follow(self, op, input, dim, found, is_sorted=True):
        values, indices = found
        recorded = next(self.recorded.get(op, iter(())), None)
        if recorded is not None and recorded.shape == indices.shape and input.is_floating_point():
            theirs = torch.tensor(recorded)
            kept = theirs if theirs.ndim == input.ndim else theirs.unsqueeze(dim)
            scores = input.gather(dim, kept).view(values.shape)
            a, b = (x.double().numpy() for x in (values, scores))
            a, b = (a, b) if is_sorted else (np.sort(a, dim), np.sort(b, dim))
            scale = np.abs(a[np.abs(a) < 1e30]).max(initial=1e-30)
            gap = np.abs(a[a != b] - b[a != b]).max(initial=0) / scale
            if gap <= TIE:
                values, indices = scores, theirs
                self.widest_ties[op] = max(self.widest_ties.get(op, 0), gap)
        self.chosen[op].append(np.array(indices.numpy()))
        return type(found)((values, indices))

    @contextmanager
    def in_place_of_ops(self):
        own_topk, own_max = torch.topk, torch.Tensor.max

        def topk(input, k, dim=-1, largest=True, sorted=True):
            return self.follow("topk", input, dim, own_topk(input, k, dim, largest, sorted), sorted)

        def max(input, *args, **kwargs):
            found, dim = own_max(input, *args, **kwargs), kwargs.get("dim", kwargs.get("axis"))
            if isinstance(found, torch.Tensor):
                return found
            return self.follow("max", input, args[0] if args else dim, found)

        with (
            mock.patch.object(torch, "topk", topk),
            mock.patch.multiple(torch.Tensor, topk=topk, max=max),
        ):
            yield


def build(cls, fields):
    return cls(cls.config_class(**copy.deepcopy(fields))).eval()


def forward(model, inputs, rankings):
    np.random.seed(0)
    with rankings.in_place_of_ops():
        return model(**{name: torch.tensor(value) for name, value in inputs.items()})


def scale_weights(model, factor):
    for weight in model.parameters():
        if weight.is_floating_point():
            weight.mul_(factor)
    return model


def stable_results(model, inputs):
    """A gain for the weights at which rounding them hardly matters, the choices, the results."""
    for gain in GAINS:
        rankings = Rankings()
        results = forward(scale_weights(model, gain), inputs, rankings)
        before = dict(harness.leaves(results))
        if not any(x.dtype.kind == "f" and np.isnan(x).any() for _, x in before.values()):
            rounded = scale_weights(model, 1 + 2**-22)
            after = dict(harness.leaves(forward(rounded, inputs, Rankings(rankings.chosen))))
            if not any(
                harness.difference(after[k], before[k], harness.TOLERANCE / 3) for k in before
            ):
                return gain, rankings.chosen, results
        harness.fill_weights(model)
    raise ArithmeticError("the results have NaN, or rounding decides them")


def search(cls):
    """The first fields and inputs that work, with what `stable_results` gives."""
    defaults, errors = cls.config_class().to_dict(), []
    if cls.forward is torch.nn.Module.forward:
        raise NotImplementedError("it has no forward")
    tried = []
    for recipe in RECIPES + LAST_RECIPES:
        if recipe in RECIPES[2:] and all(isinstance(x, NOT_OF_SIZES) for x in errors):
            continue
        try:
            if (fields := recipe(defaults)) in tried:
                continue
            tried.append(fields)
            with torch.device("meta"):
                model = build(cls, fields)
            if sum(x.numel() for x in (*model.parameters(), *model.buffers())) > MOST_WEIGHTS:
                raise MemoryError("still large")
            model = harness.fill_weights(build(cls, fields).float())
        except Exception as error:
            errors.append(error)
            continue
        for complete in (dict, partial(with_further_inputs, model)):
            for make_inputs in candidate_inputs(model):
                try:
                    if inputs := complete(make_inputs()):
                        return fields, inputs, *stable_results(model, inputs)
                except Exception as error:
                    errors.append(error)
    for error in errors:
        traceback.print_exception(error, limit=-1, chain=False)
    raise errors[0] if errors else LookupError("no rule gives its inputs")


@torch.no_grad()
def run(class_name):
    cls = getattr(transformers, class_name)
    path = harness.parse_options().folder / f"{class_name}.setup"
    share_random_numbers()
    if not harness.IS_STANDIN:
        *setup, results = search(cls)
        path.write_bytes(pickle.dumps(setup))
        return results
    fields, inputs, gain, choices = pickle.loads(path.read_bytes())
    model, rankings = harness.fill_weights(build(cls, fields).float()), Rankings(choices)
    results = forward(scale_weights(model, gain), inputs, rankings)
    for op, gap in rankings.widest_ties.items():
        if gap:
            harness.remarks.append(f"{op} chose otherwise among scores {gap:.1e} apart, relatively")
    return results


@torch.no_grad()
def warm_up():
    """What most models import or set up at first use is then done once, before the forks."""
    for name in ("Llava", "Mixtral", "Bart", "ResNet", "TimmWrapper", "Detr"):
        getattr(transformers, f"{name}Model")
    for cls in (transformers.LlamaModel, transformers.MixtralModel):
        if harness.IS_STANDIN:
            model = build(cls, RECIPES[0](cls.config_class().to_dict()))
            forward(model, {"input_ids": integers(3, 30, 1, LENGTH)}, Rankings())
        else:
            search(cls)


if __name__ == "__main__":
    transformers.logging.set_verbosity_error()
    torch.set_num_threads(1)
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    warm_up()
    harness.main({name: partial(run, name) for name in class_names()}, seconds=15)
