import shutil
import subprocess
import sys

import pytest

SCORING = """
import sys, umbrage
verdicts = list(umbrage.load().check_many(["you idiot 🐒", "Ich gehe heute Abend nicht ins Kino."]))
assert verdicts[0].flagged and verdicts[1].status == "unsupported_language"
assert "torch" not in sys.modules
"""
FORBID_SOCKETS = """
import sys
def refuse(event, arguments):
    if event.startswith("socket."):
        raise SystemExit(f"scoring called {event}")
sys.addaudithook(refuse)
"""


def test_scoring_needs_no_torch_and_no_python_socket():
    subprocess.run([sys.executable, "-c", FORBID_SOCKETS + SCORING], check=True)


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_native_code_opens_no_network_socket_either(tmp_path):
    def trace(script):
        log = tmp_path / "calls"
        command = ["strace", "-f", "-e", "trace=network", "-o", log, sys.executable, "-c", script]
        subprocess.run(command, check=True)
        return log.read_text()

    assert "AF_INET" in trace("import socket; socket.socket()")
    assert "AF_INET" not in trace(SCORING)
