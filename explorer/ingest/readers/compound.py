"""Microsoft's compound files: legacy Word and Excel, Outlook messages, and encrypted Office documents."""

import io
from typing import Any

import olefile

from explorer.ingest.readers.builder import Builder, Line
from explorer.ingest.readers.source import Refusal, Source
from explorer.ingest.readers.tables import add_sheets
from explorer.model.parsed import Parsed


def read(source: Source) -> Parsed:
    with olefile.OleFileIO(source.stream) as container:
        if container.exists("EncryptedPackage"):
            raise Refusal.locked()
        if container.exists("WordDocument"):
            from explorer.ingest.readers.doc import read_document

            return read_document(source, container)
        if container.exists("Workbook") or container.exists("Book"):
            return _read_workbook(source)
        if container.exists("PowerPoint Document"):
            raise Refusal("unsupported", "PowerPoint 97-2003 files are not read. Save it as PPTX or PDF.")
        if container.exists("__properties_version1.0"):
            raise Refusal("unsupported", "Outlook .msg files are not read. Save the message as EML or PDF.")
    raise Refusal("unsupported", "This kind of file is not read. If it is a document, save it as PDF or DOCX.")


def _read_workbook(source: Source) -> Parsed:
    try:
        import xlrd
    except ImportError:
        raise Refusal("unsupported", "Excel 97-2003 files need the xlrd package. Or save it as XLSX.") from None
    from explorer.ingest.readers.xlsx import cell_text

    try:
        book = xlrd.open_workbook(file_contents=source.whole(), logfile=io.StringIO(), ragged_rows=True)
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise Refusal.locked() from None
        raise

    def shown(cell: Any) -> Line:
        if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < 2_900_000:
            return Line(cell_text(xlrd.xldate_as_datetime(cell.value, book.datemode)))
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return Line()
        return Line(cell_text(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value))

    builder = Builder(source.alive)
    add_sheets(builder, [(sheet.name, [list(map(shown, row)) for row in sheet.get_rows()]) for sheet in book.sheets()])
    return builder.finish()
