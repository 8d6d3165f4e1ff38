"""Work off the kernel's thread, so that a slow panel holds up no other."""

from collections.abc import Callable, Iterator
from threading import Condition, Thread, current_thread
from time import monotonic
from typing import TYPE_CHECKING

from designlab.model import cache, progress
from designlab.session.notebook import VIEW_LOCK

if TYPE_CHECKING:
    from designlab.views.widgets.live import LiveView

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
    """Runs one job at a time for a view. A new job cancels the last, whose results are then dropped."""

    def __init__(self, view: "LiveView") -> None:
        self._view = view
        self._lock = Condition(VIEW_LOCK)
        self._thread: Thread | None = None
        self._wanted: Job | None = None
        self._reported = self._resumes = 0.0

    def submit(self, job: Job) -> None:
        """Run this job next. The view's content is marked stale until the job's first result."""
        with self._lock:
            self._wanted = job
            self._view.status = {"doing": "Working", "stale": True}
            self._lock.notify_all()
            if not self._thread:
                self._thread = _WorkerThread(target=self._work, daemon=True)
                self._thread.start()

    def cancel(self, message: str = "", retry: str = "") -> None:
        """Drop the job. Any `message` is shown as the view's problem, beside a button labelled `retry`."""
        with self._lock:
            self._wanted = None
            self._view.status = {"problem": message, "retry": retry}
            self._lock.notify_all()

    def wait(self) -> None:
        """Return once no job is left. On a worker's thread, as in an observer of an answer, return at once."""
        if not isinstance(current_thread(), _WorkerThread):
            with self._lock:
                self._lock.wait_for(lambda: self._wanted is None)

    def give_way(self) -> None:
        """Pause for a few seconds, so that a panel in sight gets the cores, unless that one is waiting for this work.

        The browser asks again every second, so the pause ends by itself if the page is closed.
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
                    if_wanted(self._mark_current)
        except Exception as error:
            failure = error
        with self._lock:
            if self._wanted is job:
                self.cancel()
                if failure:
                    self._view.complain(failure)

    def _mark_current(self) -> None:
        self._view.status = self._view.status | {"stale": False}

    def _report(self, done: float, doing: str) -> None:
        if monotonic() - self._reported > REPORT_SECONDS:
            self._reported = monotonic()
            self._view.status = self._view.status | {"doing": doing, "done": float(done)}
