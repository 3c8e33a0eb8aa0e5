"""What makes c10lite pass for PyTorch."""

VERSION = "2.13.0+c10lite"  # as in pyproject.toml
