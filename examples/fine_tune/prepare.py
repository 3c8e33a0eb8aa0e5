"""Writes model.pt2, a ResNet-18 of which only a new last layer trains, and data.safetensors."""

import timm
import torch
from safetensors.torch import save_file

model = timm.create_model("resnet18.a1_in1k", pretrained=True, num_classes=2).eval()
model.requires_grad_(False).get_submodule("fc").requires_grad_(True)

# Noisy stripes, which are upright in class 0 and level in class 1.
labels = torch.arange(256) % 2
stripes = torch.randn(256, 1, 1, 32).expand(-1, 3, 32, -1)
inputs = torch.where(labels.view(-1, 1, 1, 1) == 0, stripes, stripes.mT)
inputs = (inputs + 0.3 * torch.randn(inputs.shape)).contiguous()
save_file({"inputs": inputs, "labels": labels}, "data.safetensors")

sizes = ({0: torch.export.Dim("batch")},)
torch.export.save(
    torch.export.export(model, (inputs[:2].clone(),), dynamic_shapes=sizes), "model.pt2"
)
