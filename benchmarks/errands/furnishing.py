"""Writes a life's notes, logs, calendar and documents into a mind."""

import ctypes
import zipfile
from datetime import datetime, timedelta
from xml.sax.saxutils import escape
from zoneinfo import ZoneInfo

import icalendar
import yaml

OPENXML = "http://schemas.openxmlformats.org"
WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"


def write_pdf(path, text):
    import pypdfium2 as pdfium

    document = pdfium.PdfDocument.new()
    page = document.new_page(595, 842)
    for row, line in enumerate(text.splitlines()):
        shown = pdfium.raw.FPDFPageObj_NewTextObj(document, b"Helvetica", 10)
        wide = ctypes.create_string_buffer(f"{line}\0".encode("utf-16-le"))
        pdfium.raw.FPDFText_SetText(shown, ctypes.cast(wide, pdfium.raw.FPDF_WIDESTRING))
        pdfium.raw.FPDFPageObj_Transform(shown, 1, 0, 0, 1, 50, 790 - 16 * row)
        pdfium.raw.FPDFPage_InsertObject(page, shown)
    page.gen_content()
    document.save(path)


def write_docx(path, text):
    body = "".join(f"<w:p><w:r><w:t>{escape(line)}</w:t></w:r></w:p>" for line in text.splitlines())
    main = f'Type="{OPENXML}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"'
    parts = {
        "word/document.xml": f'<w:document xmlns:w="{OPENXML}/wordprocessingml/2006/main"><w:body>{body}</w:body></w:document>',
        "_rels/.rels": f'<Relationships xmlns="{OPENXML}/package/2006/relationships"><Relationship Id="main" {main}/></Relationships>',
        "[Content_Types].xml": f'<Types xmlns="{OPENXML}/package/2006/content-types">'
        f'<Override PartName="/word/document.xml" ContentType="{WORD}"/>'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/></Types>',
    }
    with zipfile.ZipFile(path, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)


def write_calendar(path, lines, zone):
    """Each line is a day, a time, a length in minutes and a title."""
    calendar = icalendar.Calendar(version="2.0", prodid="-//Nightdesk//errands//EN")
    for number, line in enumerate(lines):
        day, time, minutes, title = line.split(maxsplit=3)
        start = datetime.fromisoformat(f"{day}T{time}").replace(tzinfo=ZoneInfo(zone))
        event = icalendar.Event(uid=f"{number}@errands.example", summary=title)
        event.add("dtstart", start)
        event.add("dtend", start + timedelta(minutes=int(minutes)))
        calendar.add_component(event)
    path.write_bytes(calendar.to_ical())


def furnish(home, life):
    for name, text in life["files"].items():
        path = home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if writer := {".pdf": write_pdf, ".docx": write_docx}.get(path.suffix):
            writer(path, text)
        else:
            path.write_text(text, encoding="utf-8")
    (home / "memory").mkdir(exist_ok=True)
    for line in life["logs"].splitlines():
        day, time, said = line.split(maxsplit=2)
        path = home / "memory" / f"{day}.md"
        before = path.read_text(encoding="utf-8") if path.exists() else f"# {day}\n\n"
        path.write_text(f"{before}- {time} you: {said}\n", encoding="utf-8")
    write_calendar(home / "feed.ics", life["calendar"].splitlines(), life["timezone"])
    settings = {"format": 1, "timezone": life["timezone"], "rhythm": {"calendars": [str(home / "feed.ics")]}}
    (home / "nightdesk.yaml").write_text(yaml.safe_dump(settings), encoding="utf-8")
