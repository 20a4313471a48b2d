"""The two errors of a desktop step: one fails the step, the other ends the task."""


class StepFailed(Exception):
    """This command could not be carried out. The task goes on, and the model is told why."""


class TaskHalted(Exception):
    """The task ends here. `failed` is false when the owner stopped it, which says nothing about the method."""

    def __init__(self, reason: str, failed: bool = False) -> None:
        super().__init__(reason)
        self.failed = failed
