"""Libraries for images and sound, and small libraries of layers, as their quick starts use them.

requirements-text-vision-audio.txt has their versions. The weights and data are made up.
On both sides, first delete the `.so` files in torchaudio's folder `lib`.
"""

import os
import tempfile

import harness
import numpy as np
import torch
from harness import fill_weights, gradients, images, labels, randn
from torch import nn

os.environ.update(HF_HUB_OFFLINE="1", NO_ALBUMENTATIONS_UPDATE="1", LIGHTLY_DID_VERSION_CHECK="1")


def small_cnn():
    layers = [nn.Conv2d(3, 8, 3), nn.BatchNorm2d(8), nn.ReLU(), nn.Conv2d(8, 8, 3), nn.ReLU()]
    return fill_weights(
        nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(8, 3))
    )


def fastai_vision():
    from fastai.vision import all as ai

    pixels = (images(12, 16, 16, 3) * 255).byte().numpy()
    with tempfile.TemporaryDirectory() as folder:
        files = [ai.Path(folder, f"{'abc'[i % 3]}{i}.png") for i in range(12)]
        for file, image in zip(files, pixels, strict=True):
            ai.Image.fromarray(image).save(file)
        loaders = ai.DataBlock(
            (ai.ImageBlock, ai.CategoryBlock),
            get_y=ai.using_attr(ai.RegexLabeller("^(.)"), "name"),
            splitter=ai.IndexSplitter([0, 1, 2, 3]),
            item_tfms=ai.Resize(12, "squish"),
            batch_tfms=ai.Normalize.from_stats(*ai.imagenet_stats),
        ).dataloaders(files, path=folder, bs=4, shuffle=False, num_workers=0)
        learner = ai.Learner(loaders, small_cnn(), metrics=ai.accuracy, opt_func=ai.SGD)
        learner.fit_one_cycle(2, 0.1)
        results = [list(map(list, learner.recorder.values)), learner.get_preds()]
        results.append(ai.ClassificationInterpretation.from_learner(learner).confusion_matrix())
        learner.save("weights")
        learner.load("weights").export()
        results.append(ai.load_learner(f"{folder}/export.pkl").predict(files[0]))
        batch = loaders.one_batch()[0]
        for transform in ai.aug_transforms(size=8):
            batch = transform(batch, split_idx=0)
        return results, type(batch).__name__, batch.shape


def fastai_tabular():
    from fastai.tabular import all as ai

    table = ai.pd.DataFrame({"x": randn(24).numpy(), "kind": [*"abc"] * 8, "y": [*"pq"] * 12})
    loaders = ai.TabularDataLoaders.from_df(
        table,
        procs=[ai.Categorify, ai.Normalize],
        cat_names=["kind"],
        cont_names=["x"],
        y_names="y",
        valid_idx=list(range(8)),
        bs=8,
        shuffle=False,
    )
    learner = ai.tabular_learner(loaders, layers=[8])
    fill_weights(learner.model)
    learner.fit(2, 0.01)
    return learner.get_preds(), learner.predict(table.iloc[0])[1:]


def fastai_text():
    from fastai.text import all as ai

    config = {**ai.awd_lstm_clas_config, "emb_sz": 8, "n_hid": 8, "n_layers": 2}
    model = fill_weights(ai.get_text_classifier(ai.AWD_LSTM, 20, 2, seq_len=4, config=config))
    tokens = ai.TensorText(labels(20, 3, 9))
    scores = model.eval()(tokens)[0]
    model.train()(tokens)[0].sum().backward()
    return scores


def x_transformers_decoder():
    from x_transformers import AutoregressiveWrapper, Decoder, TransformerWrapper

    results, tokens = [], labels(20, 2, 8)
    for options in [{}, {"rotary_pos_emb": True, "attn_flash": True}, {"alibi_pos_bias": True}]:
        layers = Decoder(dim=16, depth=2, heads=2, ff_glu=True, use_rmsnorm=True, **options)
        model = TransformerWrapper(num_tokens=20, max_seq_len=16, attn_layers=layers)
        model = AutoregressiveWrapper(fill_weights(model))
        results += [gradients(model(tokens), model), model.generate(tokens, 4, temperature=0.0)]
    return results


def vit_pytorch_models():
    from vit_pytorch import SimpleViT, ViT, cait, na_vit

    sizes = {"image_size": 16, "patch_size": 4, "num_classes": 3}
    sizes |= {"dim": 16, "depth": 1, "heads": 2, "mlp_dim": 16}
    batch = randn(2, 3, 16, 16)
    models = map(fill_weights, [ViT(**sizes), SimpleViT(**sizes), cait.CaiT(cls_depth=1, **sizes)])
    packed = fill_weights(na_vit.NaViT(**sizes))([[batch[0], batch[1, :, :8]], [batch[1]]])
    return packed, [gradients(model(batch).square().mean(), model) for model in models]


