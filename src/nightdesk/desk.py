"""One open mind with the parts that work on it. Each part is imported and made on first use."""

from __future__ import annotations

from functools import cached_property, partial
from typing import TYPE_CHECKING

from nightdesk.store.mind import Mind

if TYPE_CHECKING:
    from nightdesk.agenda.approvals import Approvals
    from nightdesk.agenda.bulletin import Bulletin
    from nightdesk.agenda.inbox import Inbox
    from nightdesk.embedding.bilingual import BilingualEncoder
    from nightdesk.embedding.encoder import Encoder
    from nightdesk.memory.strength import Strength
    from nightdesk.models.registry import Models
    from nightdesk.privacy.classifier import Classifier
    from nightdesk.privacy.gate.gate import Gate
    from nightdesk.recall.search import Recall


class Desk:
    def __init__(self, mind: Mind) -> None:
        self.mind = mind
        self._bilingual: BilingualEncoder | None = None

    @property
    def encoder(self) -> Encoder | None:
        """The embedding model that the heads were trained on. None, with one warning, if it cannot be had."""
        if not (english := self._english_encoder) or not (codes := self.mind.settings.other_languages):
            return english
        if not self._bilingual or self._bilingual.codes != codes:
            from nightdesk.embedding.bilingual import BilingualEncoder
            from nightdesk.language.detection import other_language

            self._bilingual = BilingualEncoder(english, codes, partial(other_language, listed=codes))
        return self._bilingual

    @cached_property
    def _english_encoder(self) -> Encoder | None:
        from nightdesk.embedding.encoder import encoder

        return encoder()

    @cached_property
    def classifier(self) -> Classifier:
        from nightdesk.privacy.classifier import Classifier

        return Classifier(self.mind, lambda: self.encoder, lambda refs: self.recall.judged(refs))

    @cached_property
    def gate(self) -> Gate:
        from nightdesk.privacy.gate.gate import Gate

        return Gate(self.mind, self.classifier)

    @cached_property
    def models(self) -> Models:
        from nightdesk.models.registry import Models

        return Models(self.mind, self.gate)

    @cached_property
    def strength(self) -> Strength:
        from nightdesk.memory.strength import Strength

        return Strength(self.mind)

    @cached_property
    def recall(self) -> Recall:
        from nightdesk.embedding.encoder import encoder
        from nightdesk.recall.search import Recall

        return Recall(self.mind, self.classifier, self.gate, self.strength, encoder_named=encoder)

    @cached_property
    def inbox(self) -> Inbox:
        from nightdesk.agenda.inbox import Inbox

        return Inbox(self.mind)

    @cached_property
    def bulletin(self) -> Bulletin:
        from nightdesk.agenda.bulletin import Bulletin

        return Bulletin(self.mind)

    @cached_property
    def approvals(self) -> Approvals:
        from nightdesk.agenda.approvals import Approvals

        return Approvals(self.mind, self.inbox)

    def close(self) -> None:
        """Lets go of the language model and the index. They come back when next used."""
        if models := self.__dict__.pop("models", None):
            models.unload()
        if recall := self.__dict__.pop("recall", None):
            recall.close()
