"""Reading and writing PyTorch's checkpoint files."""
