"""Downloading weights into PyTorch's cache folder, as model libraries do."""

from __future__ import annotations

import hashlib
import os
import re
import sys
from typing import IO, Any
from urllib.parse import urlparse as urlparse
from urllib.request import Request, urlopen

from ._checkpoints import checkpoint
from ._checkpoints.replace_file import replace_file

__all__ = ["download_url_to_file", "get_dir", "load_state_dict_from_url", "set_dir"]

HASH_REGEX = re.compile(r"-([a-f0-9]*)\.")  # as in resnet18-f37072fd.pth
_CHUNK_BYTES = 1 << 20

_chosen_dir: str | None = None


def _get_torch_home() -> str:
    caches = os.environ.get("XDG_CACHE_HOME", "~/.cache")
    return os.path.expanduser(os.environ.get("TORCH_HOME", os.path.join(caches, "torch")))


def get_dir() -> str:
    return _chosen_dir or os.path.join(_get_torch_home(), "hub")


def set_dir(d: str | os.PathLike[str]) -> None:
    global _chosen_dir
    _chosen_dir = os.path.expanduser(d)


def download_url_to_file(
    url: str, dst: str | os.PathLike[str], hash_prefix: str | None = None, progress: bool = True
) -> None:
    """The file appears only if all of it came, and its SHA-256 begins with `hash_prefix`."""
    if progress:
        print(f"Downloading {url} to {dst}", file=sys.stderr)

    def receive(unbuffered: IO[bytes]) -> None:
        digest, count = hashlib.sha256(), 0
        with open(unbuffered.fileno(), "wb", closefd=False) as file:
            while chunk := response.read(_CHUNK_BYTES):
                count += file.write(chunk)
                digest.update(chunk)
        if count != (promised := int(response.headers.get("Content-Length", count))):
            raise RuntimeError(f"{url} ended after {count} of its {promised} bytes")
        if not digest.hexdigest().startswith(hash_prefix or ""):
            raise RuntimeError(f"{url} has the hash {digest.hexdigest()}, not {hash_prefix}...")

    with urlopen(Request(url, headers={"User-Agent": "c10lite"})) as response:
        replace_file(os.path.expanduser(dst), receive)


def load_state_dict_from_url(
    url: str,
    model_dir: str | None = None,
    map_location: Any = None,
    progress: bool = True,
    check_hash: bool = False,
    file_name: str | None = None,
    weights_only: bool = False,
) -> Any:
    """Loads a checkpoint from the cache, where it first downloads it if need be."""
    folder = model_dir or os.path.join(get_dir(), "checkpoints")
    name = file_name or os.path.basename(urlparse(url).path)
    if not os.path.exists(path := os.path.join(folder, name)):
        os.makedirs(folder, exist_ok=True)
        in_name = HASH_REGEX.search(name) if check_hash else None
        download_url_to_file(url, path, in_name[1] if in_name else None, progress)
    return checkpoint.load(path, map_location=map_location, weights_only=weights_only)
