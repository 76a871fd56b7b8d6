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
from typing import Any

from spite.agents.base import OUTPUT_KEPT
from spite.agents.bots.process import SAME_HASHES
from spite.arena.watch import WATCH, Watch
from spite.workers.background import in_background, settle

_SECONDS_TO_GIVE_UP = 1.0
_SECONDS_TO_EXIT = 2.0
_SECONDS_FOR_A_TRACEBACK = 0.1
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_PACKAGE = str(Path(__file__).parents[1])
_START = (
    "import json, sys; settings = json.loads(sys.argv[1]); sys.path[:] = settings['path']\n"
    "from spite.workers.child import main; main(settings)"
)
_FILES_A_WORKER, _OTHER_FILES = 4, 64


def most_processes() -> int:
    """How many workers fit within this process's limit on open files."""
    if sys.platform == "win32":
        return sys.maxsize
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return sys.maxsize if limit < 0 else max((limit - _OTHER_FILES) // _FILES_A_WORKER, 1)


class Lane:
    """A thread of a worker process, which runs one job at a time."""

    def __init__(self, process: "Process", number: int) -> None:
        self.process, self._number, self.watch = process, number, Watch(process.watches, number).record

    def ask(self, job: bytes | None) -> Future[Any]:
        """Send a request, as lanes.py describes. If the process dies, no reply ever comes."""
        self.process.replies[self._number, job is None] = reply = Future[Any]()
        self.process.send(pickle.dumps((self._number, job)))
        return reply

    def give_up(self) -> str | None:
        """End its job, and return where the agent was. None if that took other lanes' jobs with it."""
        if self.process.lanes == 1:
            self.process.write_traceback()
            self.process.end()
            return self.traceback()
        try:
            return _agents_frames(self.ask(None).result(_SECONDS_TO_GIVE_UP)[::-1])
        except TimeoutError:
            self.process.end()
            return None

    def traceback(self) -> str:
        """From faulthandler's report of a crash or a kill."""
        return _agents_frames(self.watch["traceback"].decode(errors="replace").splitlines())


class Process:
    def __init__(self, lanes: int, *, first: bool, one_thread: bool) -> None:
        """The ``first`` one tells the user of a wait, and may read the keyboard."""
        self.lanes, self.first, self.was_killed = lanes, first, False
        self.replies: dict[tuple[int, bool], Future[Any]] = {}
        self.taken: set[Lane] = set()
        self._sending = threading.Lock()
        # A lane that was given up may still be running, so none is used twice, and there are spare ones.
        self._unused = list(range(1 if lanes == 1 else 2 * lanes))
        # Windows deletes the file when the last handle closes. Elsewhere the child does, once it has it open.
        with tempfile.NamedTemporaryFile(prefix="spite-", delete=sys.platform == "win32") as file:
            file.write(bytes(WATCH.itemsize * len(self._unused)))
            file.flush()
            self._watch_file, self.watches = Path(file.name), mmap.mmap(file.fileno(), 0)
        settings = {"watch": file.name, "first": first, "lanes": lanes, "argv": sys.argv[:1]}
        settings["path"] = [entry for entry in sys.path if isinstance(entry, str)]
        environment = SAME_HASHES | os.environ | dict.fromkeys(_THREAD_LIMITS if one_thread else (), "1")
        launched: Future[Any] = Future()
        in_background(self._launch_and_listen, launched, settings, environment)
        self._child = launched.result()

    def _launch_and_listen(self, launched: Future[Any], *arguments: Any) -> None:
        settle(launched, _launch, *arguments)
        child = launched.result()
        with child.stdout as pipe, suppress(EOFError, pickle.UnpicklingError):
            while True:
                number, is_given_up, data = pickle.load(pipe)
                settle(self.replies.pop((number, is_given_up)), _unpacked, data)
        # Linux ends the process with the thread that launched it, so this one has to stay.
        while child.poll() is None:
            time.sleep(_SECONDS_FOR_A_TRACEBACK)

    def has_room(self) -> bool:
        return len(self.taken) < self.lanes and bool(self._unused) and self.status() is None

    def has_played(self) -> bool:
        return bool(Watch(self.watches).record["calls"])

    def new_lane(self) -> Lane:
        self.taken.add(lane := Lane(self, self._unused.pop(0)))
        return lane

    def status(self) -> int | None:
        return self._child.poll()

    def send(self, message: bytes) -> None:
        # If it has died, the wait for a reply will find that.
        with self._sending, suppress(OSError, ValueError):
            self._child.stdin.write(message)
            self._child.stdin.flush()

    def write_traceback(self) -> None:
        if sys.platform != "win32":
            self._child.send_signal(signal.SIGUSR2)
            time.sleep(_SECONDS_FOR_A_TRACEBACK)

    def end(self, patience: float = 0.0) -> None:
        self.was_killed = True
        # In a thread, since the pipe may be held by a write that the process is not reading.
        in_background(self._child.stdin.close)
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(patience)
        self._child.kill()
        self._child.wait()
        with suppress(OSError):
            self._watch_file.unlink()


class Processes:
    """Those that some workers share. Each starts when a lane is wanted, and ends when its last is left."""

    def __init__(self) -> None:
        self._running: list[Process] = []
        self._lock = threading.Lock()

    def lane(self, lanes: int, *, one_thread: bool) -> Lane:
        """In a process that has so many."""
        with self._lock:
            process = next((each for each in self._running if each.lanes == lanes and each.has_room()), None)
            if process is None:
                first = not any(each.first for each in self._running)
                self._running.append(process := Process(lanes, first=first, one_thread=one_thread))
            return process.new_lane()

    def leave(self, lane: Lane) -> None:
        with self._lock:
            lane.process.taken.remove(lane)
            if lane.process.taken:
                return
            self._running.remove(lane.process)
        lane.process.end(_SECONDS_TO_EXIT if lane.process.has_played() else 0.0)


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


def _unpacked(data: bytes) -> Any:
    if isinstance(answer := pickle.loads(data), BaseException):
        raise answer
    return answer


def _agents_frames(innermost_first: list[str]) -> str:
    frames: list[str] = []
    for line in innermost_first:
        if _PACKAGE in line and frames:
            break
        if line.startswith("  File ") and _PACKAGE not in line:
            frames.insert(0, line)
    return "\n".join(["Traceback (most recent call last):", *frames])[-OUTPUT_KEPT:] if frames else ""