def denoising_diffusion():
    from denoising_diffusion_pytorch import GaussianDiffusion, Unet

    unet = fill_weights(Unet(dim=8, dim_mults=(1, 2), flash_attn=True))
    model = GaussianDiffusion(unet, image_size=8, timesteps=20, sampling_timesteps=2)
    loss = model.p_losses(randn(2, 3, 8, 8), torch.tensor([3, 15]), randn(2, 3, 8, 8, name="noise"))
    return gradients(loss, model), model.sample(batch_size=1).shape


def vector_quantizers():
    import vector_quantize_pytorch as vq

    x = randn(2, 12, 4).requires_grad_()
    plain = vq.VectorQuantize(dim=4, codebook_size=8)
    plain.codebook = randn(8, 4, name="codes")
    plain._codebook.embed_avg.copy_(plain._codebook.embed)
    results = [
        plain(x),
        plain.codebook,
        vq.FSQ([8, 5, 5, 5])(x),
        vq.LFQ(dim=4, codebook_size=16)(x),
    ]
    residual = vq.ResidualVQ(dim=4, num_quantizers=2, codebook_size=4, kmeans_init=True)
    return (
        results,
        torch.autograd.grad(results[0][0].sum() + results[0][2], x),
        residual(x)[1].shape,
    )


def rotary_embeddings():
    from rotary_embedding_torch import RotaryEmbedding

    q = randn(1, 2, 6, 8)
    return (
        RotaryEmbedding(4).rotate_queries_or_keys(q),
        RotaryEmbedding(4, use_xpos=True).rotate_queries_and_keys(q, q),
        RotaryEmbedding(4, freqs_for="pixel").get_axial_freqs(2, 3),
    )


def torchinfo_summary():
    from torchinfo import summary

    columns = ["input_size", "output_size", "num_params", "mult_adds", "trainable"]
    cnn = summary(small_cnn(), (2, 3, 16, 16), col_names=columns)
    return str(cnn), str(summary(nn.LSTM(4, 8, 2), (5, 1, 4), verbose=2))


def easyocr_networks():
    from easyocr import detection, recognition
    from easyocr.model.vgg_model import Model
    from easyocr.utils import CTCLabelConverter

    detector = fill_weights(detection.CRAFT()).eval()
    with torch.no_grad():
        regions = detector(randn(1, 3, 32, 32))
    reader, picture = fill_weights(Model(1, 16, 8, 4)), (images(64, 96) * 255).byte().numpy()
    lines = [([[0, 0], [96, 0], [96, 64], [0, 64]], picture)]
    converter = CTCLabelConverter("abc")
    return regions, recognition.get_text(
        "abc", 64, 96, reader, converter, lines, workers=0, device="cpu"
    )


def image_quality():
    import lpips
    import piq

    x, y = images(1, 3, 96, 96).requires_grad_(), images(1, 3, 96, 96, name="other")
    distance = fill_weights(lpips.LPIPS(net="squeeze", pnet_rand=True))(x, y)
    names = "psnr ssim fsim gmsd multi_scale_gmsd haarpsi mdsi vif_p vsi dss srsim"
    scores = {name: getattr(piq, name)(x, (x.detach() + y) / 2) for name in names.split()}
    fid = piq.FID()(randn(20, 4), randn(20, 4, name="other"))
    return distance, scores, fid, torch.autograd.grad(distance.sum() + scores["ssim"], x)


def grad_cam():
    import pytorch_grad_cam as cams

    results, model = {}, small_cnn()
    names = "GradCAM GradCAMPlusPlus HiResCAM XGradCAM LayerCAM EigenCAM ScoreCAM AblationCAM"
    for name in names.split():
        with getattr(cams, name)(model, [model[4]]) as cam:
            results[name] = cam(randn(1, 3, 16, 16), None)
    return results, cams.GuidedBackpropReLUModel(model, "cpu")(randn(1, 3, 16, 16))


def efficientnet():
    from efficientnet_pytorch import EfficientNet

    model = EfficientNet.from_name("efficientnet-b0", width_coefficient=0.25, depth_coefficient=0.3)
    return gradients(fill_weights(model).eval()(randn(1, 3, 32, 32)).square().mean(), model)


def albumentations_tensors():
    import albumentations as a

    pipeline = a.Compose([a.HorizontalFlip(p=1), a.Normalize(), a.ToTensorV2()])
    return pipeline(image=(images(8, 8, 3) * 255).byte().numpy(), mask=np.eye(8, dtype=np.uint8))


def metric_learning():
    from pytorch_metric_learning import losses, miners
    from pytorch_metric_learning.utils import accuracy_calculator, inference

    x, y, results = randn(16, 8).requires_grad_(), labels(4, 16), {}
    pairs = miners.MultiSimilarityMiner()(x, y)
    names = "TripletMargin Contrastive NTXent SupCon Circle MultiSimilarity FastAP"
    for name in names.split():
        results[name] = getattr(losses, f"{name}Loss")()(x, y, pairs)
    for name in ("ArcFace", "CosFace", "ProxyAnchor", "SoftTriple", "SubCenterArcFace"):
        results[name] = fill_weights(
            getattr(losses, f"{name}Loss")(num_classes=4, embedding_size=8)
        )(x, y)
    search = inference.CustomKNN(losses.ContrastiveLoss().distance)
    scores = accuracy_calculator.AccuracyCalculator(exclude=("NMI", "AMI"), knn_func=search)
    return (
        results,
        torch.autograd.grad(sum(results.values()), x),
        scores.get_accuracy(x.detach(), y),
    )


