"""Writes resnet18.pt2, which takes an image of any size and gives its five best classes."""

import timm
import torch
from timm.data.imagenet_info import ImageNetInfo
from torch.export import Dim


class Classifier(torch.nn.Module):
    """The preprocessing and the names of the classes go into the file too, so C needs neither."""

    def __init__(self) -> None:
        super().__init__()
        self.net = timm.create_model("resnet18.a1_in1k", pretrained=True)
        self.mean = torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1)
        self.deviation = torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1)
        names = [ImageNetInfo().index_to_description(i).split(",")[0] for i in range(1000)]
        self.names = torch.tensor([[*name.encode().ljust(40, b"\0")] for name in names]).byte()

    def forward(self, pixels: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        image = pixels.permute(2, 0, 1)[None] / 255
        image = torch.nn.functional.interpolate(image, (224, 224), mode="bilinear", antialias=True)
        best = self.net((image - self.mean) / self.deviation)[0].softmax(0).topk(5)
        return best.values, self.names[best.indices]


pixels = torch.zeros(480, 640, 3, dtype=torch.uint8)
sizes = {"pixels": {0: Dim.DYNAMIC, 1: Dim.DYNAMIC}}
program = torch.export.export(Classifier().eval(), (pixels,), dynamic_shapes=sizes)
torch.export.save(program, "resnet18.pt2")
