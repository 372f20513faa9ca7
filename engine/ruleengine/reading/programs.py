"""The only place where another program is started. Nothing comes here without `--render`."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, NamedTuple

from .. import limits
from .._problems import Refused

# What a program needs to find its runtime and its fonts. The other variables may hold secrets,
# or options that would undo its safe mode.
_INHERITED = (
    *("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "SYSTEMROOT", "COMSPEC", "PATHEXT"),
    *("TMPDIR", "TEMP", "TMP", "LANG", "LC_ALL", "XDG_CACHE_HOME", "XDG_DATA_HOME"),
    *("FONTCONFIG_FILE", "FONTCONFIG_PATH"),
)
_HOMES = ("HOME", "USERPROFILE")


class Tool(NamedTuple):
    """A program, and the mode in which it reaches no network and no other file."""

    name: str
    install: str
    """How to get it, as advice."""
    arguments: Sequence[str] = ()
    environment: Mapping[str, str] = {}
    inherits: Sequence[str] = ()
    """The further variables of the user's environment that it is given."""
    files: Mapping[str, str] = {}
    """Its configuration: the text of each file in its otherwise empty folder."""
    shuns: Callable[[Path], bool] = lambda folder: False
    """Returns true for a folder to leave off the tool's PATH."""


class Ran(NamedTuple):
    status: int
    output: bytes
    errors: str


class Programs:
    """Runs tools with no shell, each in a new folder, and none from under the `checked` folders."""

    def __init__(self, checked: Iterable[Path]) -> None:
        self._checked = [Path(os.path.realpath(folder)) for folder in checked]
        self._running: set[subprocess.Popen[bytes]] = set()
        self._lock = threading.Lock()
        self._is_stopped = False

    def run(self, tool: Tool, text: str = "", *arguments: str) -> Ran:
        """What the tool makes of this standard input. `Refused` if it is missing or too slow."""
        command = [self.find(tool), *tool.arguments, *arguments]
        with (
            TemporaryDirectory(prefix="ruleengine-", ignore_cleanup_errors=True) as folder,
            TemporaryFile() as given,
            TemporaryFile() as output,
            TemporaryFile() as errors,
        ):
            for name, content in tool.files.items():
                Path(folder, name).write_text(content, "utf-8")
            given.write(text.encode())
            given.seek(0)
            status = self._wait(tool, self._start(tool, command, folder, given, output, errors))
            return Ran(status, _contents(output), _contents(errors).decode(errors="replace"))

    def find(self, tool: Tool) -> str:
        """The tool's absolute path."""
        found = shutil.which(tool.name, path=os.pathsep.join(self._path()))
        if found and self._trusts(found):
            return found
        if found := found or shutil.which(tool.name):
            message = f"{found} is not started: it is in the checked folder, or on a relative PATH"
            raise Refused.because("render/untrusted", message, f"{tool.install}, outside it")
        raise Refused.because("render/missing", f"{tool.name} is not on the PATH", tool.install)

    def stop(self) -> None:
        """End whatever other threads are running, and start nothing more."""
        with self._lock:
            self._is_stopped = True
            for process in self._running:
                _kill(process)

    def _trusts(self, path: str) -> bool:
        """Whether the path is absolute, and outside the checked folders even through symlinks."""
        places = Path(os.path.realpath(os.path.dirname(path))), Path(os.path.realpath(path))
        is_checked = any(place.is_relative_to(top) for place in places for top in self._checked)
        return os.path.isabs(path) and not is_checked

    def _path(self) -> list[str]:
        """A tool finds its own helpers, such as `node` and `java`, on this PATH too."""
        return [folder for folder in os.get_exec_path() if self._trusts(folder)]

    def _environment(self, tool: Tool) -> dict[str, str]:
        inherited = {
            name: value
            for name in (*_INHERITED, *tool.inherits)
            if (value := os.environ.get(name))
            if name in _HOMES or not os.path.isabs(value) or self._trusts(value)
        }
        path = os.pathsep.join(folder for folder in self._path() if not tool.shuns(Path(folder)))
        return {**inherited, "PATH": path, "NO_COLOR": "1", **tool.environment}

    def _start(
        self, tool: Tool, command: Sequence[str], folder: str, *streams: IO[bytes]
    ) -> subprocess.Popen[bytes]:
        given, output, errors = streams
        with self._lock:
            try:
                if self._is_stopped:
                    raise InterruptedError("the run was stopped")
                process = subprocess.Popen(
                    command,
                    stdin=given,
                    stdout=output,
                    stderr=errors,
                    cwd=folder,
                    env=self._environment(tool),
                    start_new_session=True,  # So that its own children can be ended with it.
                )
            except (OSError, ValueError) as error:
                message = f"{command[0]} could not be started: {error}"
                raise Refused.because("render/failed", message, tool.install) from None
            self._running.add(process)
        return process

    def _wait(self, tool: Tool, process: subprocess.Popen[bytes]) -> int:
        try:
            return process.wait(limits.RENDER_SECONDS)
        except subprocess.TimeoutExpired:
            message = f"{tool.name} did not finish in {limits.RENDER_SECONDS} seconds"
            raise Refused.because("render/timeout", message, "split the diagram") from None
        finally:
            with self._lock:
                self._running.discard(process)
                _kill(process)
            process.wait()


def _kill(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):  # It has ended already.
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)


def _contents(file: IO[bytes]) -> bytes:
    limits.enforce(file.seek(0, os.SEEK_END), limits.EXPANDED_BYTES, "a tool's output in bytes")
    file.seek(0)
    return file.read()
