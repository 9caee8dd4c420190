"""A file of cubes, one a line, answered as a stream of JSON lines in the same order."""

import re
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from queue import SimpleQueue
from typing import TextIO

from ..cube import FACES, IllegalCube, State
from ..support import InputError, open_text
from .terminal import messages, print_json, tell

MAX_LINE = 10_000
_MAX_SKIPPED = 10_000_000  # characters of one line, past which the file is taken for something else
_READ_AHEAD = 1_000
_NO_CUBE = re.compile(r"[\s\ufeff\"',;]*(#|//|$)")
_MARKED_MOVE = re.compile(r"(^|\s)[URFDLB][2'\u2019](\s|$)")

# Takes a cube and a function that says whether to give up.
Answer = Callable[[State, Callable[[], bool]], Mapping[str, object]]


def read_cube(text: str, order: str = FACES, size: int = 3) -> State:
    """A state, or moves that cannot be a mistyped state: they have spaces, and a half or backward turn."""
    try:
        return State.parse(text, order)
    except IllegalCube as fault:
        if fault.cause == "length" and _MARKED_MOVE.search(text):
            return State.from_scramble(text, size)
        raise


def answer_file(path: str, answer: Answer, *, order: str = FACES, size: int = 3, threads: int = 1) -> int:
    """Print each cube's answer, or its line's `error`. Returns the number of bad lines."""
    State.parse("".join(face * 9 for face in FACES), order)  # a bad order is no fault of each line
    done = bad = 0

    def work(line: tuple[int, str], cancelled: Callable[[], bool]) -> Mapping[str, object]:
        number, text = line
        try:
            if len(text) > MAX_LINE:
                raise InputError(f"The line is longer than the limit of {MAX_LINE:,} characters. Give one cube a line.")
            return {"line": number, **answer(read_cube(text, order, size), cancelled)}
        except InputError as error:
            is_title = number == 1 and isinstance(error, IllegalCube) and error.cause == "length"
            return {"line": number, "error": str(error) + " If this line is a title, start it with #." * is_title}

    def show(result: Mapping[str, object]) -> None:
        nonlocal done, bad
        done, bad = done + 1, bad + ("error" in result)
        print_json(result)

    with open_text(path) as file, _counter(lambda: done):
        if threads == 1:
            for line in _lines(file):
                show(work(line, lambda: False))
        else:
            _in_order(_lines(file), work, show, threads)
    if not done:
        raise InputError(f"{'The input' if path == '-' else path} holds no cube. Give one state a line.")
    if bad:
        tell(f"{bad:,} of {done:,} lines got no answer: see `error` in their output.", "red")
    return bad


def _lines(file: TextIO) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 2), ""), 1):
        if not _NO_CUBE.match(line):
            yield number, line.rstrip("\n")
        if line[-1] != "\n" and len(line) > MAX_LINE + 1 and len(file.readline(_MAX_SKIPPED)) == _MAX_SKIPPED:
            tell(f"Line {number} never seems to end, so the rest was not read. Check that it is the right file.", "red")
            return


@contextmanager
def _counter(count: Callable[[], int]) -> Iterator[None]:
    """Count the cubes on a terminal, unless the answers themselves are scrolling by there."""
    from rich.live import Live

    if messages.is_terminal and not sys.stdout.isatty():
        live = Live(get_renderable=lambda: f"{count():,} cubes done", console=messages, redirect_stdout=False)
        with live:
            yield
    else:
        yield


def _in_order(
    lines: Iterator[tuple[int, str]],
    work: Callable[[tuple[int, str], Callable[[], bool]], Mapping[str, object]],
    show: Callable[[Mapping[str, object]], None],
    threads: int,
) -> None:
    """The workers print, too: an executor would wake this thread for every cube, and all would queue for the GIL."""
    todo: SimpleQueue[tuple[int, tuple[int, str]] | None] = SimpleQueue()
    finished: dict[int, Mapping[str, object]] = {}
    failures: list[BaseException] = []
    printing, stop = threading.Lock(), threading.Event()
    shown = 0

    def worker() -> None:
        nonlocal shown
        try:
            while (job := todo.get()) and not stop.is_set():
                finished[job[0]] = work(job[1], stop.is_set)
                with printing:
                    while shown in finished:
                        show(finished.pop(shown))
                        shown += 1
        except BaseException as failure:
            failures.append(failure)
            stop.set()

    workers = [threading.Thread(target=worker, daemon=True) for _ in range(threads)]
    for thread in workers:
        thread.start()
    try:
        read = 0
        for read, line in enumerate(lines, 1):
            todo.put((read - 1, line))
            while read - shown > _READ_AHEAD and not stop.is_set():
                time.sleep(0.02)
            if stop.is_set():
                break
        while shown < read and not stop.is_set():
            time.sleep(0.002)
        if failures:
            raise failures[0]
    finally:
        stop.set()
        for _ in workers:
            todo.put(None)
        for thread in workers:
            thread.join()
