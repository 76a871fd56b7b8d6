"""A worker process, as its parent sees it. Jobs and replies are pickles on its standard input and output."""

import json
import mmap
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any, cast

from spite.agents.base import OUTPUT_KEPT
from spite.agents.bots.process import SAME_HASHES, how_it_ended
from spite.arena.arena import Stopped
from spite.arena.watch import IDLE, WATCH, Breakdowns, Watch
from spite.jit.decorators import Record
from spite.support.errors import SpiteError
from spite.workers.limits import Limits
from spite.workers.watching import CallTimer, Halt, breakdowns_of
from spite.workers.worker import Answer, Job, Reply

_POLL_SECONDS = 0.05
_SECONDS_TO_EXIT = 2.0
_SECONDS_FOR_A_TRACEBACK = 0.1
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_FROM_OUTSIDE = ("SIGKILL", "SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT", "SIGXCPU")
_PACKAGE = str(Path(__file__).parents[1])
_START = (
    "import json, sys; settings = json.loads(sys.argv[1]); sys.path[:] = settings['path']\n"
    "from spite.workers.child import main; main(settings)"
)
_FILES_A_WORKER, _OTHER_FILES = 4, 64

_one_launch_at_a_time = threading.Lock()


def most_processes() -> int:
    """How many workers fit within this process's limit on open files."""
    if sys.platform == "win32":
        return sys.maxsize
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return sys.maxsize if limit < 0 else max((limit - _OTHER_FILES) // _FILES_A_WORKER, 1)


class ProcessWorker:
    """It starts a process for its first job, and another whenever that one has died or had to be killed."""

    def __init__(self, *, first: bool = True) -> None:
        self._first = first  # One worker is enough to tell the user of a wait, and to read the keyboard.
        self._process: subprocess.Popen[bytes] | None = None
        self._watch_file = ""
        self._starting = threading.Lock()
        self._timer = CallTimer()
        self._closed = False

    def run(self, job: Job[Answer], limits: Limits) -> Answer:
        breakdowns: Breakdowns = {}
        while True:
            self._send(job, breakdowns, limits)
            outcome = self._await(limits)
            if isinstance(outcome, Halt):
                breakdowns |= breakdowns_of(outcome, breakdowns, limits)
            elif outcome.error:
                raise outcome.error
            else:
                return outcome.answer

    def _await(self, limits: Limits) -> Reply | Halt:
        self._timer.restart()
        while not self._closed:
            with suppress(Empty):
                return self._replies.get(timeout=_POLL_SECONDS)
            if halt := self._died(limits):
                return halt
            if halt := self._timer.overdue(self._watch, limits):
                return halt._replace(output=self._kill())
        raise Stopped("the games were stopped")

    def _send(self, job: Job[Any], breakdowns: Breakdowns, limits: Limits) -> None:
        import cloudpickle

        message = pickle.dumps(cloudpickle.dumps((job, breakdowns)))
        with self._starting:
            if self._closed:
                raise Stopped("the games were stopped")
            process = self._process or self._start(limits)
        with suppress(OSError, ValueError):  # It has died, which the wait for its reply will find.
            pipe = cast(IO[bytes], process.stdin)
            pipe.write(message)
            pipe.flush()

    def _start(self, limits: Limits) -> subprocess.Popen[bytes]:
        # Windows deletes the file when the last handle closes. Elsewhere the child does, once it has it open.
        with tempfile.NamedTemporaryFile(prefix="spite-", delete=sys.platform == "win32") as file:
            self._watch_file = file.name
            file.write(bytes(WATCH.itemsize))
            file.flush()
            self._watch = Watch(mmap.mmap(file.fileno(), WATCH.itemsize)).record
        settings = {"watch": self._watch_file, "first": self._first, "argv": sys.argv[:1]}
        settings["path"] = [entry for entry in sys.path if isinstance(entry, str)]
        environment = (
            SAME_HASHES | os.environ | dict.fromkeys(_THREAD_LIMITS if limits.one_thread else (), "1")
        )
        launched: Future[subprocess.Popen[bytes]] = Future()
        self._replies: SimpleQueue[Reply] = SimpleQueue()
        arguments = (settings, environment, launched, self._replies)
        listener = threading.Thread(target=_launch_and_listen, args=arguments, daemon=True)
        with _one_launch_at_a_time:  # Each holds several more files for a moment.
            listener.start()
            self._process = launched.result()
        return self._process

    def _died(self, limits: Limits) -> Halt | None:
        if not (process := self._process) or (status := process.poll()) is None or self._closed:
            return None
        self._end()
        how, watch = how_it_ended(status), self._watch.copy()
        name = limits.watched.get(int(watch["agent"])) if watch["task"] != IDLE else None
        if how.endswith(_FROM_OUTSIDE) or name is None:
            during = f" while {name} was thinking" if name else ""
            raise SpiteError(f"a worker process died{during}: it {how}. It may have run out of memory")
        return Halt(watch, f"ended its process, which {how}", _traceback_in(watch))

    def _kill(self) -> str:
        """Return where the agent was."""
        if sys.platform != "win32" and (process := self._process):
            process.send_signal(signal.SIGUSR2)
            time.sleep(_SECONDS_FOR_A_TRACEBACK)
        self._end()
        return _traceback_in(self._watch)

    def _end(self, patience: float = 0.0) -> None:
        with self._starting:
            process, self._process = self._process, None
        if process:
            # In a thread, since the pipe may be held by a write that the process is not reading.
            threading.Thread(target=_close, args=(process.stdin,), daemon=True).start()
            with suppress(subprocess.TimeoutExpired):
                process.wait(patience)
            process.kill()
            process.wait()
        if self._watch_file:
            with suppress(OSError):
                Path(self._watch_file).unlink()

    def close(self) -> None:
        self._closed = True
        self._end(_SECONDS_TO_EXIT if self._process and self._watch["calls"] else 0.0)


def _close(pipe: IO[bytes]) -> None:
    with suppress(OSError):
        pipe.close()


def _launch(settings: dict[str, Any], environment: dict[str, str]) -> subprocess.Popen[bytes]:
    """Ctrl-C is left to the parent: the process starts with it blocked, or on Windows in another group."""
    keyboard: list[int] = []
    options: dict[str, Any]
    if sys.platform == "win32":
        options = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    else:
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        with suppress(OSError):  # For a debugger, or an agent that asks a person.
            keyboard += [os.dup(0)] if settings["first"] else []
        options = {"pass_fds": keyboard}
    command = [sys.executable, "-P", "-c", _START, json.dumps(settings | {"keyboard": keyboard})]
    try:
        return subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, **options
        )
    finally:
        for descriptor in keyboard:
            os.close(descriptor)


