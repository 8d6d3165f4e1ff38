"""Work off the kernel's thread, so that a slow panel holds up no other."""

from collections.abc import Callable, Iterator
from threading import Condition, Thread, current_thread
from time import monotonic

from designlab.model import cache, progress
from designlab.session.notebook import VIEW_LOCK
from designlab.views.widgets.surface import Surface

Update = Callable[[], None]
"""Shows a result. It is called under the view lock, and only if its job is still wanted."""
Job = Callable[[], Iterator[Update]]
"""Does its work as it is iterated, and yields a function to show each result."""
REPORT_SECONDS = 0.2
GIVING_WAY_SECONDS = 2.5
LINGER_SECONDS = 60  # the kernel keeps a little memory for every thread, so one serves a whole run of moves


class _WorkerThread(Thread):
    """A thread that runs jobs, and so must never wait for one."""


class Worker:
    """Runs one job at a time for a surface. A new job cancels the last, whose results are then dropped."""

    def __init__(self, surface: Surface) -> None:
        self._surface = surface
        self._lock = Condition(VIEW_LOCK)
        self._thread: Thread | None = None
        self._wanted: Job | None = None
        self._reported = self._resumes = 0.0

    def submit(self, job: Job) -> None:
        """Run this job next. The surface's content is marked stale until the job's first result."""
        with self._lock:
            self._wanted = job
            self._surface.status = {"doing": "Working", "stale": True}
            self._lock.notify_all()
            if not self._thread:
                self._thread = _WorkerThread(target=self._work, daemon=True)
                self._thread.start()

    def cancel(self, message: str = "", retry: str = "") -> None:
        """Drop the job. Any `message` is shown as the surface's problem, beside a button labelled `retry`."""
        with self._lock:
            self._wanted = None
            self._surface.status = {"problem": message, "retry": retry}
            self._lock.notify_all()

    def wait(self) -> None:
        """Return once no job is left. On a worker's thread, as in an observer of an answer, return at once."""
        if not isinstance(current_thread(), _WorkerThread):
            with self._lock:
                self._lock.wait_for(lambda: self._wanted is None)

    def give_way(self) -> None:
        """Leave the cores to another panel for a moment, unless that is waiting for this one's work.

        It must be asked again and again, so no pause can stick.
        """
        self._resumes = monotonic() + GIVING_WAY_SECONDS

    def _work(self) -> None:
        while True:
            with self._lock:
                while (job := self._wanted) is None:
                    if not self._lock.wait(LINGER_SECONDS) and self._wanted is None:
                        self._thread = None
                        return
            self._run(job)

    def _run(self, job: Job) -> None:
        def if_wanted(update: Update) -> None:
            with self._lock:
                if self._wanted is not job:
                    raise progress.Cancelled
                update()

        def watch(done: float, doing: str) -> None:
            with self._lock:
                while self._wanted is job and monotonic() < self._resumes and not cache.holds_up_others():
                    self._lock.wait(REPORT_SECONDS)
            if_wanted(lambda: self._report(done, doing))

        failure = None
        try:
            with progress.watching(watch):
                for update in job():
                    if_wanted(update)
                    if_wanted(self._freshen)
        except Exception as error:
            failure = error
        with self._lock:
            if self._wanted is job:
                self.cancel()
                if failure:
                    self._surface.complain(failure)

    def _freshen(self) -> None:
        self._surface.status = self._surface.status | {"stale": False}

    def _report(self, done: float, doing: str) -> None:
        if monotonic() - self._reported > REPORT_SECONDS:
            self._reported = monotonic()
            self._surface.status = self._surface.status | {"doing": doing, "done": float(done)}
