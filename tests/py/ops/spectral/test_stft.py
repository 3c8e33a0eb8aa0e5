import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array


@pytest.mark.parametrize("center", [True, False])
@pytest.mark.parametrize(("n_fft", "hop", "width"), [(400, 160, 400), (15, 4, 10)])
def test_stft_is_the_rfft_of_windowed_frames(center, n_fft, hop, width):
    x, window = random_array((2, 1000), np.float64), np.hamming(width)
    padded = np.pad(x, [(0, 0), (n_fft // 2,) * 2], "reflect") if center else x
    frames = np.lib.stride_tricks.sliding_window_view(padded, n_fft, -1)[:, ::hop]
    margins = ((n_fft - width) // 2, (n_fft - width + 1) // 2)
    expected = np.fft.rfft(frames * np.pad(window, margins)).swapaxes(1, 2)
    args = (n_fft, hop, width, torch.from_numpy(window), center)
    assert_matches(torch.from_numpy(x).stft(*args, return_complex=True), expected, atol=1e-12)
    parts = torch.stft(torch.from_numpy(x[0]), *args, return_complex=False)
    assert_matches(parts[..., 1], expected[0].imag, atol=1e-12)


@pytest.mark.parametrize("dtype", [torch.float64, torch.complex128])
@pytest.mark.parametrize("normalized", [True, False])
@pytest.mark.parametrize(("n_fft", "hop"), [(16, 4), (15, 4), (8, 1)])
def test_istft_undoes_stft(dtype, normalized, n_fft, hop):
    x = torch.randn(2, 101, dtype=dtype)
    options = {"window": torch.hann_window(n_fft, dtype=torch.float64), "normalized": normalized}
    spectra = torch.stft(x, n_fft, hop, **options, return_complex=True)
    back = torch.istft(spectra, n_fft, hop, **options, length=101, return_complex=x.is_complex())
    assert_matches(back, x.numpy(), atol=1e-13)


def test_istft_pads_to_a_greater_length_and_says_so():
    spectra = torch.stft(torch.ones(8), 4, 2, center=False, return_complex=True)
    with pytest.warns(UserWarning, match="cover 8 of the 10 samples"):
        assert torch.istft(spectra, 4, 2, center=False, length=10).tolist() == [1] * 8 + [0] * 2


def test_on_the_meta_device():
    spectra = torch.stft(torch.empty(3, 1600, device="meta"), 400, 160, return_complex=True)
    assert spectra.shape == (3, 201, 11)
    assert torch.istft(spectra, 400, 160).shape == (3, 1600)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("x.stft(8)", "return_complex must be given"),
        ("x.stft(64, center=False)", "n_fft is 64, but the signal has only 32"),
        ("x.stft(8, 0)", "must be positive, but got 8 and 0"),
        ("x.stft(8, win_length=9)", "which is 8, but got 9"),
        ("x.stft(8, window=x)", r"window of shape \[8\], but got \[32\]"),
        ("x.view(2, 2, 8).stft(4)", r"stft.*got shape \[2, 2, 8\]"),
        ("x.long().stft(8)", "but got int64"),
        ("x.cfloat().stft(8, onesided=True)", "cannot be onesided"),
        ("x.stft(8, align_to_window=True)", "only with center=False"),
        ("z.real.istft(8)", "expected complex spectra, but got float32"),
        ("z.istft(16)", r"expected 9 bins for an n_fft of 16, but got shape \[5, 3\]"),
        ("z.istft(8, 5, 4)", "hop_length of 5 leaves gaps"),
        ("z.istft(8, window=x[:8] * 0)", "gives some samples no weight"),
        ("z.istft(8, return_complex=True)", "onesided spectra cannot"),
        ("z.istft(8, length=0)", "length must be positive, but got 0"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(RuntimeError, match=message):
        eval(call, {"x": torch.ones(32), "z": torch.ones(5, 3, dtype=torch.complex64)})
