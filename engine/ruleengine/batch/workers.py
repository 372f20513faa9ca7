"""Worker processes on this machine.

Each worker has a queue of its own, so a death costs one item and nothing is done twice.
`ProcessPoolExecutor` and loky give up every task when one worker dies. pebble does not, but it
polls ten times a second, which added 80 ms to a run of two files and to one of sixty.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager, nullcontext, suppress
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
R = TypeVar("R")

# With a second item waiting, a worker never idles while the parent answers it.
_QUEUE_LENGTH = 2
# How far the others may run ahead of a slow item. Their results wait in memory.
_MAX_AHEAD = 500
_SECONDS_TO_STOP = 2


class WorkerDied(NamedTuple):
    """Stands for the result of an item whose worker ended."""

    cause: str


def forks() -> bool:
    """Whether workers start as copies of this process, which is far quicker."""
    return multiprocessing.get_start_method() == "fork"


def processors() -> int:
    """How many processors this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def map_in_workers(
    work: Callable[[T], R], items: Sequence[T], count: int
) -> Iterator[R | WorkerDied]:
    """`work` of each item, in order, from `count` processes. Closing the iterator ends them."""
    workers: list[_Worker] = []
    waiting, done = deque(range(len(items))), dict[int, Any]()
    try:
        for turn in range(len(items)):
            while turn not in done:
                while waiting and len(workers) < count:
                    workers.append(_Worker(work))
                while waiting and waiting[0] < turn + _MAX_AHEAD:
                    if (
                        len((idlest := min(workers, key=lambda w: len(w.queue))).queue)
                        == _QUEUE_LENGTH
                    ):
                        break
                    place = waiting.popleft()
                    idlest.give(place, items[place])
                for worker in _with_results(workers):
                    place, done[place] = worker.take()
                    if isinstance(done[place], WorkerDied):
                        workers.remove(worker)
                        waiting = deque(sorted((*worker.queue, *waiting)))
            yield done.pop(turn)
    finally:
        for worker in workers:
            worker.process.terminate()
        for worker in workers:
            worker.end()


def _with_results(workers: Sequence["_Worker"]) -> list["_Worker"]:
    ready = wait([worker.results for worker in workers if worker.queue])
    return [worker for worker in workers if worker.results in ready]


class _Worker:
    def __init__(self, work: Callable[[Any], Any]) -> None:
        self.queue: deque[int] = deque()
        inbox, self.items = multiprocessing.Pipe(duplex=False)
        self.results, outbox = multiprocessing.Pipe(duplex=False)
        arguments = (work, inbox, outbox, os.getcwd())
        self.process = multiprocessing.Process(target=_serve, args=arguments, daemon=True)
        # A fresh interpreter imports from its current folder, which here is other people's files.
        elsewhere = nullcontext() if forks() else chdir(os.path.dirname(os.__file__))
        with inbox, outbox, _ignoring_interrupts(), elsewhere:
            self.process.start()

    def give(self, place: int, item: object) -> None:
        self.queue.append(place)
        with suppress(OSError):  # It has died, which `take` will report.
            self.items.send(item)

    def take(self) -> tuple[int, Any]:
        place = self.queue.popleft()
        try:
            return place, self.results.recv()
        except (EOFError, OSError):
            code = self.end()
            return place, WorkerDied(
                f"{signal.strsignal(-code)}" if code < 0 else f"exit status {code}"
            )

    def end(self) -> int:
        self.process.join(_SECONDS_TO_STOP)
        self.process.kill()
        self.process.join()
        self.items.close()
        self.results.close()
        return self.process.exitcode or 0


@contextmanager
def _ignoring_interrupts() -> Iterator[None]:
    """Processes started in here ignore Ctrl-C from their first moment. The parent handles it."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _serve(work: Callable[[Any], Any], inbox: Connection, outbox: Connection, folder: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Unwinding lets a write that is under way clear up after itself.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.chdir(folder)
    gc.freeze()  # Looking through what it shares with its parent would copy all of that.
    with suppress(EOFError, BrokenPipeError):
        while True:
            outbox.send(work(inbox.recv()))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
