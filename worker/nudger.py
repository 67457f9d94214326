"""Tells the workers that a club's log has grown."""

from celery import Celery

from worker.sender import BackgroundSender
from worker.tasks import CATCH_UP

# One task for each append would cost more than the append.
COALESCE_SECONDS = 0.05


class Nudger(BackgroundSender[tuple[str, str]]):
    def __init__(self, celery: Celery) -> None:
        super().__init__("nudger", self._send_tasks, COALESCE_SECONDS)
        self._celery = celery

    def nudge(self, club_id: str, task: str = CATCH_UP) -> None:
        self.send((task, club_id))

    def _send_tasks(self, due: set[tuple[str, str]]) -> None:
        for task, club_id in due:
            self._celery.send_task(task, [club_id], ignore_result=True)
