"""``cmd:`` agents: programs in any language that speak the bot protocol."""

import json
import os
import shlex
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import orjson

from spite.agents.answers import AskedPlayer, Unreadable
from spite.agents.base import START_UP_SECONDS, Agent, Fault, History, Player, TryLater, name_with
from spite.agents.bots.files import code_hashes, named_files
from spite.agents.bots.params import as_sent
from spite.agents.bots.process import MAX_LINE, Process, how_it_ended
from spite.engine.game import Game, Result
from spite.engine.moves import NOTATION
from spite.engine.rules import Rules
from spite.support.errors import InputError, located
from spite.support.files import no_such_file
from spite.support.parameters import Parameter, Value

PROTOCOL = 1

_START_UP_WAIT = 0.5  # A program that exits this soon, with nothing asked of it, could not be started.
_EXIT_WAIT = 1.0
# Looking an answer up is quicker than parsing it.
_USUAL_ANSWERS = {f'{{"move":{space}"{move}"}}\n'.encode(): move for move in NOTATION for space in ("", " ")}

# The commands that this process has seen start, so that only the first start of each is waited for.
_seen_to_start: set[object] = set()


class CommandAgent(Agent):
    """The program that ``command`` starts in ``folder``. No shell is involved."""

    takes_any_params = is_asked = needs_probe = True
    origin: tuple[str, str]

    def __init__(self, name: str, command: str, folder: Path) -> None:
        super().__init__(name)
        self.words = _split(command)
        self.folder = str(folder.absolute())
        self.origin = self.folder, "cmd:" + shlex.join(self.words)
        self.code_hashes = code_hashes(self.words, folder)

    def with_params(self, /, **changes: Any) -> Self:
        with located(self.name):
            changed = as_sent(changes, self.params)
        # Without this split, "cmd:node bot.mjs --depth=3" would read as "cmd" with a setting.
        kind, colon, rest = (
            self.name.partition(":") if self.name[:4].lower() == "cmd:" else ("", "", self.name)
        )
        agent = self.named(kind + colon + name_with(rest, changed))
        agent.params = self.params | changed
        agent.parameters = tuple(
            Parameter(name, value) for name, value in agent.params.items() if isinstance(value, Value)
        )
        return agent

    def new_player(self) -> Player:
        self.check_data_files()
        return Bot(self)

    def identity(self) -> dict[str, Any]:
        identity = {"agent": self.origin[1], "params": self.params, "files": self.code_hashes}
        contents = {file.name: file.digest for file in self.data_files}
        return identity | {"contents": contents} if contents else identity


def _split(command: str) -> tuple[str, ...]:
    reader = shlex.shlex(command, posix=True)
    reader.whitespace_split, reader.commenters = True, ""
    if os.sep == "\\":
        reader.escape = ""
    try:
        words = tuple(reader)
    except ValueError as error:
        raise InputError(f"cmd:{command}: {str(error).lower()}") from None
    if not words:
        raise InputError('cmd: needs a command, as in "cmd:node agents/bot.mjs"')
    return words


