"""Follows a page of the manual as its reader would, in an empty home folder.

A block whose first line is a comment with a path is written to that file, and a `diff`
block is given to `patch`. In a `console` block, each `$` line is run. If output follows it,
the command must print just that, except that any number may stand for a time of day or one
with a decimal point. No other block may be on the page.
"""

import os
import re
import shlex
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).parent.parent.parent
VARYING = re.compile(r"-?\d+\.\d+|\d\d:\d\d")


def free_ports():
    with socket.socket() as grpc, socket.socket() as http:
        grpc.bind(("127.0.0.1", 0))
        http.bind(("127.0.0.1", 0))
        return str(grpc.getsockname()[1]), str(http.getsockname()[1])


def steps_of(page):
    """Gives each command, with what it should print or None."""
    for language, text in re.findall(r"^```(\w*)\n(.*?)^```", page, re.M | re.S):
        if file := re.match(r"(?://|#) (\S+\.\w+)\n", text):
            path = file[1]
            yield f"mkdir -p $(dirname {path}); printf %s {shlex.quote(text)} >{path}", None
            continue
        if language == "diff":
            yield f"printf %s {shlex.quote(text)} | patch -p0 --batch", None
            continue
        assert language == "console" and text.startswith("$ "), f"cannot run:\n{text}"
        for step in re.split(r"^\$ ", text, flags=re.M)[1:]:
            command, output = step.replace("\\\n", "").split("\n", 1)
            yield command, output or None


def shape(output):
    """What does not vary, and how many of the lines are different."""
    lines = output.strip().splitlines()
    return [VARYING.sub("#", line) for line in lines], len(set(lines))


def follow(page):
    """Returns how many commands printed what the page says."""
    grpc, http = free_ports()
    steps = list(steps_of(page.replace("7420", grpc).replace("7421", http)))
    with tempfile.TemporaryDirectory() as home:
        logs = [Path(home, f".step{number}") for number in range(len(steps))]
        script = [f"{{ {cmd}\n}} >{log} 2>&1" for (cmd, _), log in zip(steps, logs)]
        env = {k: v for k, v in os.environ.items() if not k.startswith("BELFRY_")}
        env.update(HOME=home, BELFRY_LISTEN=grpc, BELFRY_SERVER=f"127.0.0.1:{grpc}")
        env.setdefault("XDG_CACHE_HOME", str(Path.home() / ".cache"))
        bash = ["bash", "-eo", "pipefail", "-c", "\n".join(script)]
        with subprocess.Popen(bash, cwd=ROOT, env=env, start_new_session=True) as shell:
            with suppress(subprocess.TimeoutExpired):
                shell.wait(timeout=900)
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
        printed = [log.read_text() for log in logs if log.exists()]

    last = steps[len(printed) - 1][0]
    assert (
        shell.returncode == 0
    ), f"$ {last}\n{printed[-1]}ended with {shell.returncode}"
    shown = [(c, want, got) for (c, want), got in zip(steps, printed) if want]
    for command, want, got in shown:
        assert shape(got) == shape(want), f"$ {command}\n{got}but the page has:\n{want}"
    return len(shown)
