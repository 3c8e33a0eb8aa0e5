"""Libraries of models and of operations on them, each in small ordinary uses.

requirements-models.txt has their versions. The weights and data are made up, so nothing is fetched.
"""

import os
import tempfile

import harness
import numpy as np
import torch
from harness import fill_weights, gradients, images, labels, randn
from torch import nn

# ultralytics otherwise looks for a network, reports its use, and installs what it misses.
os.environ.update(HF_HUB_OFFLINE="1", YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false")


def tiny_unet():
    from diffusers import UNet2DConditionModel

    model = UNet2DConditionModel(
        sample_size=8,
        layers_per_block=1,
        block_out_channels=(16, 32),
        down_block_types=("DownBlock2D", "CrossAttnDownBlock2D"),
        up_block_types=("CrossAttnUpBlock2D", "UpBlock2D"),
        cross_attention_dim=16,
        norm_num_groups=4,
    )
    return fill_weights(model)


def diffusers_pipeline():
    """Stable Diffusion, saved and loaded, with each of the usual schedulers."""
    import diffusers

    vae = fill_weights(diffusers.AutoencoderKL(block_out_channels=(16,), norm_num_groups=4))
    scheduler = diffusers.DDIMScheduler(steps_offset=1, clip_sample=False)
    absent = dict.fromkeys(("text_encoder", "tokenizer", "safety_checker", "feature_extractor"))
    pipeline = diffusers.StableDiffusionPipeline(
        vae=vae, unet=tiny_unet(), scheduler=scheduler, requires_safety_checker=False, **absent
    )
    with tempfile.TemporaryDirectory() as folder:
        pipeline.save_pretrained(folder)
        pipeline = diffusers.DiffusionPipeline.from_pretrained(folder, **absent)
    results = {"encoded": pipeline.vae.encode(randn(1, 3, 8, 8)).latent_dist.mode()}
    for name in [
        "DDIM",
        "PNDM",
        "EulerDiscrete",
        "DPMSolverMultistep",
        "UniPCMultistep",
        "LMSDiscrete",
    ]:
        pipeline.scheduler = getattr(diffusers, f"{name}Scheduler").from_config(scheduler.config)
        results[name] = pipeline(
            prompt_embeds=randn(1, 5, 16),
            negative_prompt_embeds=randn(1, 5, 16, name="negative"),
            latents=randn(1, 4, 8, 8),
            num_inference_steps=4,
            guidance_scale=2.0,
            output_type="np",
        ).images
    return results


def diffusers_training():
    from diffusers import DDPMScheduler

    unet, noise, steps = tiny_unet(), randn(2, 4, 8, 8, name="noise"), torch.tensor([10, 700])
    unet.enable_gradient_checkpointing()
    noisy = DDPMScheduler().add_noise(randn(2, 4, 8, 8), noise, steps)
    predicted = unet(noisy, steps, randn(2, 5, 16)).sample
    return gradients(nn.functional.mse_loss(predicted, noise), unet)


def diffusers_flux():
    from diffusers import FluxTransformer2DModel

    model = FluxTransformer2DModel(
        in_channels=4,
        num_layers=1,
        num_single_layers=1,
        attention_head_dim=16,
        num_attention_heads=2,
        joint_attention_dim=8,
        pooled_projection_dim=8,
        axes_dims_rope=(4, 4, 8),
    )
    ids = {"img_ids": labels(4, 16, 3), "txt_ids": torch.zeros(5, 3)}
    inputs = randn(1, 16, 4), randn(1, 5, 8), randn(1, 8), torch.tensor([0.3])
    return fill_weights(model)(*inputs, **ids).sample


def einops_functions_and_layers():
    import einops
    from einops.layers.torch import EinMix, Rearrange, Reduce

    x = randn(2, 3, 4, 6)
    model = nn.Sequential(
        Rearrange("b c h w -> b (h w) c"),
        EinMix("b t c -> b t d", weight_shape="c d", bias_shape="d", c=3, d=5),
        Reduce("b t d -> b d", "max"),
    )
    packed, shapes = einops.pack([x, x[:, 0]], "b * w")
    return (
        [einops.reduce(x, "b c (h 2) w -> b h", how) for how in ("min", "sum", "mean", "prod")],
        einops.repeat(x, "b c h w -> b (c 2) w h"),
        einops.einsum(x, x, "b c h w, b d h w -> b c d"),
        einops.unpack(packed, shapes, "b * w"),
        gradients(fill_weights(model)(x).square().sum(), model),
    )


def kornia_filters():
    from kornia import color, enhance, filters, morphology

    x = images(2, 3, 24, 24)
    return {
        "gaussian": filters.gaussian_blur2d(x, (5, 5), (1.5, 1.5)),
        "median": filters.median_blur(x, (3, 3)),
        "box": filters.box_blur(x, (3, 3)),
        "bilateral": filters.bilateral_blur(x, (3, 3), 0.1, (1.0, 1.0)),
        "sobel": filters.sobel(x),
        "canny": filters.canny(x),
        "colors": [color.rgb_to_hsv(x), color.rgb_to_lab(x), color.rgb_to_grayscale(x)],
        "enhanced": [enhance.equalize(x), enhance.adjust_hue(x, 0.5), enhance.sharpness(x, 0.5)],
        "clahe": enhance.equalize_clahe(x, grid_size=(2, 2)),
        "opening": morphology.opening(x, torch.ones(3, 3)),
    }


def kornia_geometry():
    from kornia import feature, geometry

    x = images(1, 1, 32, 32)
    corners = torch.tensor([[[0.0, 0], [31, 0], [31, 31], [0, 31]]])
    matrix = geometry.get_perspective_transform(corners, corners + randn(1, 4, 2))
    points = 31 * images(1, 12, 2)
    return {
        "warped": geometry.warp_perspective(x, matrix, (24, 24)),
        "rotated": geometry.rotate(x, torch.tensor([30.0])),
        "resized": geometry.resize(x, (11, 13), antialias=True),
        "pyramid": geometry.pyrdown(x),
        "fitted": geometry.find_homography_dlt(points, geometry.transform_points(matrix, points)),
        "rotation": geometry.axis_angle_to_rotation_matrix(randn(4, 3)),
        "harris": feature.harris_response(x),
        "sift": feature.SIFTDescriptor(32)(x),
        "matches": feature.match_mnn(randn(9, 8), randn(7, 8, name="other")),
    }


def kornia_training():
    """The random ranges have no width, so that both sides draw the same."""
    from kornia import augmentation, losses

    augment = augmentation.AugmentationSequential(
        augmentation.RandomHorizontalFlip(p=1),
        augmentation.RandomAffine((20, 20), p=1),
        augmentation.ColorJitter(brightness=(1.2, 1.2)),
        augmentation.RandomGaussianBlur((3, 3), (1, 1), p=1),
        augmentation.CenterCrop(16),
    )
    x, target = images(2, 3, 20, 20).requires_grad_(), labels(3, 2, 16, 16)
    y = augment(x)
    terms = [
        losses.ssim_loss(y, images(2, 3, 16, 16), 5),
        losses.dice_loss(y, target),
        losses.focal_loss(y, target, alpha=0.5, reduction="mean"),
    ]
    return y, terms, torch.autograd.grad(sum(terms), x)


def open_clip_training():
    import open_clip
    from PIL import Image

    sizes = {"layers": 2, "width": 32}
    vision = {"image_size": 32, "patch_size": 8, "head_width": 16, **sizes}
    model = fill_weights(open_clip.CLIP(16, vision, {"heads": 2, **sizes}))
    prepare = open_clip.image_transform(32, is_train=False)
    pictures = labels(256, 2, 40, 48, 3).byte().numpy()
    batch = torch.stack([prepare(Image.fromarray(picture)) for picture in pictures])
    text = open_clip.tokenize(["a photo of a cat", "a diagram"])
    features = model(batch, text)
    return text, features, gradients(open_clip.ClipLoss()(*features), model)


def segmentation_models():
    import segmentation_models_pytorch as smp

    x, target, results = randn(2, 3, 32, 32), labels(3, 2, 32, 32), {}
    for name in ("Unet", "FPN", "DeepLabV3Plus", "Segformer"):
        model = smp.create_model(name, "mobilenet_v2", encoder_weights=None, classes=3)
        results[name] = scores = fill_weights(model).eval()(x)
    kinds = smp.losses.DiceLoss, smp.losses.FocalLoss, smp.losses.JaccardLoss, smp.losses.LovaszLoss
    loss = sum(kind("multiclass")(scores, target) for kind in kinds)
    counts = smp.metrics.get_stats(target.flip(0), target, "multiclass", num_classes=3)
    return results, gradients(loss, model), smp.metrics.iou_score(*counts)


def torchdiffeq_solvers():
    from torchdiffeq import odeint, odeint_adjoint, odeint_event

    class Field(nn.Linear):
        def forward(self, t, y):
            return super().forward(y).tanh() - t * y

    field, start, times = fill_weights(Field(3, 3)), randn(4, 3), torch.linspace(0, 1, 5)
    methods = "dopri5", "bosh3", "rk4", "implicit_adams"
    paths = [odeint(field, start, times, rtol=1e-5, atol=1e-6, method=x) for x in methods]
    loss = odeint_adjoint(field, start, times, rtol=1e-5, atol=1e-6).square().sum()
    halved = odeint_event(lambda t, y: -y, torch.ones(1), times[0], event_fn=lambda t, y: y - 0.5)
    return paths, gradients(loss, field), halved


def captum_attributions():
    from captum import attr

    layers = nn.Conv2d(2, 4, 3), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten(), nn.Linear(16, 3)
    model, x = fill_weights(nn.Sequential(*layers)).eval(), randn(2, 2, 6, 6).requires_grad_()
    whole = "Saliency IntegratedGradients DeepLift GuidedBackprop Deconvolution FeatureAblation"
    by_layer = "LayerGradCam LayerConductance LayerIntegratedGradients LayerFeatureAblation"
    methods = {name: getattr(attr, name)(model) for name in whole.split()}
    methods |= {name: getattr(attr, name)(model, model[0]) for name in by_layer.split()}
    results = {name: method.attribute(x, target=1) for name, method in methods.items()}
    results["Occlusion"] = attr.Occlusion(model).attribute(x, (1, 3, 3), target=1)
    thirds = torch.arange(6).expand(1, 2, 6, 6) // 2
    results["Shapley"] = attr.ShapleyValues(model).attribute(x, target=1, feature_mask=thirds)
    results["LRP"] = attr.LRP(nn.Sequential(model[4])).attribute(randn(2, 16), target=1)
    return results


def whisper_decoding():
    import whisper

    sizes = whisper.ModelDimensions(80, 50, 32, 2, 2, 51865, 32, 32, 2, 2)
    model = fill_weights(whisper.Whisper(sizes)).eval()
    mel = whisper.log_mel_spectrogram(0.1 * randn(16000))
    results = [mel, model(mel[None], labels(1000, 1, 6)), model.alignment_heads.to_dense()]
    for beams in (None, 3):
        options = whisper.DecodingOptions(fp16=False, sample_len=6, beam_size=beams)
        decoded = whisper.decode(model, mel, options)
        results += [decoded.language, decoded.tokens, decoded.avg_logprob]
    return results


def in_ultralytics(use):
    """Keeps its settings out of the user's home."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["YOLO_CONFIG_DIR"] = folder
        import ultralytics

        ultralytics.settings.update(sync=False, runs_dir=folder)
        yolo = ultralytics.YOLO("yolo26n.yaml")
        fill_weights(yolo.model)
        return use(yolo, folder)


def ultralytics_prediction():
    """Without `nms=False` it ends in torchvision's compiled `nms`, which cannot be loaded."""

    def predict(yolo, folder):
        yolo.save(f"{folder}/model.pt")
        picture = labels(256, 48, 64, 3).byte().numpy()
        found = type(yolo)(f"{folder}/model.pt").predict(picture, imgsz=64, max_det=5, nms=False)
        return found[0].boxes.data

    return in_ultralytics(predict)


def ultralytics_loss():
    def loss(yolo, folder):
        from ultralytics.cfg import get_cfg

        model = yolo.model.train()
        model.args = get_cfg()
        batch = {
            "img": images(2, 3, 96, 96),
            "batch_idx": torch.tensor([0.0, 1]),
            "cls": torch.tensor([[3.0], [7]]),
            "bboxes": torch.tensor([[0.5, 0.5, 0.6, 0.7], [0.4, 0.6, 0.7, 0.5]]),
        }
        return gradients(model(batch)[0].sum(), model)

    return in_ultralytics(loss)


def monai_transforms():
    """Its loader seeds the transforms from torch's generator, so they are left no choice."""
    from monai import data, transforms

    prepare = transforms.Compose(
        [
            transforms.EnsureChannelFirstd("image", channel_dim="no_channel"),
            transforms.Spacingd("image", pixdim=(1.5, 1.5, 2.0)),
            transforms.NormalizeIntensityd("image"),
            transforms.RandRotated("image", range_x=(0.4, 0.4), prob=1),
            transforms.RandFlipd("image", prob=1),
            transforms.GaussianSmoothd("image", sigma=1),
            transforms.ResizeWithPadOrCropd("image", (8, 8, 8)),
        ]
    )
    scans = [{"image": data.MetaTensor(x, affine=np.eye(4))} for x in randn(2, 12, 14, 12)]
    batch = next(iter(data.DataLoader(data.Dataset(scans, prepare), batch_size=2)))
    first = data.decollate_batch(batch)[0]["image"]
    return batch["image"], batch["image"].affine, first, first.affine, type(first).__name__


def monai_segmentation():
    from monai import data, inferers, losses, metrics, networks, utils

    utils.set_determinism(0)
    model = fill_weights(networks.nets.UNet(3, 1, 2, (4, 8, 8), (2, 2), num_res_units=1))
    x, target = data.MetaTensor(randn(2, 1, 16, 16, 16)), labels(2, 2, 1, 16, 16, 16)
    loss = losses.DiceCELoss(to_onehot_y=True, softmax=True)(model(x), target)
    with torch.no_grad():
        scores = inferers.sliding_window_inference(x, (8, 8, 8), 9, model, mode="gaussian")
        basic = fill_weights(networks.nets.BasicUNet(2, features=(4,) * 6))(randn(1, 1, 32, 32))
    return gradients(loss, model), scores, basic, metrics.DiceMetric()(x > 0, target)


if __name__ == "__main__":
    harness.let_torchvision_import()
    harness.main(
        [
            diffusers_pipeline,
            diffusers_training,
            diffusers_flux,
            einops_functions_and_layers,
            kornia_filters,
            kornia_geometry,
            kornia_training,
            open_clip_training,
            segmentation_models,
            torchdiffeq_solvers,
            captum_attributions,
            whisper_decoding,
            ultralytics_prediction,
            ultralytics_loss,
            monai_transforms,
            monai_segmentation,
        ]
    )