def _written_at(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return None


def _line(**message: Any) -> bytes:
    return json.dumps(message).encode() + b"\n"


def _what_is_missing(program: str, folder: str | None) -> str:
    found, is_bare_name = Path(folder or "", program), Path(program).name == program
    if is_bare_name and not shutil.which(program):
        beside = f"; the file in the folder is ./{program}" if found.is_file() else ""
        return f"no program {program!r} is on the PATH{beside}"
    if is_bare_name or found.is_file():
        return "the interpreter on its first line is missing, or that line ends in CRLF"
    return str(no_such_file(found))


def _telling_line(output: str) -> str:
    """The line of some error output that most likely names the cause."""
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    named = [line for line in lines if "error:" in line.lower() or "error [" in line.lower()]
    return f": {(named or lines)[-1]:.300}" if lines else ""


class Bot(AskedPlayer):
    def __init__(self, agent: CommandAgent) -> None:
        self._agent = agent
        # A cluster's worker need not have the folder, and then looks for the bot in its own.
        self._folder = agent.folder if Path(agent.folder).is_dir() else None
        self._interrupted = False
        self._has_answered = False
        self._is_starting = True  # The running process has yet to give an answer.
        self._start_up_seconds = START_UP_SECONDS
        self._process: Process | None = None
        self._cpu: float | None = None
        folder = Path(os.path.normpath(self._folder or Path.cwd()))
        self._files = named_files([*agent.words, *map(str, agent.params.values())], folder)
        for word in agent.code_hashes:  # Its identity holds these.
            self._files.pop(Path(word).as_posix(), None)
        self._written = {path: _written_at(path) for path in self._files.values()}
        self._launch(wait=0.0 if agent.origin in _seen_to_start else _START_UP_WAIT)
        _seen_to_start.add(agent.origin)

    def start(self, rules: Rules, seat: int, seed: int) -> None:
        super().start(rules, seat, seed)
        self.skips_forced = False
        game = {"rules": rules.to_dict(), "seat": seat, "seed": seed}
        message = _line(type="start", protocol=PROTOCOL, **game, params=self._agent.params)
        self._running().send(message, self._time_allowed())

    def ask(self, game: Game, legal: list[str], history: History, error: str | None) -> Any:
        message = orjson.dumps({"type": "move", "view": game.view(), "legal": legal, "history": history})
        # Spaced as the manual shows it, for bots that look for their fields by text. No value holds these.
        message = message.replace(b",", b", ").replace(b":", b": ") + b"\n"
        return _answer_in(self._exchange(_line(**json.loads(message), error=error) if error else message))

    def end(self, result: Result) -> None:
        message = _line(type="end", winner=result.winner, ending=result.ending, scores=result.scores)
        self._running().send(message, self._time_allowed())

    def dismiss(self) -> str:
        process, self._process = self._process, None
        return process.close() if process else ""

    def interrupt(self) -> None:
        self._interrupted = True
        if process := self._process:
            process.kill()

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            process.close(grace=_EXIT_WAIT)

    def files_read(self) -> dict[str, Path]:
        """Those that it names and has not written. It is ended first, since it may write as it exits."""
        if self._files:
            self.close()
        return {name: path for name, path in self._files.items() if self._written[path] == _written_at(path)}

    def _time_allowed(self) -> float:
        return self.supervisor.move_timeout + self._start_up_seconds * self._is_starting

    def _running(self) -> Process:
        return self._process or self._launch()

    def _launch(self, wait: float = 0.0) -> Process:
        """Start the program, and refuse it if it exits within ``wait`` seconds, with nothing asked of it."""
        self._is_starting, refusal = True, f"{self._agent.name}: cannot be started"
        try:
            self._process = process = Process(self._agent.words, self._folder)
        except FileNotFoundError:
            raise InputError(f"{refusal}: {_what_is_missing(self._agent.words[0], self._folder)}") from None
        except (OSError, ValueError) as error:
            raise InputError(f"{refusal}: {getattr(error, 'strerror', None) or error}") from None
        if self._interrupted:
            process.kill()
        try:
            status = process.exit_status(wait) if wait else None
        except BaseException:
            self.dismiss()
            raise
        if status is not None and not self._interrupted:
            raise InputError(f"{refusal}: it {how_it_ended(status)}{_telling_line(self.dismiss())}")
        return process

    def _exchange(self, message: bytes) -> bytes:
        process = self._running()
        began = time.perf_counter()
        line = process.ask(message, self._time_allowed())
        self._count_time(process, time.perf_counter() - began)
        if process.overdue:
            raise self._silence()
        if not line:
            raise self._death(process)
        self._has_answered, self._is_starting, self._start_up_seconds = True, False, START_UP_SECONDS
        return line

    def _count_time(self, process: Process, wall_seconds: float) -> None:
        """CPU time where it can be had. The first answer holds the start-up, and does not count."""
        before, self._cpu = self._cpu, process.cpu_seconds()
        if not self._is_starting:
            self.seconds += self._cpu - before if self._cpu and before else wall_seconds

    def _silence(self) -> Fault:
        cause = f"did not answer within {self.supervisor.move_timeout:g} s"
        if self._is_starting and self._start_up_seconds:
            cause += f", nor in a further {self._start_up_seconds:g} s for its start-up"
            self._start_up_seconds = 0.0  # A bot that never answers must not cost this in every game.
        return Fault(cause)

    def _death(self, process: Process) -> Fault:
        lifetime = time.monotonic() - process.began
        fault = Fault(how_it_ended(process.exit_status()), self.dismiss())
        if not self._has_answered:
            # Was it the question that killed it, or does it fail anyway, after a slow start-up?
            self._has_answered = True
            self._launch(wait=2 * lifetime + _START_UP_WAIT)
        return fault


def _answer_in(line: bytes) -> Any:
    if line in _USUAL_ANSWERS:
        return _USUAL_ANSWERS[line]
    if len(line) >= MAX_LINE:
        raise Fault(f"wrote a line of over {MAX_LINE:,} bytes")
    try:
        answer = json.loads(line)
    except (ValueError, RecursionError):
        answer = None
    if isinstance(answer, dict) and answer.get("try_later"):
        raise TryLater(f"{answer['try_later']!s:.200}")
    moves = answer.get("moves") or answer.get("move") if isinstance(answer, dict) else answer
    # One with notes is refused later, so that they are kept.
    if not isinstance(moves, str | list) and not (isinstance(answer, dict) and "notes" in answer):
        written = line.decode(errors="replace").strip()[:80]
        raise Unreadable(f'wrote {written!r} where an answer like {{"move": "H1-C2"}} was due')
    return answer
