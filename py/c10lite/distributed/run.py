"""PyTorch's name for the launcher, `c10lite.run`."""

import sys

from ..run import main

__all__ = ["main"]

if __name__ == "__main__":
    sys.exit(main())
