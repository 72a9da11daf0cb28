import gc
import os
import threading
import weakref

from explorer.errors import Cancelled
from explorer.ui.shell import background
from tests.ui import engine_jobs


def test_an_engine_outlives_failures_and_is_replaced_when_it_dies_or_hangs(launch, fresh_engines, monkeypatch):
    app = launch()

    def outcome(function, cancel=False):
        ends = []
        job = app.shell.run(function, done=ends.append, failed=ends.append, on_event=lambda _: cancel and job.cancel())
        app.settle()
        [end] = ends
        return end

    first = outcome(engine_jobs.process_id)
    assert first != os.getpid()
    assert isinstance(outcome(engine_jobs.count_forever, cancel=True), Cancelled)
    assert str(outcome(engine_jobs.stumble)).startswith("Unexpected ZeroDivisionError")
    assert outcome(engine_jobs.process_id) == first

    assert "stopped unexpectedly" in str(outcome(engine_jobs.crash))
    monkeypatch.setattr(background, "_GRACE_SECONDS", 0.1)
    assert isinstance(outcome(engine_jobs.hang, cancel=True), Cancelled)

    results = []
    for name in ("overtaken", "latest"):
        app.shell.run(engine_jobs.process_id, done=lambda pid, name=name: results.append((name, pid != first)), key="k")
    app.settle()
    assert results == [("latest", True)]

    status = app.window.activity.text
    app.shell.run(engine_jobs.process_id, status="Working", done=lambda _: results.append(status.text()))
    app.shell.run(engine_jobs.count_forever, status="Working")
    app.until(lambda: len(results) == 2)
    assert results[1] == "Working", "the second job keeps its line when the first ends"
    app.window.activity.cancel.click()
    assert status.text() == "Stopping…"
    app.settle()
    assert status.text() == ""

    # Closing the window must not wait for this one.
    app.shell.run(engine_jobs.hang, on_event=results.append)
    app.until(lambda: "hanging" in results)


def test_garbage_is_collected_on_the_ui_thread_alone(launch):
    app, freed_on = launch(), []

    class Cycle:
        def __init__(self):
            self.itself = self

    def litter():
        weakref.finalize(Cycle(), lambda: freed_on.append(threading.current_thread()))
        return len([Cycle() for _ in range(50_000)])

    (thread := threading.Thread(target=litter)).start()
    thread.join()
    app.until(lambda: freed_on)
    assert freed_on == [threading.main_thread()]
    app.shell.close()
    assert gc.isenabled()
