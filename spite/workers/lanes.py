"""The lanes of a worker process, from the inside. Each is a thread that runs one job at a time.

The first is the main thread, and unless the user asks for more games at once than cores, the only one.

A request is a lane's number with a pickled job, or with None to give the lane up. A reply is that number,
whether it was given up, and a pickled answer or exception.
"""

import os
import pickle
import sys
import threading
import time
import traceback
from concurrent.futures import Future, wait
from contextlib import suppress
from mmap import mmap
from queue import SimpleQueue
from typing import IO, Any

from spite.agents.user.event_loop import start_task
from spite.arena.watch import IDLE, Watch
from spite.workers.background import in_background
from spite.workers.worker import InlineWorker

_SECONDS_TO_EXIT = 0.5
_replying = threading.Lock()


class _Lane:
    def __init__(self, number: int, watches: mmap, replies: IO[bytes]) -> None:
        self._number, self._watch, self._replies = number, Watch(watches, number), replies
        self.worker, self.jobs = InlineWorker(self._watch), SimpleQueue[bytes | None]()

    def serve(self) -> None:
        with self._watch.noting_compiles():
            for request in iter(self.jobs.get, None):
                try:
                    answer = self.worker.run(*pickle.loads(request))
                except BaseException as error:
                    error.add_note("In a worker:\n" + "".join(traceback.format_tb(error.__traceback__)))
                    answer = error
                self._watch.call(IDLE)
                self._reply(answer, is_given_up=False)
        self.worker.close_arena()

    def end(self) -> None:
        self.jobs.put(None)
        self.worker.stop()

    async def give_up(self) -> None:
        """Tell where its agent is. No reply comes if it holds up the interpreter or the event loop."""
        frame = sys._current_frames().get(self.worker.thread.ident or 0)
        stack = traceback.extract_stack(frame) if frame else traceback.StackSummary()
        self.end()
        self._reply(
            [f'  File "{at.filename}", line {at.lineno} in {at.name}' for at in stack], is_given_up=True
        )

    def _reply(self, answer: Any, *, is_given_up: bool) -> None:
        try:
            data = pickle.dumps(answer)
        except Exception as error:  # Or else the parent would wait for ever.
            data = pickle.dumps(RuntimeError(f"a worker's reply cannot be sent: {error}"))
        with _replying, suppress(BrokenPipeError):
            pickle.dump((self._number, is_given_up, data), self._replies)
            self._replies.flush()


def serve(watches: mmap, requests: IO[bytes], replies: IO[bytes]) -> None:
    """Until the parent closes its pipe."""
    lanes = {0: _Lane(0, watches, replies)}

    def listen() -> None:
        threads: list[Future[None]] = []
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                number, job = pickle.load(requests)
                if number not in lanes:
                    lanes[number] = _Lane(number, watches, replies)
                    threads.append(in_background(lanes[number].serve))
                lanes[number].jobs.put(job) if job else start_task(lanes[number].give_up())
        for lane in lanes.values():
            lane.end()
        deadline = time.monotonic() + _SECONDS_TO_EXIT
        if not all(lane.worker.is_idle_within(deadline - time.monotonic()) for lane in lanes.values()):
            os._exit(1)
        wait(threads)

    listening = in_background(listen)
    lanes[0].serve()
    listening.result()
