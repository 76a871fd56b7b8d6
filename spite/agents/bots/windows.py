"""Finding a program on Windows as other systems find it.

Left alone, Windows looks in our working folder before the PATH, never in the bot's folder, and only for an
``.exe``. ``shutil.which`` also begins in the working folder.
"""

import errno
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

_RUNNABLE = (".com", ".exe", ".bat", ".cmd")
_BATCH = (".bat", ".cmd")
# cmd.exe runs a batch file, such as `npx`, and acts on these however Python quotes them.
_SHELL_CHARACTERS = '"%&<>^|!\r\n'


def resolved(words: Sequence[str], folder: str | None, environment: Mapping[str, str]) -> list[str]:
    """The command with the full path of its program."""
    name, *arguments = words
    if "/" in name or "\\" in name:
        places = [Path(folder or "", name.replace("\\", "/")).absolute()]
    else:
        entries = (entry.strip('"') for entry in environment.get("PATH", "").split(";"))
        places = [Path(entry, name) for entry in entries if Path(entry).is_absolute()]
    # Beside `npx.cmd` lies a shell script `npx`, which Windows cannot run.
    endings = ("",) if name.lower().endswith(_RUNNABLE) else _RUNNABLE
    files = (f"{place}{ending}" for place in places for ending in endings)
    program = next((file for file in files if Path(file).is_file()), None)
    if program is None:
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), name)
    if program.lower().endswith(_BATCH) and (unsafe := set("".join(arguments)) & set(_SHELL_CHARACTERS)):
        raise ValueError(f"{Path(program).name} is a batch file, so no argument can hold {min(unsafe)!r}")
    return [program, *arguments]


def kill_command(pid: int) -> list[str]:
    """The command that kills a process and all that it has started."""
    system = Path(os.environ.get("SYSTEMROOT", "C:\\Windows"), "System32")
    return [str(system / "taskkill.exe"), "/F", "/T", "/PID", str(pid)]
