"""Plays the episodes that a folder still lacks, several at a time."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field

from traceback_bot.bench import episode
from traceback_bot.bench.folder import BenchFolder
from traceback_bot.bench.records import Arm, Bug, Episode, TransportError
from traceback_bot.bench.subject import Subject
from traceback_bot.config import Settings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import Broken
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.workspace.disk import remove

Progress = Callable[[int, int, str], None]

_MOST_TRANSPORT_ERRORS = 5  # in a row


@dataclass
class Runner:
    """Only the jobs run in threads. Bugs are made and patches judged in the caller's."""

    subject: Subject
    arms: Sequence[Arm]
    folder: BenchFolder
    settings: Settings
    clock: Clock
    workers: int
    progress: Progress
    shard: tuple[int, int] = (1, 1)
    _playing: dict[Future[Result], tuple[Bug, Arm, Clock]] = field(default_factory=dict)
    _done: int = 0
    _errors: int = 0

    def run(self) -> None:
        with ThreadPoolExecutor(self.workers) as pool:
            try:
                for bug, arm in self._missing():
                    settings = episode.create(self.subject, bug, arm, self.settings)
                    ended = self._wait() if len(self._playing) >= self.workers else []
                    clock = Clock(settings.time_limit)
                    future = pool.submit(episode.play, bug, arm, settings, clock)
                    self._playing[future] = bug, arm, clock
                    self._record(ended)
                while self._playing:
                    self._record(self._wait())
            finally:
                for _, _, clock in self._playing.values():
                    clock.stop()

    @property
    def _total(self) -> int:
        return len(range(self.shard[0] - 1, self.subject.total, self.shard[1])) * len(self.arms)

    def _missing(self) -> Iterator[tuple[Bug, Arm]]:
        """A shard takes whole bugs, so that its arms can be compared in pairs."""
        known = self.folder.read(Bug)
        played = {(each.bug, each.label) for each in self.folder.read(Episode)}
        self.progress(0, self._total, "Preparing the bugs")
        for number, bug in enumerate(self.subject.bugs(known)):
            self.clock.check()
            if bug not in known:
                self.folder.append(bug)
            for arm in self.arms if number % self.shard[1] == self.shard[0] - 1 else ():
                if (bug.id, arm.label) in played:
                    self._done += 1
                else:
                    yield bug, arm

    def _wait(self) -> list[tuple[Bug, Arm, Result]]:
        while not (ended := wait(self._playing, 0.2, FIRST_COMPLETED).done):
            self.clock.check()
        return [(*self._playing.pop(future)[:2], future.result()) for future in ended]

    def _record(self, ended: list[tuple[Bug, Arm, Result]]) -> None:
        for bug, arm, result in ended:
            self._done += 1
            if result.reason in episode.TRANSPORT:
                self._transport_error(bug, arm, result)
                continue
            if result.status is Status.STOPPED or result.reason == "disk_full":
                raise Broken(result.reason, result.message)
            scored = episode.score(self.subject, bug, arm, result)
            self.folder.write(f"transcripts/{result.run}.txt", episode.transcript(bug, scored))
            self.folder.append(scored)
            remove(episode.history_of(result.run))
            self._errors *= not arm.model
            self.progress(self._done, self._total, f"{bug.id}, {arm.label}: {scored.outcome}")

    def _transport_error(self, bug: Bug, arm: Arm, result: Result) -> None:
        self.folder.append(
            TransportError(
                bug=bug.id, label=arm.label, reason=result.reason, message=result.message
            )
        )
        self.progress(self._done, self._total, f"{bug.id}, {arm.label}: transport error")
        self._errors += 1
        if self._errors >= _MOST_TRANSPORT_ERRORS:
            raise Broken(result.reason, result.message)
