import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from shelves import dead_address

from quasiphrase.data import progress
from quasiphrase.data.atomic import atomic_folder, atomic_path
from quasiphrase.data.downloads import DownloadError, download

CONTENT = bytes(range(256)) * 2000
SHA256 = hashlib.sha256(CONTENT).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(404 if self.path == "/absent" else 200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(CONTENT if self.path == "/whole" else CONTENT[:1000])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_download_arrives_whole(server, tmp_path):
    assert download(f"{server}/whole", tmp_path / "modèle", SHA256).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("path", "sha256", "problem"),
    [("whole", "0" * 64, "wrong checksum"), ("cut", None, "broke off"), ("absent", None, "404")],
)
def test_a_failed_download_leaves_the_earlier_file(server, tmp_path, path, sha256, problem):
    target = tmp_path / "model"
    target.write_bytes(b"earlier")
    with pytest.raises(DownloadError, match=problem):
        download(f"{server}/{path}", target, sha256)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"earlier"]


def test_no_network_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with dead_address() as address, pytest.raises(DownloadError, match="could not be reached"):
        download(f"http://{address}/model", tmp_path / "model", None)


def test_a_full_disk_names_the_target(tmp_path):
    with pytest.raises(OSError) as caught, atomic_path(tmp_path / "report"):
        raise OSError(28, "No space left on device")
    assert caught.value.filename == str(tmp_path / "report")


def test_a_folder_is_replaced_only_on_success(tmp_path):
    target = tmp_path / "model"
    with atomic_folder(target) as staging:
        (staging / "first").touch()
    with pytest.raises(KeyboardInterrupt), atomic_folder(target) as staging:
        (staging / "second").touch()
        raise KeyboardInterrupt
    assert [path.name for path in tmp_path.rglob("*")] == ["model", "first"]
    with atomic_folder(target) as staging:
        (staging / "third").touch()
    assert [path.name for path in tmp_path.rglob("*")] == ["model", "third"]


def test_a_log_gets_the_time_left(monkeypatch, capsys):
    times = iter([0, 1, 30, 31])
    with monkeypatch.context() as patch:
        patch.setattr(progress.time, "monotonic", lambda: next(times))
        with progress.progress("Analysing", 4000) as advance:
            for done in (100, 900, 100):
                advance(done)
    assert capsys.readouterr() == ("", "Analysing: 1,000 of 4,000, 0:01:30 left\n")
