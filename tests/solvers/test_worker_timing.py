import io
from queue import Queue

from nqsolve import Board
from nqsolve.solvers.interface import Task
from nqsolve.solvers.running import background
from nqsolve.solvers.running.isolation import child
from nqsolve.solvers.running.isolation.protocol import Request


def test_waiting_for_an_engines_thread_is_not_taken_off_the_solving_time(monkeypatch):
    clocks = {"wall": 1, "thread": 1}

    class Spool(io.BytesIO):
        def flush(self):  # 1 s of writing, then 9 s in which another thread solves
            clocks["wall"] += 10
            clocks["thread"] += 1

    monkeypatch.setattr(child, "perf_counter", lambda: clocks["wall"])
    monkeypatch.setattr(child, "thread_time", lambda: clocks["thread"])
    output = child.SpoolSink(Request((), Board(4), Task.ALL), Spool(), send=None)
    assert output.take([(1, 3, 0, 2), (2, 0, 3, 1)])
    assert output.writing_seconds == 2


def test_an_engine_waits_until_its_first_solution_is_taken(monkeypatch):
    events = []

    class Watched(Queue):
        def _get(self):
            events.append("taken")
            return super()._get()

    def work(emit):
        emit("first")
        events.append("went on")

    monkeypatch.setattr("queue.Queue", Watched)
    assert list(background.streamed(work, lambda: None)) == ["first"]
    assert events[:2] == ["taken", "went on"]
