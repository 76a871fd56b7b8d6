"""Running the ``spite`` command: in this process, which is quick, or as a user does, in one of its own."""

import io
import subprocess
import sys
import time
from contextlib import contextmanager, redirect_stdout, suppress

import psutil

from spite.cli.app import build_app

SPITE = (sys.executable, "-m", "spite")
PATIENCE = 300  # Seconds. The first command to run may have to compile.


def printed_by(*words):
    """A command's standard output, without the second that a new process takes. Its errors are raised."""
    with redirect_stdout(io.StringIO()) as output:
        status = build_app()(list(map(str, words)), prog_name="spite", standalone_mode=False)
    assert not status, f"the exit status is {status}"
    return output.getvalue()


def run_spite(*words, **options):
    return subprocess.run(
        [*SPITE, *map(str, words)], capture_output=True, text=True, timeout=PATIENCE, **options
    )


@contextmanager
def started(*command, **options):
    """A process in a group of its own, as in a terminal. Whatever is left of it is killed afterwards."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    with psutil.Popen(list(map(str, command)), text=True, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                for each in [*process.children(recursive=True), process]:
                    each.kill()


def wait_until(condition, patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
