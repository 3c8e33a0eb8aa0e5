"""One shuffled epoch of a DataLoader, whose consumer reads all of each batch."""

from collections.abc import Iterator

from turns import Case

SETUP = """
data = torch.utils.data

class Samples(data.Dataset):
    def __len__(self):
        return {count}

    def __getitem__(self, i):
        return {sample}

rows, images, labels = rand(4096, 784), rand(16, 3, 224, 224), ints(10, 4096)
arrays, pictures = rows.numpy(), images.numpy()
dataset = data.TensorDataset(rows, labels) if {is_plain} else Samples()
options = dict(num_workers={workers}, multiprocessing_context="fork") if {workers} else dict()
loader = data.DataLoader(dataset, {batch_size}, shuffle=True, **options)

def epoch():
    total = 0
    for batch in loader:
        total += (batch["x"] if isinstance(batch, dict) else batch[0]).max().item()
    return total
"""
# For each: a sample, their number, and the size of a batch.
SAMPLES = {
    "TensorDataset of 784 floats": ("None", 4096, 64),
    "rows of 784 floats": ("rows[i], i % 10", 4096, 64),
    "Python numbers": ("i * 0.5, i, i % 2 == 0", 16384, 64),
    "NumPy rows": ("arrays[i], np.int64(i)", 4096, 64),
    "dicts": ("dict(x=rows[i], y=i, name='sample')", 4096, 64),
    "images": ("images[i % 16], i", 512, 32),
    "NumPy images": ("pictures[i % 16], i", 512, 32),
}


def op_cases() -> Iterator[Case]:
    for name, (sample, count, batch_size) in SAMPLES.items():
        for workers in (0, 2):
            sizes = {"count": count, "batch_size": batch_size, "workers": workers}
            setup = SETUP.format(sample=sample, is_plain=sample == "None", **sizes)
            yield Case("loading", f"{name}, {workers} workers", setup, "epoch()", tolerance=None)
