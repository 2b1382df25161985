import hashlib

import pytest
from file_server import serving
from shelves import dead_address

from quasiphrase.data import progress
from quasiphrase.data.atomic import atomic_folder, atomic_path
from quasiphrase.data.downloads import DownloadError, download
from quasiphrase.data.home import home

CONTENT = bytes(range(256)) * 4000
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def server(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("QUASIPHRASE_HOME", str(tmp_path_factory.mktemp("home")))
    with serving({"/whole": CONTENT, "/cut": CONTENT}) as server:
        server.cut["/cut"] = 600_000
        yield server


def test_a_download_arrives_whole(server, tmp_path):
    assert download(f"{server.url}/whole", tmp_path / "modèle", SHA256).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("path", "sha256", "problem"),
    [("whole", "0" * 64, "wrong checksum"), ("cut", None, "broke off"), ("absent", None, "404")],
)
def test_a_failed_download_leaves_the_earlier_file(server, tmp_path, path, sha256, problem):
    target = tmp_path / "model"
    target.write_bytes(b"earlier")
    with pytest.raises(DownloadError, match=problem):
        download(f"{server.url}/{path}", target, sha256)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"earlier"]


def interrupted(server, target, sha256):
    with pytest.raises(DownloadError, match="broke off"):
        download(f"{server.url}/cut", target, sha256)
    server.cut.clear()
    return lambda: download(f"{server.url}/cut", target, sha256).read_bytes()


@pytest.mark.parametrize("sha256", [SHA256, None])
def test_an_interrupted_download_resumes(server, tmp_path, sha256):
    assert interrupted(server, tmp_path / "model", sha256)() == CONTENT
    [(_, start)] = server.resumed
    assert start > 500_000
    assert not any((home() / "downloads").iterdir())


def test_a_server_without_ranges_sends_the_file_again(server, tmp_path):
    server.ranges = False
    assert interrupted(server, tmp_path / "model", None)() == CONTENT


def test_two_versions_are_not_joined(server, tmp_path):
    again = interrupted(server, tmp_path / "model", None)
    server.files["/cut"] = CONTENT[::-1]
    assert again() == CONTENT[::-1]


def test_a_damaged_part_is_not_resumed_twice(server, tmp_path):
    again = interrupted(server, tmp_path / "model", SHA256)
    [part] = (home() / "downloads").iterdir()
    part.write_bytes(b"damaged")
    with pytest.raises(DownloadError, match="wrong checksum"):
        again()
    assert again() == CONTENT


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
