"""A child process that is talked to in lines, and can neither block its parent nor outlive it.

The caller's thread does the reads and writes, which is the quickest way. A watchdog thread ends a wait
that is overdue by killing the child, and another thread drains its error output.
"""

import math
import os
import select
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import IO, Any, cast

from spite.agents.base import OUTPUT_KEPT

MAX_LINE = 1_000_000
# Python otherwise orders a set of strings anew in each process, and an agent's games with it.
SAME_HASHES = {"PYTHONHASHSEED": "0"}
_WATCH_EVERY = 0.02
_SUSPENDED = 1.0
_LAST_WORDS_WAIT = 0.5
_PIPE_BYTES = 65536
# Linux's CPUCLOCK_SCHED. With the process's id it names a clock, as clock_getcpuclockid does.
_WHOLE_PROCESS = 2

# The guard leads the child's process group. Its input ends when we do, even by kill -9.
_GUARD = ("/bin/sh", "-c", "read line; kill -s KILL 0")


def _for_windows(words: Sequence[str], folder: str | None) -> list[str]:
    """Windows by itself finds no batch file, such as ``npx``, and looks for none in the child's folder."""
    name = str(Path(folder or "", words[0])) if os.path.dirname(words[0]) else words[0]  # noqa: PTH120
    program, arguments = shutil.which(name) or name, words[1:]
    # cmd.exe runs a batch file, and acts on these characters however Python quotes them.
    unsafe = set("".join(arguments)) & set('"%&<>^|!\r\n')
    if unsafe and program.lower().endswith((".bat", ".cmd")):
        raise ValueError(f"{Path(program).name} is a batch file, so no argument can hold {min(unsafe)!r}")
    return [program, *arguments]


class Process:
    """A running program. Starting one that does not exist raises OSError."""

    def __init__(self, words: Sequence[str], folder: str | None) -> None:
        self.overdue = False
        self.began = time.monotonic()
        self._deadline = math.inf
        self._output = self._unread = b""
        self._killed = threading.Event()
        self._killing = threading.Lock()
        self._guard = None
        apart: dict[str, Any]
        if sys.platform == "win32":
            words = _for_windows(words, folder)
            # Ctrl-C is then ours alone, as it is elsewhere, and does not look like a crash of the child.
            apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
        else:
            quiet = subprocess.DEVNULL
            self._guard = subprocess.Popen(
                _GUARD, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, process_group=0
            )
            apart = {"process_group": self._guard.pid}
        try:
            pipe = subprocess.PIPE
            self._child = subprocess.Popen(
                words,
                cwd=folder,
                env=SAME_HASHES | os.environ,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                bufsize=0,
                **apart,
            )
        except BaseException:
            self._release_guard()
            raise
        self.pid = self._child.pid
        self._input, self._answers = cast(IO[bytes], self._child.stdin), cast(IO[bytes], self._child.stdout)
        if sys.platform != "win32":
            # A helper that left the process group could otherwise hold a pipe open, and us with it.
            os.set_blocking(self._input.fileno(), False)
            os.set_blocking(self._answers.fileno(), False)
        self._drain = threading.Thread(target=self._keep_end_of_output, daemon=True)
        self._drain.start()
        threading.Thread(target=self._watch, daemon=True).start()

    def send(self, line: bytes, timeout: float) -> None:
        """Write a line. If the child has gone or does not take it, the next ``ask`` finds that out."""
        self._deadline = time.monotonic() + timeout
        self._write(line)
        self._deadline = math.inf

    def ask(self, line: bytes, timeout: float) -> bytes:
        """Write a line and read one, giving up at MAX_LINE bytes. It is empty if the child has gone."""
        self._deadline = time.monotonic() + timeout
        self._write(line)
        answer = self._read_line()
        self._deadline = math.inf
        return answer

    def exit_status(self, wait: float = _LAST_WORDS_WAIT) -> int | None:
        """None if it is still running after ``wait`` seconds."""
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(wait)
        return self._child.returncode

    def cpu_seconds(self) -> float | None:
        """None once it has gone, and where only the wall time can be had."""
        with suppress(OSError):
            return time.clock_gettime(~self.pid << 3 | _WHOLE_PROCESS) if self._has_cpu_clock else None
        return None

    @cached_property
    def _has_cpu_clock(self) -> bool:
        """Not off Linux, nor for a process such as ``npx`` that leaves the work to its children."""
        children = Path(f"/proc/{self.pid}/task/{self.pid}/children")
        return sys.platform == "linux" and children.exists() and not children.read_text()

    def kill(self) -> None:
        """Kill the child and all that it has started. Any thread may call this."""
        with self._killing:
            if self._killed.is_set():
                return
            self._killed.set()
            if sys.platform == "win32":
                _kill_descendants(self.pid)
            elif self._guard:
                with suppress(OSError):
                    os.killpg(self._guard.pid, signal.SIGKILL)
                with suppress(OSError):
                    os.killpg(self._child.pid, signal.SIGKILL)  # In case it has made a group of its own.
            self._child.kill()

    def close(self, grace: float = 0.0) -> str:
        """End its input, give it ``grace`` seconds to exit, and kill it. Return its last error output."""
        try:
            if grace:
                self._input.close()
                self.exit_status(grace)
        finally:
            self.kill()
        self._child.wait()
        self._release_guard()
        self._input.close()
        self._answers.close()
        self._drain.join(_LAST_WORDS_WAIT)
        return self._output.decode(errors="replace").strip()

    def _write(self, line: bytes) -> None:
        while line:
            try:
                line = line[os.write(self._input.fileno(), line) :]
            except BlockingIOError:
                if not self._wait_for(self._input, select.POLLOUT):
                    return
            except OSError:
                return

    def _read_line(self) -> bytes:
        data = self._unread
        while b"\n" not in data and len(data) < MAX_LINE:
            is_ready = sys.platform == "win32" or self._wait_for(self._answers, select.POLLIN)
            more = os.read(self._answers.fileno(), _PIPE_BYTES) if is_ready else b""
            if not more:
                break
            data += more
        line, newline, self._unread = data.partition(b"\n")
        return line + newline

    def _wait_for(self, pipe: IO[bytes], event: int) -> bool:
        """Whether the pipe became ready before the child was killed."""
        poller = select.poll()
        poller.register(pipe, event)
        while not poller.poll(_WATCH_EVERY * 1000):
            if self._killed.is_set():
                return bool(poller.poll(0))
        return True

    def _release_guard(self) -> None:
        if self._guard and self._guard.stdin:
            self._guard.stdin.close()
            self._guard.kill()
            self._guard.wait()

    def _watch(self) -> None:
        now = time.monotonic()
        while not self._killed.wait(_WATCH_EVERY):
            before, now = now, time.monotonic()
            # After Ctrl-Z or the like, the answer may be waiting: let the caller read it first.
            self.overdue = now > self._deadline and now - before < _SUSPENDED
            if self.overdue or self._child.poll() is not None:
                self.kill()

    def _keep_end_of_output(self) -> None:
        with cast(IO[bytes], self._child.stderr) as errors:
            while data := os.read(errors.fileno(), _PIPE_BYTES):
                self._output = (self._output + data[-OUTPUT_KEPT:])[-OUTPUT_KEPT:]


def how_it_ended(status: int | None) -> str:
    if status is None:
        return "closed its standard output"
    with suppress(ValueError):
        return f"was killed by {signal.Signals(-status).name}"
    return f"exited with status {status}"


def _kill_descendants(pid: int) -> None:
    import psutil

    with suppress(psutil.Error):
        for descendant in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                descendant.kill()
