"""Working through a stream on several threads, with its results in the stream's order."""

import threading
import time
from collections.abc import Callable, Iterable
from queue import SimpleQueue
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")
_READ_AHEAD = 2_000


def in_order(
    jobs: Iterable[Job],
    work: Callable[[list[Job], Callable[[], bool]], Iterable[Result]],
    show: Callable[[list[Result]], None],
    threads: int,
    batch: int,
) -> None:
    """`work` gets up to `batch` of the jobs that are waiting, and a function that says whether to give up.

    The workers call `show` themselves: an executor would wake this thread for each result, to queue for the GIL.
    """
    todo: SimpleQueue[tuple[int, Job] | None] = SimpleQueue()
    finished: dict[int, list[Result]] = {}  # by the number of the first
    failures: list[BaseException] = []
    taking, showing, stop = threading.Lock(), threading.Lock(), threading.Event()
    shown = 0

    def worker() -> None:
        nonlocal shown
        try:
            while True:
                with taking:
                    taken = [todo.get()]
                    taken += [todo.get() for _ in range(min(batch - 1, todo.qsize() // threads))]
                if stop.is_set() or not taken[0]:
                    todo.put(None)  # wakes the next worker
                    return
                finished[taken[0][0]] = [*work([job for _, job in filter(None, taken)], stop.is_set)]
                with showing:
                    while results := finished.pop(shown, None):
                        show(results)
                        shown += len(results)
        except BaseException as failure:
            failures.append(failure)
            stop.set()

    workers = [threading.Thread(target=worker, daemon=True) for _ in range(threads)]
    for thread in workers:
        thread.start()
    try:
        read = 0
        for read, job in enumerate(jobs, 1):
            todo.put((read - 1, job))
            while read - shown > _READ_AHEAD and not stop.is_set():
                time.sleep(0.05)
            if stop.is_set():
                break
        while shown < read and not stop.is_set():
            time.sleep(0.005)
        if failures:
            raise failures[0]
    finally:
        stop.set()
        todo.put(None)
        for thread in workers:
            thread.join()
