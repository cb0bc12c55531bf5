"""The question that is asked before long work is thrown away."""

from lexiscope_tui.dialogs.choice import Choice
from lexiscope_tui.jobs import Job
from lexiscope_tui.look import counted

STOP = 1


class Stopping(Choice):
    def __init__(self, job: Job, aim: str, meanwhile: str) -> None:
        minutes, seconds = divmod(round(job.seconds), 60)
        age = counted(minutes, "minute") if minutes else counted(seconds, "second")
        options = [("Let it finish", meanwhile), ("Stop it", f"lose that work, and {aim}")]
        super().__init__(f"{job.title} has been running for {age}", options)
