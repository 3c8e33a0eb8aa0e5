"""Teaches a model of timm three colors, on the stand-in."""

import timm
import torch
from PIL import Image
from torchvision import transforms

assert torch.__version__.endswith("+c10lite")
torch.manual_seed(0)
prepare = transforms.Compose([transforms.Resize(32), transforms.ToTensor()])
batch = torch.stack([prepare(Image.new("RGB", (48, 48), x)) for x in ("red", "lime", "blue")])
assert batch.mean((2, 3)).equal(torch.eye(3))

model = timm.create_model("test_vit", img_size=32, num_classes=3)
optimizer = torch.optim.AdamW(model.parameters())
for _ in range(20):
    optimizer.zero_grad()
    torch.nn.functional.cross_entropy(model(batch), torch.arange(3)).backward()
    optimizer.step()
print(model.eval()(batch).argmax(1).tolist())