def _launch_and_listen(
    settings: dict[str, Any], environment: dict[str, str], launched: Future[Any], replies: SimpleQueue[Reply]
) -> None:
    try:
        launched.set_result(process := _launch(settings, environment))
    except OSError as error:
        launched.set_exception(error)
        return
    with cast(IO[bytes], process.stdout) as pipe, suppress(EOFError, pickle.UnpicklingError):
        while True:
            replies.put(_unpacked(pickle.load(pipe)))
    # Linux ends the process with the thread that launched it, so this one has to stay.
    while process.poll() is None:
        time.sleep(_SECONDS_FOR_A_TRACEBACK)


def _unpacked(data: bytes) -> Reply:
    try:
        return pickle.loads(data)
    except Exception as error:  # The reply holds an exception that cannot be made again here.
        return Reply(error=error)


def _traceback_in(watch: Record) -> str:
    """The agent's own frames from faulthandler's report, which lists the innermost first."""
    frames: list[str] = []
    for line in watch["traceback"].decode(errors="replace").splitlines():
        if _PACKAGE in line and frames:
            break
        if line.startswith("  File ") and _PACKAGE not in line:
            frames.insert(0, line)
    return "\n".join(["Traceback (most recent call last):", *frames])[-OUTPUT_KEPT:] if frames else ""
