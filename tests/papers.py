"""Makes small PDF, Word and Excel files."""

import io
import textwrap
import zipfile

_OFFICE = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_OFFICE}/officeDocument/2006/relationships"


def pdf(*pages, locked=False):
    """Each page is a text, whose lines are wrapped as a word processor would."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    for page in pages:
        lines = (line for paragraph in page.split("\n") for line in textwrap.wrap(paragraph, 90))
        stream = "BT /F1 10 Tf 14 TL 50 790 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents {len(objects) + 2} 0 R "
            "/Resources << /Font << /F1 3 0 R >> >> >>"
        )
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
    body, offsets = "%PDF-1.4\n", ""
    for number, content in enumerate(objects, 1):
        offsets += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}> >> /ID [<01> <01>]"
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {lock * locked} >>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{offsets}{trailer}".encode()


def scan(text):
    from PIL import Image, ImageDraw, ImageFont

    page = Image.new("L", (1000, 200), "white")
    ImageDraw.Draw(page).text((30, 60), text, font=ImageFont.load_default(32))
    page.save(saved := io.BytesIO(), "PDF", resolution=200)
    return saved.getvalue()


def _zipped(parts):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return saved.getvalue()


def _relations(*targets):
    items = (
        f'<Relationship Id="r{n}" Type="{_RELATIONS}/{kind}" Target="{to}"/>' for n, (kind, to) in enumerate(targets)
    )
    return f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">{"".join(items)}</Relationships>'


def docx(*blocks):
    """A block is a paragraph, a heading after "# ", or a table as a list of rows."""

    def written(block):
        if isinstance(block, str):
            style = '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>' * block.startswith("# ")
            return f"<w:p>{style}<w:r><w:t>{block.removeprefix('# ')}</w:t></w:r></w:p>"
        rows = ("".join(f"<w:tc>{written(cell)}</w:tc>" for cell in row) for row in block)
        return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>"

    body = "".join(map(written, blocks))
    document = f'<w:document xmlns:w="{_OFFICE}/wordprocessingml/2006/main"><w:body>{body}</w:body></w:document>'
    return _zipped({"word/document.xml": document})


def xlsx(extent="", **sheets):
    def cell(place, value):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    def sheet(rows):
        cells = ("".join(cell(f"{'ABCDEF'[at]}{n}", v) for at, v in enumerate(row)) for n, row in enumerate(rows, 1))
        data = "".join(f'<row r="{n}">{row}</row>' for n, row in enumerate(cells, 1))
        dimension = f'<dimension ref="{extent}"/>' * bool(extent)
        return f"<worksheet>{dimension}<sheetData>{data}</sheetData></worksheet>"

    names = "".join(f'<sheet name="{name}" sheetId="{n + 1}" r:id="r{n}"/>' for n, name in enumerate(sheets))
    return _zipped(
        {
            "_rels/.rels": _relations(("officeDocument", "xl/workbook.xml")),
            "xl/workbook.xml": f'<workbook xmlns:r="{_RELATIONS}"><sheets>{names}</sheets></workbook>',
            "xl/_rels/workbook.xml.rels": _relations(*(("worksheet", f"worksheets/{name}.xml") for name in sheets)),
            **{f"xl/worksheets/{name}.xml": sheet(rows) for name, rows in sheets.items()},
        }
    )