def lightly_losses():
    from lightly import loss, transforms
    from lightly.models.modules import SimCLRProjectionHead
    from PIL import Image

    head = fill_weights(SimCLRProjectionHead(8, 8, 4))
    a, b = head(randn(6, 8)), head(randn(6, 8, name="other"))
    names = "NTXentLoss BarlowTwinsLoss VICRegLoss NegativeCosineSimilarity DCLLoss"
    results = [getattr(loss, name)()(a, b) for name in names.split()]
    results += [loss.SwaVLoss()([a, b], []), loss.DINOLoss(4)([a, b], [b, a], epoch=0)]
    views = transforms.SimCLRTransform(input_size=16)(Image.new("RGB", (24, 24)))
    return results, gradients(sum(results), head), [view.shape for view in views]


def torchaudio_transforms():
    from torchaudio import functional, models, transforms
    from torchaudio.compliance import kaldi

    sound = randn(1, 2000) / 4
    spectrum = transforms.Spectrogram(power=None)(sound)
    layers = [transforms.MelSpectrogram(n_mels=16), transforms.MFCC(), transforms.LFCC()]
    layers += [transforms.Resample(16000, 11025), transforms.MuLawEncoding()]
    layers += [transforms.PitchShift(16000, 12), transforms.SpectralCentroid(16000)]
    conformer = fill_weights(models.Conformer(8, 2, 8, 1, 3))
    return (
        [layer(sound) for layer in layers],
        transforms.InverseSpectrogram()(transforms.TimeStretch()(spectrum, 1.2)),
        transforms.GriffinLim(n_iter=2, rand_init=False)(spectrum.abs() ** 2),
        transforms.InverseMelScale(201, 16)(layers[0](sound)),
        functional.lowpass_biquad(sound[:, :200], 16000, 1000),
        functional.detect_pitch_frequency(sound, 4000, win_length=3),
        kaldi.fbank(sound),
        conformer(randn(2, 6, 8), torch.tensor([6, 4])),
    )


def speechbrain_speakers():
    from speechbrain.inference import EncoderClassifier  # noqa: F401
    from speechbrain.lobes.features import Fbank
    from speechbrain.lobes.models.ECAPA_TDNN import ECAPA_TDNN
    from speechbrain.processing.features import InputNormalization

    lengths = torch.tensor([1.0, 0.8])
    features = InputNormalization(norm_type="sentence")(Fbank(n_mels=8)(randn(2, 4000)), lengths)
    model = fill_weights(ECAPA_TDNN(8, lin_neurons=4, channels=[16, 16, 16, 16, 48])).eval()
    return features, gradients(model(features, lengths).square().mean(), model)


def encodec_codes():
    from encodec import EncodecModel, modules, quantization

    sizes = {"dimension": 8, "n_filters": 4}
    quantizer = quantization.ResidualVectorQuantizer(8, n_q=2, bins=16, kmeans_init=False)
    for i, layer in enumerate(quantizer.vq.layers):
        layer.codebook.copy_(randn(16, 8, name=str(i)))
    parts = modules.SEANetEncoder(**sizes), modules.SEANetDecoder(**sizes), quantizer
    model = fill_weights(EncodecModel(*parts, [0.6], sample_rate=24000, channels=1)).eval()
    frames = model.encode(randn(1, 1, 2000))
    return frames, model.decode(frames)


def nnaudio_spectrograms():
    from nnAudio import features

    sound, stft = randn(1, 4096), features.STFT(n_fft=128, iSTFT=True, trainable=True)
    layers = [features.MelSpectrogram(n_fft=256, n_mels=16), features.MFCC(n_fft=256, n_mels=24)]
    layers += [features.CQT(fmin=440, n_bins=24), features.Gammatonegram(n_fft=256, n_bins=8)]
    spectrum = stft(sound)
    restored = stft.inverse(spectrum, length=4096)
    return [layer(sound) for layer in layers], restored, gradients(spectrum.square().mean(), stft)


def julius_filters():
    import julius

    sound = randn(2, 1, 1000)
    return (
        julius.resample_frac(sound, 100, 70),
        julius.fft_conv1d(sound, randn(2, 1, 64)),
        julius.lowpass_filter(sound, 0.1),
        julius.split_bands(sound, 8000, n_bands=3),
    )


if __name__ == "__main__":
    harness.let_torchvision_import()
    harness.main(
        [
            fastai_vision,
            fastai_tabular,
            fastai_text,
            x_transformers_decoder,
            vit_pytorch_models,
            denoising_diffusion,
            vector_quantizers,
            rotary_embeddings,
            torchinfo_summary,
            easyocr_networks,
            image_quality,
            grad_cam,
            efficientnet,
            albumentations_tensors,
            metric_learning,
            lightly_losses,
            torchaudio_transforms,
            speechbrain_speakers,
            encodec_codes,
            nnaudio_spectrograms,
            julius_filters,
        ]
    )
