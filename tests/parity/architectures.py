"""Small copies of well-known models, with random weights, for test_exported_models.py."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import nn

WORDS = 50
TEXT = {"vocab_size": WORDS, "max_position_embeddings": 64}
FIRST_AND_LAST = {"bos_token_id": 1, "eos_token_id": 2}
BLOCK = {
    "hidden_size": 16,
    "intermediate_size": 24,
    "num_hidden_layers": 1,
    "num_attention_heads": 4,
}
DECODER = {**TEXT, **BLOCK, "num_key_value_heads": 2, "use_cache": False}
ENCODER_AND_DECODER = {
    "d_model": 16,
    **{f"{half}_layers": 1 for half in ("encoder", "decoder")},
    **{f"{half}_attention_heads": 2 for half in ("encoder", "decoder")},
    **{f"{half}_ffn_dim": 24 for half in ("encoder", "decoder")},
}


class Case(NamedTuple):
    """The sizes in which the two sets of inputs differ are dynamic."""

    model: nn.Module
    traced: tuple
    checked: tuple


ARCHITECTURES: dict[str, Callable[[], Case]] = {}


def architecture(make):
    ARCHITECTURES[make.__name__] = make
    return make


class Calling(nn.Module):
    """Takes tensors by position, and returns function(model, *tensors)."""

    def __init__(self, model, function):
        super().__init__()
        self.model, self.function = model, function

    def forward(self, *tensors):
        return self.function(self.model, *tensors)


def build(name):
    """Weights that begin as zeros or ones would hide a wrong op, so all of them are disturbed."""
    torch.manual_seed(0)
    case = ARCHITECTURES[name]()
    for key, tensor in case.model.state_dict().items():
        if tensor.is_floating_point():
            noise = torch.randn_like(tensor) / 10
            tensor += noise.abs() if key.endswith("running_var") else noise
    case.model.eval()
    return case


@cache
def timm_models():
    # PyPI's torchvision, which timm imports, is a CUDA build. Beside a CPU PyTorch it lacks these.
    for name in ("nms", "qnms") if torch.__version__.endswith("+cpu") else ():
        schema = "(Tensor dets, Tensor scores, float iou_threshold) -> Tensor"
        torch.library.define(f"torchvision::{name}", schema)
    import timm

    return timm.models


def pretrained_kind(class_name, **config):
    timm_models()
    import transformers

    model_class = getattr(transformers, class_name)
    return model_class(model_class.config_class(**config))


def on_images(model, traced=(32, 32), checked=(32, 32)):
    return Case(model, (torch.randn(2, 3, *traced),), (torch.randn(3, 3, *checked),))


def on_text(model, function=lambda m, ids, mask: m(ids, attention_mask=mask)[0]):
    return Case(Calling(model, function), padded_text(2, 7), padded_text(3, 11))


def padded_text(batch, length):
    mask = torch.ones(batch, length, dtype=torch.long)
    mask[-1, length // 2 :] = 0
    return torch.randint(3, WORDS, (batch, length)), mask


def translating(model, ids, mask):
    return model(ids, attention_mask=mask, decoder_input_ids=ids.flip(1), use_cache=False)[0]


def on_sequences(model, function, lengths=(5, 5)):
    traced, checked = torch.randn(2, lengths[0], 8), torch.randn(3, lengths[1], 8)
    return Case(Calling(model, function), (traced,), (checked,))


def inverted_residuals(model_class, blocks, **options):
    arguments = timm_models()._efficientnet_builder.decode_arch_def([[x] for x in blocks])
    return model_class(arguments, num_classes=5, stem_size=8, num_features=16, **options)


@architecture
def resnet():
    models = timm_models().resnet
    model = models.ResNet(models.BasicBlock, (1, 1, 0, 0), channels=(64, 8, 8, 8), num_classes=5)
    return on_images(model, checked=(45, 38))


@architecture
def densenet():
    model = timm_models().densenet.DenseNet(4, (1, 1), num_classes=5)
    return on_images(model)


@architecture
def efficientnet():
    blocks = ["ir_r1_k3_s2_e2_c8_se0.25"]
    model_class = timm_models().efficientnet.EfficientNet
    return on_images(inverted_residuals(model_class, blocks, act_layer=nn.SiLU, pad_type="same"))


@architecture
def mobilenet_v3():
    blocks = ["ds_r1_k3_s1_e1_c8_nre", "ir_r1_k5_s2_e2_c16_se0.25"]
    model_class = timm_models().mobilenetv3.MobileNetV3
    return on_images(inverted_residuals(model_class, blocks, act_layer=nn.Hardswish))


@architecture
def convnext_v2():
    options = {"depths": (1, 1, 0, 0), "dims": (8, 16, 16, 16), "use_grn": True}
    return on_images(timm_models().convnext.ConvNeXt(num_classes=5, **options))


@architecture
def vit():
    options = {"embed_dim": 16, "depth": 1, "num_heads": 2, "init_values": 0.5}
    return on_images(timm_models().VisionTransformer(32, 8, num_classes=5, **options))


@architecture
def swin():
    options = {"embed_dim": 8, "depths": (2,), "num_heads": (2,), "window_size": 4}
    return on_images(timm_models().SwinTransformer(32, num_classes=5, **options))


@architecture
def mlp_mixer():
    options = {"img_size": 32, "patch_size": 8, "num_blocks": 1, "embed_dim": 16}
    return on_images(timm_models().MlpMixer(num_classes=5, **options))


@architecture
def bert():
    return on_text(pretrained_kind("BertForMaskedLM", **TEXT, **BLOCK))


@architecture
def roberta():
    def loss(model, ids, mask):
        return model(ids, attention_mask=mask, labels=ids[:, 0] % 2)[:2]

    return on_text(pretrained_kind("RobertaForSequenceClassification", **TEXT, **BLOCK), loss)


@architecture
def deberta():
    relative = {"relative_attention": True, "pos_att_type": ["c2p", "p2c"], "position_buckets": 8}
    return on_text(pretrained_kind("DebertaV2Model", **TEXT, **BLOCK, **relative))


@architecture
def t5():
    sizes = {"d_model": 16, "d_kv": 4, "d_ff": 24, "num_layers": 1, "num_heads": 2}
    return on_text(pretrained_kind("T5Model", vocab_size=WORDS, **sizes), translating)


@architecture
def gpt2():
    sizes = {"n_positions": 64, "n_embd": 16, "n_layer": 1, "n_head": 2}
    # PyTorch cannot decompose this model with its fused attention.
    options = {"attn_implementation": "eager", "use_cache": False, **FIRST_AND_LAST}
    return on_text(pretrained_kind("GPT2LMHeadModel", vocab_size=WORDS, **options, **sizes))


@architecture
def llama():
    return on_text(pretrained_kind("LlamaForCausalLM", **DECODER))


@architecture
def qwen3():
    return on_text(pretrained_kind("Qwen3Model", **DECODER, head_dim=8))


@architecture
def mixtral():
    """Each window reaches a real token, or the decomposed softmax would have NaN gradients."""
    return on_text(
        pretrained_kind("MixtralModel", **DECODER, num_local_experts=4, sliding_window=7)
    )


@architecture
def whisper():
    tokens = {f"{each}_token_id": 1 for each in ("pad", "bos", "eos", "decoder_start")}
    sizes = {"vocab_size": WORDS, "num_mel_bins": 8, "max_source_positions": 10}
    model = pretrained_kind("WhisperModel", **ENCODER_AND_DECODER, **sizes, **tokens)
    caller = Calling(model, lambda m, mel, ids: m(mel, decoder_input_ids=ids, use_cache=False)[0])
    traced, checked = ((torch.randn(n, 8, 20), padded_text(n, 3 * n)[0]) for n in (2, 3))
    return Case(caller, traced, checked)


@architecture
def wav2vec2():
    filters = {"conv_dim": (8, 8), "conv_stride": (5, 2), "conv_kernel": (10, 3)}
    positions = {"num_conv_pos_embeddings": 8, "num_conv_pos_embedding_groups": 2}
    model = pretrained_kind("Wav2Vec2ForCTC", **BLOCK, **filters, **positions)
    caller = Calling(model, lambda m, sound: m(sound).logits)
    return Case(caller, (torch.randn(2, 200),), (torch.randn(3, 317),))


@architecture
def clip():
    vision = {**BLOCK, "image_size": 32, "patch_size": 16}
    text = {**TEXT, **BLOCK, **FIRST_AND_LAST}
    model = pretrained_kind("CLIPModel", text_config=text, vision_config=vision, projection_dim=8)
    caller = Calling(model, lambda m, ids, images: m(ids, images).logits_per_image)
    traced, checked = ((padded_text(n, 7)[0], torch.randn(n + 2, 3, 32, 32)) for n in (2, 3))
    return Case(caller, traced, checked)


@architecture
def segformer():
    stages = {"num_encoder_blocks": 2, "depths": [1, 1], "hidden_sizes": [8, 16]}
    options = {"num_attention_heads": [1, 2], "sr_ratios": [2, 1], "decoder_hidden_size": 8}
    model = pretrained_kind("SegformerForSemanticSegmentation", **stages, **options)
    return on_images(Calling(model, lambda m, images: m(images).logits))


@architecture
def transformer():
    def forward(model, x):
        causal = nn.Transformer.generate_square_subsequent_mask(x.shape[1])
        return model(x, x.flip(1), tgt_mask=causal, tgt_is_causal=True)

    return on_sequences(nn.Transformer(8, 2, 1, 1, 12, batch_first=True), forward, (5, 9))


@architecture
def lstm():
    model = nn.LSTM(8, 6, bidirectional=True, batch_first=True, proj_size=4)
    return on_sequences(model, lambda m, x: m(x), (3, 3))


@architecture
def gru():
    return on_sequences(nn.GRU(8, 6, num_layers=2, batch_first=True), lambda m, x: m(x), (3, 3))


@architecture
def unet_3d():
    def forward(layers, x):
        fine = layers[:3](x)
        coarse = F.interpolate(F.max_pool3d(fine, 2), scale_factor=2.0, mode="trilinear")
        return layers[3:](torch.cat([fine, coarse], 1))

    down = [nn.Conv3d(1, 4, 3, padding=1), nn.InstanceNorm3d(4, affine=True), nn.PReLU(4)]
    up = [nn.ConvTranspose3d(8, 4, 2, 2), nn.GroupNorm(2, 4), nn.AdaptiveAvgPool3d(3)]
    traced, checked = torch.randn(2, 1, 4, 4, 4), torch.randn(3, 1, 4, 4, 4)
    return Case(Calling(nn.Sequential(*down, *up), forward), (traced,), (checked,))


@architecture
def spatial_transformer():
    def forward(layers, x):
        grid = F.affine_grid(layers(x).view(-1, 2, 3), x.shape, align_corners=False)
        return F.pixel_shuffle(F.grid_sample(x, grid, align_corners=False)[:, [0, 1, 2, 0]], 2)

    layers = [nn.ReflectionPad2d(1), nn.Conv2d(3, 6, 3), nn.ELU(), nn.AdaptiveMaxPool2d(1)]
    return on_images(Calling(nn.Sequential(*layers), forward), (8, 8), (8, 8))


@architecture
def recommender():
    def forward(layers, ids, dense):
        features = torch.stack([layers[0](ids), layers[1](dense, dense)], 1)
        rows, columns = torch.triu_indices(2, 2)
        return torch.bmm(features, features.mT)[:, rows, columns], torch.cdist(dense, features[0])

    layers = nn.ModuleList([nn.EmbeddingBag(WORDS, 8), nn.Bilinear(8, 8, 8)])
    traced, checked = ((padded_text(n, 4)[0], torch.randn(n, 8)) for n in (2, 3))
    return Case(Calling(layers, forward), traced, checked)


@architecture
def vocoder():
    def forward(model, sound):
        window = torch.hann_window(16)
        spectrum = torch.stft(sound, 16, 4, window=window, return_complex=True)
        return model(spectrum.abs().log1p()), torch.fft.irfft(spectrum, dim=1)

    normed = nn.utils.parametrizations.weight_norm(nn.ConvTranspose1d(9, 4, 4, 2))
    model = nn.Sequential(normed, nn.LeakyReLU(), nn.BatchNorm1d(4), nn.GLU(1))
    return Case(Calling(model, forward), (torch.randn(2, 64),), (torch.randn(3, 64),))
