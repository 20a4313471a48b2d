"""The lists as one turn may see them: which there are, which one is meant, and their items with labels."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

from nightdesk.agenda.when.questions import Answers
from nightdesk.language.words import content_words
from nightdesk.memory import list_names as names
from nightdesk.memory.list_sharing import shared_lists
from nightdesk.memory.lists import SCRATCHPAD_LIST, Item, ListFile, kept_lists, owners_notes, read_items
from nightdesk.privacy.labels import Labelled, Origin, fixed, kept_private, origin_of, with_labels
from nightdesk.sources import provenance
from nightdesk.store.records import Entry
from nightdesk.tools.audience import may_see
from nightdesk.tools.groups import NotInAGroup
from nightdesk.tools.tool import Context

_LONGEST_NAME = 5  # words
NOT_SHARED = "No such list is shared with this group."
_OPENS_A_SENTENCE = frozenset(
    "what whats which is are do does did can could show read give tell list add put i we ok got anything how any".split()
)


class Lists:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.answers = Answers(context.chosen)
        self.is_a_groups = bool(context.group)

    @cached_property
    def kept(self) -> list[ListFile]:
        """With the topic, which this turn may have only just begun. A group has those that are shared with it."""
        if group := self._context.group:
            return [file for file in shared_lists(self._context.desk.mind, group) if not self.name_label(file).private]
        files = kept_lists(self._context.desk.mind)
        topic = self._context.conversation.topic
        if topic and topic.kind == "list" and not names.fitting_name(topic.name, [file.name for file in files]):
            files += [new for new in [ListFile.new(topic.name)] if self._context.change.read(new.path)]
        return [file for file in files if self._is_visible(file)]

    @property
    def topic(self) -> ListFile | None:
        topic = self._context.conversation.topic
        return self.called(topic.name) if topic and topic.kind == "list" else None

    def every(self) -> list[ListFile]:
        """The scratchpad's notes come with the to-do list."""
        if self.is_a_groups:
            return self.kept
        return list(dict.fromkeys([*self.kept, self.called_or_new(names.TO_DO)]))

    def called(self, name: str) -> ListFile | None:
        """The list of this name, if there is one. The owner always has a shopping list and a to-do list."""
        name, kind = names.bare_name(name), names.kind_of(names.bare_name(name))
        fitting = [self.kept[at] for at in names.fitting_name(name, [file.name for file in self.kept])]
        if not (wanted := names.name_words(name)):
            return next((file for file in self.kept if file.name.lower() == name.lower()), None)
        if self.is_a_groups:
            return self._one_of(fitting) if fitting else None
        if not any(names.name_words(file.name) == wanted for file in fitting):
            if kind == names.SCRATCH:
                return SCRATCHPAD_LIST
            for note in owners_notes(self._context.desk.mind):
                if names.name_words(note.name) == wanted and self._is_visible(note) and self.items(note):
                    return note
        if fitting:
            return self._one_of(fitting)
        return ListFile.new(kind) if kind in (names.SHOPPING, names.TO_DO) else None

    def called_or_new(self, name: str) -> ListFile:
        if not (file := self.called(name)) and self.is_a_groups:
            raise NotInAGroup(NOT_SHARED)
        return file or ListFile.new(names.bare_name(name))

    def name_from(self, words: str, items: Sequence[str] = ()) -> str | None:
        """The name of the list that loose words mean. They may be a name, or a message that holds `items`."""
        words = " ".join(words[:2000].split())
        split = words.lower().replace("'", "").replace("’", "").split()
        is_message = len(split) > _LONGEST_NAME or words.endswith("?") or (split and split[0] in _OPENS_A_SENTENCE)
        if not is_message and (words != self._context.message.text or not self._context.in_chat):
            return words if names.name_words(words) else None
        if name := names.name_in(words) or (None if is_message or items else names.name_in(f"the {words}")):
            return name
        for item in items:
            words = words.lower().replace(item.lower(), " ")
        spoken = names.spoken_of(words, [file.name for file in self.kept])
        if len(spoken) > 1:
            return self._one_of([file for file in self.kept if file.name in spoken]).name
        return spoken[0] if spoken else None

    def holding(self, message: str) -> list[ListFile]:
        """The lists with an open item that the message names in full, as "is milk on there?" does."""
        said = content_words(message)
        return [
            file
            for file in self.every()
            if any(not item.done and set() < content_words(item.text) <= said for item in self.items(file))
        ]

    def items(self, file: ListFile) -> list[Item]:
        is_to_do = names.kind_of(file.name) == names.TO_DO and file == self._main_to_do
        files = [file, SCRATCHPAD_LIST] if is_to_do and not self.is_a_groups else [file]
        found = [item for each in files for item in read_items(each.path, self._context.change.read(each.path))]
        return [item for item in found if may_see(self._context, partial(self._label_entry, item.entry))]

    def for_the_phone(self, file: ListFile, items: Sequence[Item]) -> list[Item]:
        """Those that may be listed. On a phone, one private item must not hold back the rest."""
        if not self._context.view.discreet or self.name_label(file).private:
            return list(items)
        return [item for item in items if not self._label_entry(item.entry).private]

    def labelled(self, text: str, files: Sequence[ListFile], items: Sequence[Item]) -> Labelled:
        """For a text that quotes these lists' names and these items."""
        entries = list(dict.fromkeys(item.entry for item in items))
        named = [self.name_label(file) for file in files]
        outside = Origin.OUTSIDE in (*map(origin_of, entries), *(name.origin for name in named))
        sources = (*(entry.ref for entry in entries), *(ref for name in named for ref in name.sources))
        quoting = Labelled(text, False, Origin.OUTSIDE if outside else Origin.ASSISTANT, sources)
        return with_labels(quoting, *named, *map(self._label_entry, entries))

    @cached_property
    def _main_to_do(self) -> ListFile:
        fitting = names.fitting_name(names.TO_DO, [file.name for file in self.kept])
        return self.kept[fitting[0]] if fitting else ListFile.new(names.TO_DO)

    def _one_of(self, files: Sequence[ListFile]) -> ListFile:
        if len(files) > 1:
            self._context.view.seen.append(self.labelled("", files, []))  # the question names them
        return self.answers.choose("Which list?", {file.name: file for file in files})

    def _made(self, path: str) -> Labelled:
        """The label of a file that a model wrote whole."""
        made = provenance.of(self._context.change.document(provenance.PATH), path)
        return self._context.desk.classifier.label_again(made) if made else fixed("")

    def _label_entry(self, entry: Entry) -> Labelled:
        label = self._context.desk.classifier.label_entry(entry)
        return with_labels(label, self._made(entry.path))

    def name_label(self, file: ListFile) -> Labelled:
        desk = self._context.desk
        made, document = self._made(file.path), desk.mind.document(file.path)
        private = document.private or desk.classifier.is_private_path(file.path)
        private |= any(section.marked is True for section in document.sections if section.level == 1)
        name = kept_private(replace(made, text=file.name), private)
        if names.kind_of(file.name) or self.is_a_groups:  # to share a list is to show its name
            return name
        return with_labels(name, desk.classifier.label(f"my {file.name} list", Origin.OUTSIDE))

    def _is_visible(self, file: ListFile) -> bool:
        def label() -> Labelled:
            # The name of a list that holds nothing but private items came from a private message too.
            name, entries = self.name_label(file), self._context.desk.mind.document(file.path).entries
            return replace(name, private=name.private or all(self._label_entry(entry).private for entry in entries))

        return may_see(self._context, label)
