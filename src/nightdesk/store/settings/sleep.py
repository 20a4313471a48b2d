"""Settings for the gardener, sleep and forgetting."""

from dataclasses import dataclass

from nightdesk.store.settings import setting


@dataclass(frozen=True)
class SleepSettings:
    model_calls: int = setting(
        60, "The most model calls in one run of the gardener. 0 leaves it and sleep to their rules."
    )
    merge_similarity: float = setting(0.85, "From this cosine on, two facts that do not disagree are merged.")
    archive_after_days: int = setting(
        90, "An unimportant fact of the gardener's goes to the archive after this long unused."
    )
    specialists: bool = setting(True, "Whether sleep writes a specialist for a topic that keeps coming up.")
    specialist_members: int = setting(6, "How many memories on one topic it takes.")
    specialist_retires_after_days: int = setting(30, "A specialist that has not woken for this long is retired.")

    def __post_init__(self) -> None:
        if not 0.5 <= self.merge_similarity <= 1:
            raise ValueError("merge_similarity must be from 0.5 to 1")
        if self.model_calls < 0:
            raise ValueError("model_calls must be 0 or more")
        if self.specialist_members < 3:
            raise ValueError("specialist_members must be 3 or more")
        if min(self.archive_after_days, self.specialist_retires_after_days) < 1:
            raise ValueError("archive_after_days and specialist_retires_after_days must be 1 or more")
