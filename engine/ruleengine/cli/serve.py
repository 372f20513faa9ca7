"""Answer agents over MCP on standard input and output. Only files under FOLDER are touched."""

import os
import signal
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path

from .._problems import Refused
from .._registry import Registry
from ..files.settings import nearest_file
from . import common


def configure(parser: ArgumentParser, registry: Registry) -> None:
    help_text = "where it may read and write; paths count from the first (default: the current one)"
    parser.add_argument("folders", nargs="*", metavar="FOLDER", help=help_text)
    common.add_render(parser)


def main(options: Namespace, registry: Registry) -> int:
    folders = [_folder(name) for name in options.folders] or [_current()]
    _require_settings_inside(folders)
    if find_spec("mcp") is None:
        fix = "pip install 'diagram-ruleengine[mcp]'"
        raise Refused.because("usage/extra", "the server needs the MCP SDK", fix)

    from ..server.protocol import Server

    os.chdir(folders[0])
    # The SDK would go on waiting for input after a KeyboardInterrupt. Writes are atomic anyway.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Server(folders, registry.rendering(folders) if options.render else registry).run("stdio")
    return 0


def _folder(name: str) -> Path:
    if not os.path.isdir(name):
        raise Refused.because("input/read", "there is no such folder", path=name)
    return Path(name).resolve()


def _require_settings_inside(folders: list[Path]) -> None:
    """The server reads nothing above its folders, so it would judge by other rules than `run`."""
    for folder in folders:
        file, _ = nearest_file(folder) or (None, None)
        if file and not any(map(file.is_relative_to, folders)):
            message = f"these settings govern {folder}, but lie outside the served folders"
            fix = f"serve {file.parent}, or give the folder a ruleengine.toml of its own"
            raise Refused.because("usage/settings", message, fix, path=str(file))


def _current() -> Path:
    """Hosts often start a server at the top of the disk or at home, which nobody chose to open."""
    if Path(os.path.expanduser("~")).resolve().is_relative_to(here := Path.cwd().resolve()):
        message = f"{here} holds too much to be served by default"
        raise Refused.because("usage/required", message, "name the folders to serve")
    return here
