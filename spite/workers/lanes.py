"""The lanes of a worker process, from the inside. Each is a thread that runs one job at a time.

The first is the main thread, and unless the user asks for more games at once than cores, the only one.
"""

import os
import pickle
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from mmap import mmap
from queue import SimpleQueue
from typing import IO

from spite.agents.user.event_loop import start_task
from spite.arena.watch import IDLE, Watch
from spite.workers.worker import OpenArena, Reply

# A request is a lane's number with a pickled job, or with None to give the lane up. A reply is that number,
# one of these, and a pickled Reply.
DONE, GIVEN_UP = "done", "given up"

_SECONDS_TO_EXIT = 0.5


class _Lane:
    def __init__(self, watch: Watch, reply: Callable[[str, Reply], None]) -> None:
        self._watch, self._reply, self._arena = watch, reply, OpenArena(watch)
        self.jobs: SimpleQueue[bytes | None] = SimpleQueue()
        self.idle = threading.Event()
        self.thread = threading.current_thread()

    def serve(self) -> None:
        with self._watch.noting_compiles():
            for request in iter(self.jobs.get, None):
                self.idle.clear()
                try:
                    job, breakdowns = pickle.loads(request)
                    reply = Reply(job(self._arena, breakdowns))
                except BaseException as error:
                    error.add_note("In a worker:\n" + "".join(traceback.format_tb(error.__traceback__)))
                    reply = Reply(error=error)
                self._watch.call(IDLE)
                self.idle.set()
                self._reply(DONE, reply)
        self._arena.close()

    def end(self) -> None:
        self.jobs.put(None)
        if not self.idle.is_set():
            self._arena.stop()

    async def give_up(self) -> None:
        """Tell where its agent is. No reply comes if it holds up the interpreter or the event loop."""
        frame = sys._current_frames().get(self.thread.ident or 0)
        stack = traceback.extract_stack(frame) if frame else traceback.StackSummary()
        self.end()
        self._reply(
            GIVEN_UP, Reply([f'  File "{at.filename}", line {at.lineno} in {at.name}' for at in stack])
        )


class Lanes:
    def __init__(self, watches: mmap, replies: IO[bytes]) -> None:
        self._watches, self._replies, self._replying = watches, replies, threading.Lock()
        self._lanes = {0: self._new_lane(0)}

    def serve(self, requests: IO[bytes]) -> None:
        """Until the parent closes its pipe."""
        listener = threading.Thread(target=self._listen, args=(requests,), daemon=True)
        listener.start()
        self._lanes[0].serve()
        listener.join()
        for lane in list(self._lanes.values())[1:]:
            lane.thread.join()

    def _new_lane(self, number: int) -> _Lane:
        return _Lane(Watch(self._watches, number), partial(self._reply, number))

    def _reply(self, number: int, kind: str, reply: Reply) -> None:
        try:
            data = pickle.dumps(reply)
        except Exception as error:  # Or else the parent would wait for ever.
            data = pickle.dumps(Reply(error=RuntimeError(f"a worker's reply cannot be sent: {error}")))
        with self._replying, suppress(BrokenPipeError):
            pickle.dump((number, kind, data), self._replies)
            self._replies.flush()

    def _listen(self, requests: IO[bytes]) -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                self._hand_out(*pickle.load(requests))
        for lane in self._lanes.values():
            lane.end()
        deadline = time.monotonic() + _SECONDS_TO_EXIT
        if not all(lane.idle.wait(deadline - time.monotonic()) for lane in self._lanes.values()):
            os._exit(1)

    def _hand_out(self, number: int, job: bytes | None) -> None:
        if number not in self._lanes:
            self._lanes[number] = lane = self._new_lane(number)
            lane.thread = threading.Thread(target=lane.serve, daemon=True)
            lane.thread.start()
        if job is None:
            start_task(self._lanes[number].give_up())
        else:
            self._lanes[number].jobs.put(job)
