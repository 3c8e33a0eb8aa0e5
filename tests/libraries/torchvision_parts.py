"""Compares torchvision's Python part with itself on PyTorch: models, transforms, data and ops."""

import copy
import importlib
import io
import struct
import tempfile
from functools import partial
from pathlib import Path

import harness
import numpy as np
import torch
from harness import fill_weights, generator, randn
from image_models import forward_pass
from PIL import Image

harness.let_torchvision_import()
from torchvision import datasets, models, ops, tv_tensors, utils  # noqa: E402
from torchvision import transforms as v1  # noqa: E402
from torchvision.transforms import v2  # noqa: E402

H, W = 24, 32
BICUBIC, BILINEAR, NEAREST, NEAREST_EXACT = (
    v1.InterpolationMode(name) for name in ("bicubic", "bilinear", "nearest", "nearest-exact")
)


def pixels(name="image", shape=(H, W, 3)):
    return generator(name).integers(256, size=shape, dtype=np.uint8)


def image():
    return torch.from_numpy(pixels()).permute(2, 0, 1).contiguous()


def boxes():
    return torch.tensor([[2.0, 3, 12, 14], [8, 1, 30, 20], [5, 6, 9, 23]])


def masks():
    return torch.from_numpy(pixels("masks", (3, H, W))) > 250


def within_two_levels(picture):
    """The harness's tolerance is relative. The mean shows that few pixels are off at all."""
    levels = np.array(picture.tolist(), float)
    return str(picture.dtype), levels + 2 / harness.TOLERANCE, levels.mean()


