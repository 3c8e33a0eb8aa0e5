"""Fourier transforms beside PyTorch's, at sizes that take each method and several threads."""

import pytest
import torch

from test_large import agree, cases, layouts, three_threads_and_a_seed, values  # noqa: F401

REALS = [torch.float32, torch.float64]
COMPLEX = [torch.complex64, torch.complex128]


@cases(
    (
        REALS + COMPLEX,
        """fft(x, norm='ortho'); ifft(x, 400, 0, 'ortho'); fft2(x, (385, 512), norm='ortho');
        irfft(x); irfft(x, 777, 0); hfft2(x, norm='ortho'); fft(x.flatten(), norm='ortho');
        irfft(x.flatten(), 300000)""",
    ),
    (
        REALS,
        """rfft(x, norm='ortho'); rfft(x, 400, norm='ortho'); ihfft(x, 262, 0);
        rfft2(x, norm='ortho'); rfft(x.flatten(), 2**18, norm='ortho')""",
    ),
)
def test_transforms(expression, dtype):
    for x in layouts(dtype, low=-1, high=1):
        agree(f"t.fft.{expression}", x=x)


@pytest.mark.parametrize("dtype", REALS)
@pytest.mark.parametrize(
    "options",
    ["", "pad_mode='constant', onesided=False", "center=False, align_to_window=True"],
)
def test_the_frames_of_speech(dtype, options):
    x = values(dtype, 3, 48001, low=-1, high=1)
    framing = "400, 160, 320, t.hann_window(320, dtype=x.real.dtype), normalized=True"
    agree(f"x.stft({framing}, return_complex=True, {options})", x=x)
    agree(f"x.istft({framing})", x=values(dtype.to_complex(), 3, 201, 301))
