"""The smallest office files that their readers accept, for tests and benchmarks."""

import io
import zipfile
from html import escape

import xlsxwriter

_ODF = "urn:oasis:names:tc:opendocument:xmlns"


def zipped(parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return stream.getvalue()


def xlsx(**sheets):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(number, 0, row)
    return stream.getvalue()


def odf(kind, body):
    spaces = " ".join(f'xmlns:{name}="{_ODF}:{name}:1.0"' for name in ("office", "table", "text"))
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:{kind}>{body}"
            f"</office:{kind}></office:body></office:document-content>",
        }
    )


def ods(rows, row_attributes="", cell_attributes=""):
    cell = '<table:table-cell office:value-type="string" {}><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        f"<table:table-row {row_attributes}>"
        + "".join(cell.format(cell_attributes, escape(str(value))) for value in row)
        + "</table:table-row>"
        for row in rows
    )
    return odf("spreadsheet", f'<table:table table:name="One">{body}</table:table>')


def docx(title, paragraphs):
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    body = (
        f'<w:p><w:pPr><w:pStyle w:val="Title"/></w:pPr><w:r><w:t>{escape(title)}</w:t></w:r></w:p>'
    )
    for text in paragraphs:  # Word splits runs in the middle of words
        runs = "".join(f"<w:r><w:t>{escape(part)}</w:t></w:r>" for part in (text[:2], text[2:]))
        body += f"<w:p>{runs}<w:del><w:r><w:delText>gone</w:delText></w:r></w:del></w:p>"
    document = f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>'
    return zipped({"word/document.xml": document})


def pdf(lines):
    shown = "".join(f"({line.translate({40: 32, 41: 32, 92: 32})}) ' " for line in lines)
    content = f"BT /F 10 Tf 12 TL 40 760 Td {shown}ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
    ]
    body = "".join(f"{n} 0 obj\n{item}\nendobj\n" for n, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode("ascii", "replace")
