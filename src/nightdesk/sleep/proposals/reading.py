"""Chooses the model that reads each log line, and keeps a run within its number of calls."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from nightdesk.language.text import plain
from nightdesk.models.protocol import Model
from nightdesk.sleep.fact_editor import FactEditor
from nightdesk.sleep.picking.picker import worth_asking
from nightdesk.sleep.picking.prose import own_sentences
from nightdesk.sleep.proposals.capable_model import BATCH, read_messages
from nightdesk.sleep.proposals.proposal import Proposal
from nightdesk.sleep.proposals.small_model import passages, stated_facts
from nightdesk.store.documents import Entry

_FAILURES_IN_A_ROW = 2
_AGAIN = "`nightdesk garden --again` has a model read them."
_FAILED = f"The model gave no usable answer on some lines, so the rules decided alone. {_AGAIN}"
_CAPPED = f"Some lines were beyond sleep.model_calls, so the rules decided alone. {_AGAIN}"


class Reading:
    """One run's reading. A model is loaded only when a line has words of the owner's own."""

    def __init__(self, editor: FactEditor, should_yield: Callable[[], bool]) -> None:
        self._editor, self._should_yield = editor, should_yield
        self._models = editor.desk.models
        self._calls_left = editor.desk.mind.settings.sleep.model_calls
        self._failures = 0

    def proposals(self, lines: list[Entry]) -> Iterator[tuple[Entry, list[Proposal]]]:
        """Each line in turn with what was proposed for it. It ends early when the owner is back."""
        for start in range(0, len(lines), BATCH):
            if self._should_yield():
                return
            batch = lines[start : start + BATCH]
            readable = [line for line in batch if self._is_on() and own_sentences(line.text)]
            read = self._by_a_capable_model(readable) if readable else {}
            for line in batch:
                if line in read or line not in readable:
                    yield line, read.get(line, [])
                elif self._should_yield():
                    return
                else:
                    yield line, self._by_a_small_model(line)

    def _by_a_capable_model(self, lines: list[Entry]) -> dict[Entry, list[Proposal]]:
        local = self._models.local()
        model = local if local and local.capable else self._cloud(has_local=bool(local))
        if model is not local:
            lines = [line for line in lines if model and not self._editor.desk.classifier.label_entry(line).private]
        if not (model and lines and self._may_call()):
            return {}
        found = read_messages(self._editor, model, lines, is_local=model is local)
        self._note(failed=found is None)
        if found is None and model is not local:
            return {}
        return {line: [proposal for proposal in found or () if proposal.line is line] for line in lines}

    def _cloud(self, has_local: bool) -> Model | None:
        """As for a turn: where the owner prefers it, or lets it stand in for a local model."""
        settings = self._editor.desk.mind.settings.cloud
        wanted = settings.mode == "prefer" or (settings.overflow and not has_local)
        return self._models.cloud(background=True) if wanted else None

    def _by_a_small_model(self, line: Entry) -> list[Proposal]:
        if not (model := self._models.local()):
            return []
        found = []
        for passage in passages(own_sentences(line.text), worth_asking(line.text, self._editor.head)):
            if not self._may_call():
                break
            labelled = replace(self._editor.desk.classifier.label_entry(line), text=passage)
            stated = stated_facts(self._models, model, labelled)
            self._note(failed=stated is None)
            found += [Proposal(line, passage, plain(text), is_judged=False) for text in stated or ()]
        return found

    def _is_on(self) -> bool:
        return self._editor.desk.mind.settings.sleep.model_calls > 0 and self._failures < _FAILURES_IN_A_ROW

    def _may_call(self) -> bool:
        if not self._calls_left:
            self._remark(_CAPPED)
        allowed = self._calls_left > 0 and self._is_on()
        self._calls_left -= allowed
        return allowed

    def _note(self, failed: bool) -> None:
        self._failures = self._failures + 1 if failed else 0
        if failed:
            self._remark(_FAILED)

    def _remark(self, text: str) -> None:
        if text not in self._editor.report.remarks:
            self._editor.report.remarks.append(text)