def described(value, is_rounded=False):
    """With the types, which tv_tensors must keep, and with pictures as arrays."""
    if isinstance(value, dict):
        return {key: described(item, is_rounded) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [described(item, is_rounded) for item in value]
    kept = np.array(value) if isinstance(value, Image.Image) else value
    if is_rounded and str(kept.dtype).endswith("uint8"):
        kept = within_two_levels(kept)
    return type(value).__name__, kept, getattr(value, "canvas_size", None)


def draw_from_numpy():
    """A seed gives other numbers in each library. Its own functions still give shape and dtype."""
    stream = generator("draws")

    def replace(owner, name, draw):
        def function(*args, **kwargs):
            result = original(*args, **kwargs)
            return result.copy_(torch.tensor(draw(tuple(result.shape), *args, **kwargs)))

        original = getattr(owner, name)
        setattr(owner, name, function)

    def integers(shape, *args, **kwargs):
        bounds = *args, kwargs.get("low"), kwargs.get("high")
        return stream.integers(*(x for x in bounds if isinstance(x, int)), size=shape)

    def normal(shape, *args, **kwargs):
        return stream.standard_normal(shape)

    replace(torch, "rand", lambda shape, *args, **kwargs: stream.random(shape))
    replace(torch, "randint", integers)
    replace(torch, "randn", normal)
    replace(torch, "randn_like", normal)
    replace(torch, "randperm", lambda shape, n, **kwargs: stream.permutation(n))
    replace(torch, "multinomial", lambda shape, p, n: stream.integers(len(p), size=shape))
    replace(
        torch, "_sample_dirichlet", lambda shape, x: stream.dirichlet([1] * shape[-1], shape[:-1])
    )
    replace(torch.Tensor, "uniform_", lambda shape, x, a, b, **_: stream.uniform(a, b, shape))
    replace(torch.Tensor, "normal_", normal)
    replace(torch.Tensor, "bernoulli_", lambda shape, x, p: stream.random(shape) < p)
    torch.distributions.Beta.sample = lambda self, shape: torch.rand(1)


# ---- Models

NO_BACKBONE = {"weights_backbone": None}
SMALL_HEAD = {"num_classes": 10}
CLASSIFIERS = """
    alexnet convnext_tiny densenet121 efficientnet_b0 mnasnet0_5 mobilenet_v2 mobilenet_v3_small
    regnet_y_400mf resnet18 shufflenet_v2_x0_5 squeezenet1_1 swin_t swin_v2_t vgg11_bn
"""
MODELS = {
    **dict.fromkeys(CLASSIFIERS.split(), (SMALL_HEAD, (2, 3, 64, 64))),
    "googlenet": ({"init_weights": False}, (2, 3, 64, 64)),
    "inception_v3": ({"init_weights": False}, (2, 3, 80, 80)),
    "maxvit_t": ({}, (1, 3, 224, 224)),
    "vit_b_32": ({"image_size": 64}, (2, 3, 64, 64)),
    "deeplabv3_mobilenet_v3_large": (NO_BACKBONE, (2, 3, 64, 64)),
    "fcn_resnet50": (NO_BACKBONE, (1, 3, 32, 32)),
    "lraspp_mobilenet_v3_large": (NO_BACKBONE, (2, 3, 64, 64)),
    "r2plus1d_18": (SMALL_HEAD, (1, 3, 4, 16, 16)),
}


def model_case(name):
    options, shape = MODELS[name]
    return forward_pass(partial(models.get_model, name, **options), *shape)


# ---- Transforms

MEAN, STD = [0.4, 0.5, 0.6], [0.2, 0.3, 0.25]
IN_BOTH_VERSIONS = """
    AugMix(); AutoAugment(); RandAugment(); TrivialAugmentWide(); CenterCrop((30, 20))
    ColorJitter(0.4, 0.4, 0.4, 0.2); ConvertImageDtype(torch.float16); ElasticTransform(20.0, 3.0)
    FiveCrop(8); TenCrop(8); GaussianBlur(5); Grayscale(3); Normalize(MEAN, STD); PILToTensor()
    Pad(2, 7); Pad((1, 2, 3, 4), padding_mode="reflect"); Pad(3, padding_mode="symmetric")
    Pad(2, padding_mode="edge"); RandomAdjustSharpness(2, p=1); RandomAutocontrast(1)
    RandomAffine(30, (0.1, 0.1), (0.8, 1.2), 10, BILINEAR, fill=1); RandomCrop(16, padding=4)
    RandomEqualize(1); RandomErasing(1, value="random"); RandomGrayscale(1); RandomInvert(1)
    RandomHorizontalFlip(); RandomVerticalFlip(1); RandomPerspective(p=1); RandomPosterize(3, 1)
    RandomResizedCrop(16); RandomRotation(40, expand=True); RandomSolarize(0.5, 1); ToTensor()
    Resize(11); Resize(40, BICUBIC); Resize(11, BICUBIC); Resize(11, antialias=False)
    Resize(13, NEAREST); Resize(13, NEAREST_EXACT); ToPILImage()
"""
IN_VERSION_2 = """
    ClampBoundingBoxes(); ClampKeyPoints(); ConvertBoundingBoxFormat("CXCYWH"); GaussianNoise()
    RGB(); RandomChannelPermutation(); RandomIoUCrop(); RandomPhotometricDistort(p=1)
    RandomResize(10, 20); RandomShortestSize([10, 14]); RandomZoomOut(p=1); ScaleJitter((16, 16))
    SanitizeBoundingBoxes(5); ToDtype(torch.float32, scale=True); ToImage(); ToPureTensor()
    RandomChoice([v2.Pad(1), v2.Pad(2)]); RandomOrder([v2.Pad(1), v2.Resize(9)])
    UniformTemporalSubsample(2)
"""
# These sum floats and round them to bytes, and a sum at a tie may go either way. Some do it twice.
ROUNDING = ("Aug", "AutoAug", "RandAug", "ElasticTransform", "GaussianBlur", "RandomAffine")


def annotated_image():
    return {
        "image": tv_tensors.Image(image()),
        "boxes": tv_tensors.BoundingBoxes(boxes(), format="XYXY", canvas_size=(H, W)),
        "points": tv_tensors.KeyPoints(boxes()[:, :2], canvas_size=(H, W)),
        "mask": tv_tensors.Mask(masks().byte()),
        "labels": torch.arange(3),
    }


INPUTS = {
    "pil": lambda: Image.fromarray(pixels()),
    "bytes": image,
    "floats": lambda: image() / 255,
    "annotated": annotated_image,
    "video": lambda: tv_tensors.Video(torch.stack([image(), ~image(), image() // 2])),
}


def transform_case(version, call):
    """A kind of input that a transform refuses must be refused in the same way."""
    transform, results = eval(f"{version}.{call}"), {}
    for kind in list(INPUTS)[: 3 if version == "v1" else None]:
        try:
            outputs = [transform(INPUTS[kind]()) for _ in range(4)]
        except (AttributeError, IndexError, TypeError, ValueError) as error:
            results[kind] = type(error).__name__
        else:
            results[kind] = described(outputs, call.startswith(ROUNDING))
    assert not all(isinstance(result, str) for result in results.values())
    return results


def transform_cases():
    for version, text in ("v1", IN_BOTH_VERSIONS), ("v2", IN_BOTH_VERSIONS + IN_VERSION_2):
        for line in text.splitlines():
            for call in filter(None, map(str.strip, line.split(";"))):
                yield f"{version}.{call}", partial(transform_case, version, call)


def batch_mixing():
    batch = randn(4, 3, H, W), torch.arange(4)
    return [mix(num_classes=4)(*batch) for mix in (v2.CutMix, v2.MixUp)]


def presets():
    weights = models.ResNet18_Weights, models.segmentation.FCN_ResNet50_Weights
    return [x.DEFAULT.transforms()(INPUTS[kind]()) for x in weights for kind in ("pil", "floats")]


def tv_tensor_types():
    box = annotated_image()["boxes"]
    results = [box + 1, box.clone(), box.to(torch.int64), box.detach(), box[0], copy.deepcopy(box)]
    results += [tv_tensors.wrap(box * 2, like=box), box.clone().add_(1), box.sum(), repr(box)]
    with tv_tensors.set_return_type("TVTensor"):
        results += [box + 1, torch.cat([box, box]), box.unbind(0)]
    torch.save(box, file := io.BytesIO())
    results.append(torch.load(io.BytesIO(file.getvalue()), weights_only=False))
    leaf = tv_tensors.Image(image() / 255, requires_grad=True)
    v2.functional.resize(leaf, [9, 9]).sum().backward()
    return described([*results, leaf.grad, tv_tensors.Image(INPUTS["pil"]())])


# ---- Datasets and pictures


def batches(dataset):
    return list(torch.utils.data.DataLoader(dataset, batch_size=3))


def image_folder():
    with tempfile.TemporaryDirectory() as root:
        for name in ("cat/a", "cat/b", "dog/a", "dog/b"):
            Path(root, name).parent.mkdir(exist_ok=True)
            Image.fromarray(pixels(name)).save(f"{root}/{name}.png")
        transform = v2.Compose([v2.ToImage(), v2.RandomCrop(16), v2.ToDtype(torch.float32, True)])
        return batches(datasets.ImageFolder(root, transform))


def fake_data():
    return batches(datasets.FakeData(5, (3, 8, 8), transform=v1.ToTensor()))


def mnist():
    with tempfile.TemporaryDirectory() as root:
        (raw := Path(root, "MNIST", "raw")).mkdir(parents=True)
        for part in ("train", "t10k"):
            digits = struct.pack(">4i", 0x803, 5, 28, 28) + pixels(part, (5, 28, 28)).tobytes()
            (raw / f"{part}-images-idx3-ubyte").write_bytes(digits)
            labels = struct.pack(">2i5B", 0x801, 5, 3, 1, 4, 1, 5)
            (raw / f"{part}-labels-idx1-ubyte").write_bytes(labels)
        return batches(datasets.MNIST(root, transform=v1.ToTensor()))


def grids():
    batch = randn(5, 3, 6, 7)
    utils.save_image(batch, file := io.BytesIO(), "png", nrow=2, normalize=True)
    each_scaled = utils.make_grid(batch[:, :1], 3, normalize=True, scale_each=True, pad_value=1)
    return utils.make_grid(list(batch)), each_scaled, np.array(Image.open(file))


def drawings():
    return [
        utils.draw_bounding_boxes(image(), boxes(), colors="red", fill=True),
        utils.draw_segmentation_masks(image(), masks()),
        utils.draw_keypoints(image(), boxes().view(3, 2, 2), connectivity=[(0, 1)], colors="blue"),
        utils.flow_to_image(randn(2, H, W)),
    ]


# ---- Ops


def box_ops():
    a, b = boxes(), boxes().flip(0) + 1
    overlaps = ops.box_iou, ops.generalized_box_iou, ops.distance_box_iou, ops.complete_box_iou
    losses = ops.generalized_box_iou_loss, ops.distance_box_iou_loss, ops.complete_box_iou_loss
    return [
        [function(a, b) for function in overlaps + losses],
        [ops.box_convert(a, "xyxy", to) for to in ("xywh", "cxcywh")],
        [ops.box_area(a), ops.clip_boxes_to_image(a, (9, 9)), ops.remove_small_boxes(a, 5)],
        ops.masks_to_boxes(masks()),
        ops.sigmoid_focal_loss(a / 9, (b > 9).float()),
    ]


def random_drops():
    x = randn(4, 8, 9, 9)
    return ops.stochastic_depth(x, 0.5, "row"), ops.drop_block2d(x, 0.3, 3)


def layers():
    x = randn(4, 8, 9, 9)
    made = [ops.Conv2dNormActivation(8, 4), ops.SqueezeExcitation(8, 2), ops.MLP(9, [4, 2])]
    made += [ops.FrozenBatchNorm2d(8), ops.Permute([0, 2, 3, 1])]
    pyramid = fill_weights(ops.FeaturePyramidNetwork([8, 8], 4))
    return [
        [fill_weights(layer)(x) for layer in made],
        pyramid({"fine": x, "coarse": x[..., ::2, ::2]}),
    ]


def feature_extraction_imports():
    """Using it needs fx, and raises."""
    return importlib.import_module("torchvision.models.feature_extraction").__all__


def compiled_ops_raise():
    """As they do beside any PyTorch that torchvision's library was not built for."""
    x, regions, messages = randn(1, 2, H, W), [boxes()], set()
    calls = [
        lambda: ops.nms(boxes(), torch.ones(3), 0.5),
        lambda: ops.batched_nms(boxes(), torch.ones(3), torch.arange(3), 0.5),
        lambda: ops.roi_pool(x, regions, 2),
        lambda: ops.ps_roi_align(x, regions, 1),
        lambda: ops.deform_conv2d(x, x, randn(2, 2, 1, 1)),
    ]
    if harness.IS_STANDIN:  # PyTorch would spend minutes on compiling a version in Python
        calls.append(lambda: ops.roi_align(x, regions, 2))
    for call in calls:
        try:
            call()
        except RuntimeError as error:
            messages.add(str(error))
        else:
            messages.add("it returned")
    return sorted(messages)


if __name__ == "__main__":
    others = [batch_mixing, presets, tv_tensor_types, image_folder, fake_data, mnist, grids]
    others += [drawings, box_ops, random_drops, layers, compiled_ops_raise]
    others += [feature_extraction_imports]
    draw_from_numpy()
    harness.main(
        {f"models.{name}": partial(model_case, name) for name in MODELS}
        | dict(transform_cases())
        | {case.__name__: case for case in others}
    )
