import os
import shutil
import subprocess
import sys

import pytest
from shelves import dead_address

from quasiphrase.data.home import home
from quasiphrase.parsers.models import store as models

needs_strace = pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")

RUN = """
import sys
from quasiphrase.cli.app import main
from quasiphrase.parsers.models import store as models
from quasiphrase.parsers.encoders.transformer import SentenceEncoder
SentenceEncoder(models.encoder_folder()).encode(["As another encoder would be loaded."])
sys.argv[1:] = ["compare", "--no-cache", "The miller lost his goat.", "A goat left the miller."]
main()
"""
LOAD_AS_A_WORKER = """
import os
import quasiphrase.parsers.analysis.cluster
from huggingface_hub import constants
print(os.environ["ORT_DISABLE_TELEMETRY"], constants.HF_HUB_DISABLE_TELEMETRY)
"""


def calls_out(script, folder):
    """Run a script for a new user, and return its calls to network addresses, native ones too."""
    user, log = folder / "user", folder / "calls.log"
    user.mkdir()
    # Nothing else is passed on: a variable of this machine might be what keeps a library quiet.
    environment = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    environment |= {"HOME": str(user), "TMPDIR": str(user), "QUASIPHRASE_HOME": str(home())}
    calls = "connect,sendto,sendmsg,sendmmsg"
    # The calls are made to fail, so that nothing leaves the machine even if this test does.
    watch = ["-f", "--seccomp-bpf", f"--trace={calls}", f"--inject={calls}:error=ENETDOWN"]
    command = ["strace", *watch, "-o", log, sys.executable, "-c", script]
    subprocess.run(command, env=environment, cwd=user, check=True)
    return [line for line in log.read_text().splitlines() if "AF_INET" in line]


@needs_strace
def test_a_run_opens_no_connection_and_leaves_no_identifier(tmp_path):
    models.download_model("encoder"), models.download_model("en")
    assert calls_out(RUN, tmp_path) == []
    assert [path for path in (tmp_path / "user").rglob("*") if path.is_file()] == []


@needs_strace
def test_a_connection_would_be_seen(tmp_path):
    with dead_address() as address:
        host, port = address.split(":")
        script = f"import socket; socket.socket().connect_ex(({host!r}, {port}))"
        [call] = calls_out(script, tmp_path)
    assert port in call


def test_a_worker_turns_telemetry_off_by_itself():
    environment = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    output = subprocess.check_output([sys.executable, "-c", LOAD_AS_A_WORKER], env=environment)
    assert output.split() == [b"1", b"True"]
