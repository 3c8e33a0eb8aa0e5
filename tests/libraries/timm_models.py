"""Compares a forward pass of a small model from each of timm's families with PyTorch's."""

from functools import partial

import harness
from image_models import forward_pass

harness.let_torchvision_import()
import timm  # noqa: E402

SIZE = 64  # of the images, for a model that takes any
# A family that has none here is tried with the first of its models.
SMALLEST = """
    beit_base_patch16_224 eca_halonext26ts test_byobnet cait_xxs24_224 coat_lite_tiny convit_tiny
    convmixer_768_32 test_convnext cpubone_nano crossvit_tiny_240 csatv2 cs3darknet_s cspnext_tiny
    davit_tiny deepseek_vit_412m deit_tiny_distilled_patch16_224 densenet121 dla46x_c dpn48b
    edgenext_xx_small efficientformer_l1 efficientformerv2_s0 test_efficientnet efficientvim_m1
    efficientvit_b0 efficientvit_m0 emo_1m eva02_tiny_patch14_224 fasternet_t0 fastvit_t8
    focalnet_tiny_srf gcvit_xxtiny gemma4_vit_167m ghostnet_050 hardcorenas_a hgnetv2_b0
    hiera_tiny_224 sam2_hiera_tiny hrnet_w18_small iformer_t inception_next_atto lcnetv2_small
    levit_128s lowformer_b0 test_mambaout maxvit_pico_rw_256 poolformer_s12 gmlp_ti16_224
    mobilenetv3_small_050 mobilenetv5_base mobilevit_xxs mvitv2_tiny naflexvit_base_patch16_gap
    nest_tiny nextvit_small test_nfnet pit_ti_224 pvt_v2_b0 qwen3_vit_88m rdnet_tiny regnety_002
    repghostnet_050 repvit_m0_9 res2net50_48w_2s resnest14d test_resnet resnetv2_18 rexnet_100
    selecsls42 legacy_seresnet18 sequencer2d_s shvit_s1 skresnet18 starnet_s050 swiftformer_xs
    swin_tiny_patch4_window7_224 swinv2_tiny_window8_256 swinv2_cr_tiny_224 tiny_vit_5m_224
    tinynext_t tnt_s_patch16_224 tresnet_m twins_svt_small vgg11_bn visformer_tiny test_vit
    vit_tiny_r_s16_p8_224 test_vit_relpos samvit_base_patch16_224 vitamin_small_224 volo_d1_224
    ese_vovnet19b_slim_dw xception41 xcit_nano_12_p16_224
"""
# These have kinds of layers that the smallest of their family lack.
VARIANTS = """
    bat_resnext26ts caformer_s18 efficientnet_cc_b0_4e lambda_resnet26rpt_256 mixnet_s
    mobilenetv4_hybrid_medium_075 mobilevitv2_050 resnetblur18 resnetv2_50d_frn sebotnet33ts_256
    test_coatnet test_convnext3 test_efficientnet_evos test_efficientnet_gn test_vit3 test_vit4
    tf_mobilenetv3_small_075 vit_small_patch16_rope_mixed_224 vit_tiny_patch16_dinov3_qkvb
"""
SWINS = {"swin_transformer", "swin_transformer_v2", "swin_transformer_v2_cr"}
# These compute with their weights, or on their device, while they are built.
NOT_ON_META = {*SWINS, "eva", "vision_transformer_hybrid", "vitamin"}
# Fewer or narrower layers, for the families whose smallest model is large.
SHALLOW = "beit cait deepseek_vit gemma4_vit naflexvit qwen3_vit tnt vision_transformer_sam vitamin"
SHRUNK = {
    **{family: {"depth": 2} for family in SHALLOW.split()},
    **{family: {"depths": (2, 2, 2, 2), "embed_dim": 24} for family in SWINS},
    "mobilenetv5": {"channel_multiplier": 0.25},
    "sequencer": {"layers": (1, 1, 1, 1)},
    "vgg": {"mlp_ratio": 0.125},
}
LARGER_IMAGES = {
    "bat_resnext26ts": 256,
    "byoanet": 256,
    "csatv2": 256,
    "deepseek_vit": 84,
    "inception_resnet_v2": 80,
    "inception_v3": 80,
    "inception_v4": 80,
}


def cases():
    for family in timm.list_modules():
        names = timm.list_models(module=family)
        smallest = next((name for name in SMALLEST.split() if name in names), names[0])
        yield family, partial(model_case, family, smallest)
        for name in sorted({*names} & {*VARIANTS.split()}):
            yield f"{family}.{name}", partial(model_case, family, name)


def model_case(family, name):
    config = timm.models.get_pretrained_cfg(name)
    make = partial(timm.create_model, name, **SHRUNK.get(family, {}))
    size = LARGER_IMAGES.get(name) or LARGER_IMAGES.get(family, SIZE)
    shape = (1, *config.input_size) if config.fixed_input_size else (2, 3, size, size)
    return forward_pass(make, *shape, starts_on_meta=family not in NOT_ON_META)


if __name__ == "__main__":
    harness.main(dict(cases()))
