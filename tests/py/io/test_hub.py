"""Downloads, from a server on this machine and from file URLs."""

import hashlib
import io
import json
import os
import pickle
import subprocess
import sys
import threading
from http.client import IncompleteRead
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.error import HTTPError, URLError

import pytest

import c10lite as torch
from c10lite import hub
from support import ROOT


def saved(value):
    torch.save(value, file := io.BytesIO())
    return file.getvalue()


WEIGHTS = saved({"weight": torch.arange(3.0)})
HASH = hashlib.sha256(WEIGHTS).hexdigest()[:8]


class Handler(BaseHTTPRequestHandler):
    """The first part of the path says how it answers."""

    def do_GET(self):
        self.server.paths.append(self.path)
        body = self.server.body
        status, headers, sent = {
            "whole": (200, {"Content-Length": len(body)}, body),
            "unsized": (200, {}, body),
            "short": (200, {"Content-Length": len(body)}, body[:-1]),
            "chunks": (200, {"Transfer-Encoding": "chunked"}, b"2\r\nab\r\n"),
            "moved": (302, {"Location": "/whole/elsewhere"}, b""),
            "missing": (404, {}, b"no such file"),
        }[self.path.split("/")[1]]
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(sent)


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.body, server.paths = (
            f"http://127.0.0.1:{server.server_port}",
            WEIGHTS,
            [],
        )
        (thread := threading.Thread(target=server.serve_forever, args=[0.005])).start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(hub, "_chosen_dir", None)
    monkeypatch.setenv("TORCH_HOME", str(tmp_path))
    return tmp_path / "hub" / "checkpoints"


def test_each_setting_of_the_folder_overrides_the_one_before(monkeypatch):
    monkeypatch.setenv("HOME", "/home/a")
    monkeypatch.delenv("TORCH_HOME")
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    assert hub.get_dir() == "/home/a/.cache/torch/hub"
    monkeypatch.setenv("XDG_CACHE_HOME", "/caches")
    assert hub.get_dir() == "/caches/torch/hub"
    monkeypatch.setenv("TORCH_HOME", "~/models")
    assert hub.get_dir() == "/home/a/models/hub"
    hub.set_dir(Path("~/chosen"))
    assert hub.get_dir() == "/home/a/chosen"


@pytest.mark.parametrize("how", ["whole", "unsized", "moved"])
def test_a_download_of_several_reads_comes_whole(server, tmp_path, how):
    server.body = bytes(range(251)) * 10_000
    prefix = hashlib.sha256(server.body).hexdigest()[:8]
    hub.download_url_to_file(f"{server.url}/{how}/a", tmp_path / "a", prefix)
    assert (tmp_path / "a").read_bytes() == server.body


@pytest.mark.parametrize(
    ("how", "prefix", "error", "message"),
    [
        ("whole", "0123abcd", RuntimeError, f"has the hash {HASH}"),
        ("short", None, RuntimeError, f"after {len(WEIGHTS) - 1} of its {len(WEIGHTS)} bytes"),
        ("chunks", None, IncompleteRead, "bytes read"),
        ("missing", None, HTTPError, "404"),
    ],
)
def test_a_failed_download_leaves_the_old_file_alone(server, tmp_path, how, prefix, error, message):
    (old := tmp_path / "a").write_text("old")
    with pytest.raises(error, match=message) as raised:
        hub.download_url_to_file(f"{server.url}/{how}/a", old, prefix)
    if error is HTTPError:
        raised.value.close()
    assert list(tmp_path.iterdir()) == [old]
    assert old.read_text() == "old"


def test_weights_are_downloaded_once(server, cache):
    for _ in range(2):
        url = f"{server.url}/whole/net-{HASH}.pth?download=1"
        assert hub.load_state_dict_from_url(url, check_hash=True)["weight"].tolist() == [0, 1, 2]
    assert len(server.paths) == 1
    assert os.listdir(cache) == [f"net-{HASH}.pth"]


def test_the_hash_in_the_name_is_checked_on_request(server, cache):
    url = f"{server.url}/whole/net-0123abcd.pth"
    with pytest.raises(RuntimeError, match="not 0123abcd"):
        hub.load_state_dict_from_url(url, check_hash=True)
    assert os.listdir(cache) == []
    assert "weight" in hub.load_state_dict_from_url(url)


def test_a_file_url_with_a_folder_name_and_device_of_choice(tmp_path, capsys):
    (source := tmp_path / "source.pth").write_bytes(WEIGHTS)
    folder = tmp_path / "new" / "folder"
    weights = hub.load_state_dict_from_url(source.as_uri(), folder, "meta", False, file_name="b.pt")
    assert weights["weight"].is_meta
    assert (folder / "b.pt").read_bytes() == WEIGHTS
    assert capsys.readouterr() == ("", "")
    with pytest.raises(URLError, match=r"absent\.pth"):
        hub.load_state_dict_from_url((tmp_path / "absent.pth").as_uri())


def test_weights_only_refuses_other_objects(server):
    server.body = saved({"call": os.getcwd})
    with pytest.raises(pickle.UnpicklingError, match="getcwd"):
        hub.load_state_dict_from_url(f"{server.url}/whole/a.pth", weights_only=True)


SWEEP_OF_HUB = """
import json, sys, sweep, c10lite as torch
def refuse_sockets(event, arguments):
    if event.startswith("socket."):
        raise SystemExit(event)
sys.addaudithook(refuse_sockets)
torch.save({}, "saved.pt")
calls = sweep.Sweep("0", 200, "")
for name in torch.hub.__all__:
    calls.call(f"torch.hub.{name}", getattr(torch.hub, name))
print(json.dumps(calls.returned))
"""


def test_the_sweep_opens_no_socket_and_stays_in_its_folder(tmp_path):
    (folder := tmp_path / "sweep").mkdir()
    paths = os.pathsep.join([str(ROOT / "tests" / "py"), *map(os.path.abspath, sys.path)])
    printed = subprocess.check_output(
        [sys.executable, "-c", SWEEP_OF_HUB],
        cwd=folder,
        env={**os.environ, "HOME": str(tmp_path), "PYTHONPATH": paths},
    )
    assert all(json.loads(printed).values())
    assert list(tmp_path.iterdir()) == [folder]
