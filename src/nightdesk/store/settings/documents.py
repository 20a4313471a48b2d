"""Which documents are read, besides those in workspace/."""

from dataclasses import dataclass

from nightdesk.store.settings import setting


@dataclass(frozen=True)
class DocumentSettings:
    folders: tuple[str, ...] = setting(
        (), "Folders outside the mind to search and read, such as ~/Documents/House. They are never changed."
    )
    largest_mb: int = setting(50, "A larger document is not read.")
    ocr_language: str = setting("eng", "Tesseract's language for scanned pages, such as deu or eng+por.")

    def __post_init__(self) -> None:
        if not all(folder.strip() for folder in self.folders):
            raise ValueError("one of `folders` is empty. Remove it from the list")
