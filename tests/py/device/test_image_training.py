"""Image models train on a device as on the CPU, and on a GPU with no op that falls back."""

import copy
import math

import pytest

import c10lite as torch
import c10lite.nn.functional as F
from c10lite import nn
from devices import LAST, TYPE, backend
from support import run_python

STEPS = 4
needs_kernels = pytest.mark.skipif(TYPE == "sim", reason="sim runs the CPU's kernels")


def normed_convolution(channels, filters, size, stride=1):
    convolution = nn.Conv2d(channels, filters, size, stride, size // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(filters))


class BasicBlock(nn.Module):
    def __init__(self, channels, filters, stride):
        super().__init__()
        self.first = normed_convolution(channels, filters, 3, stride)
        self.second = normed_convolution(filters, filters, 3)
        self.shortcut = (
            normed_convolution(channels, filters, 1, stride) if stride > 1 else nn.Identity()
        )

    def forward(self, x):
        y = self.second(F.relu(self.first(x), inplace=True))
        y += self.shortcut(x)
        return F.relu(y, inplace=True)


class UNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(
            nn.Conv2d(3, 4, 3, padding=1, padding_mode="reflect"), nn.GroupNorm(2, 4), nn.SiLU()
        )
        self.inner = nn.Sequential(
            nn.AvgPool2d(2),
            nn.Conv2d(4, 8, 3, stride=2, padding=1, groups=4),
            nn.InstanceNorm2d(8, affine=True),
            nn.Upsample(scale_factor=2),
            nn.ConvTranspose2d(8, 4, 3, stride=2, padding=1),
        )
        self.head = nn.Conv2d(8, 3, 1)

    def forward(self, x):
        skip = self.stem(x)
        inner = F.interpolate(self.inner(skip), skip.shape[2:], mode="bilinear")
        return self.head(torch.cat([skip, inner], 1))


def classifying():
    resnet = nn.Sequential(
        normed_convolution(3, 4, 5, stride=2),
        nn.ReLU(inplace=True),
        nn.MaxPool2d(3, 2, 1),
        BasicBlock(4, 4, stride=1),
        BasicBlock(4, 8, stride=2),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
        nn.Linear(8, 3),
    )
    return resnet, F.cross_entropy, torch.randn(6, 3, 19, 17), torch.arange(6) % 3


def denoising():
    clean = torch.randn(2, 3, 11, 13)
    return UNet(), F.mse_loss, clean + 0.1 * torch.randn_like(clean), clean


def train(task, device, half=None, layout=torch.contiguous_format):
    """The loss of each step, and then the loss in evaluation, which uses the running statistics."""
    model, loss_of, images, targets = task
    model = copy.deepcopy(model).to(device, memory_format=layout)
    images, targets = images.to(device).contiguous(memory_format=layout), targets.to(device)
    kind = torch.device(device).type
    optimizer = torch.optim.SGD(model.parameters(), lr=0.05, momentum=0.9, weight_decay=1e-4)
    scaler = torch.amp.GradScaler(kind, init_scale=256, enabled=half == torch.float16)

    def loss_now():
        with torch.autocast(kind, half, enabled=half is not None):
            outputs = model(images)
            assert outputs.dtype == (half or torch.float32)
            return loss_of(outputs, targets)

    losses = []
    for _ in range(STEPS):
        optimizer.zero_grad()
        loss = loss_now()
        scaler.scale(loss).backward()
        scaler.step(optimizer)
        scaler.update()
        losses.append(loss.item())
    model.eval()
    with torch.no_grad():
        return [*losses, loss_now().item()]


def check_training(make_task, tolerance, **options):
    torch.manual_seed(0)
    task = make_task()
    expected = train(task, "cpu")
    assert expected[STEPS - 1] < 0.9 * expected[0]
    torch.library.reset_fallback_counts()
    with backend.stream(backend.Stream(LAST)):
        assert train(task, LAST, **options) == pytest.approx(expected, rel=tolerance)
    assert TYPE == "sim" or torch.library.fallback_counts() == {}


@pytest.mark.parametrize("layout", [torch.contiguous_format, torch.channels_last], ids=str)
@pytest.mark.parametrize("make_task", [classifying, denoising])
def test_a_model_trains_as_on_the_cpu(make_task, layout):
    check_training(make_task, 1e-4, layout=layout)


@needs_kernels
@pytest.mark.parametrize(("half", "tolerance"), [(torch.bfloat16, 1e-2), (torch.float16, 3e-3)])
@pytest.mark.parametrize("make_task", [classifying, denoising])
def test_a_model_trains_under_autocast(make_task, half, tolerance):
    check_training(make_task, tolerance, half=half)


@needs_kernels
def test_a_convolution_works_in_slices_that_fit_its_scratch_memory():
    program = """
    import sys, c10lite as torch

    def results(device, dtype, layout, x, w):
        x, w = (t.to(device, dtype).contiguous(memory_format=layout) for t in (x, w))
        x, w = x.detach().requires_grad_(), w.detach().requires_grad_()
        y = torch.conv2d(x, w, padding=3)
        return [t.cpu() for t in (y, *torch.autograd.grad(y, (x, w), x.detach()))]

    torch.manual_seed(0)
    x, w = (torch.randint(-1, 2, sizes) for sizes in ((11, 2, 12, 13), (2, 2, 7, 7)))
    for dtype in (torch.float32, torch.float16):
        for layout in (torch.contiguous_format, torch.channels_last):
            found, wanted = (results(device, dtype, layout, x, w) for device in ("cuda", "cpu"))
            assert all(map(torch.equal, found, wanted))
    assert torch.cuda.max_memory_allocated() < int(sys.argv[1])
    """
    unfolded_bytes = math.prod([11, 2, 12, 13, 7, 7]) * 4
    settings = {
        "C10LITE_GPU_CONV_SCRATCH_BYTES": str(unfolded_bytes // 3),
        "C10LITE_CUBLAS": "off",  # whose workspace would hide the peak
        "C10LITE_FALLBACK": "error",
    }
    run_python(program, env=settings, args=[unfolded_bytes * 3 // 4])


@needs_kernels
def test_a_bad_limit_of_scratch_memory_is_named():
    program = """
    import pytest, c10lite as torch
    x = torch.ones(1, 1, 1, 1, device="cuda")
    with pytest.raises(ValueError, match="C10LITE_GPU_CONV_SCRATCH_BYTES must be a positive"):
        torch.conv2d(x, x)
    """
    run_python(program, env={"C10LITE_GPU_CONV_SCRATCH_BYTES": "1G"})
