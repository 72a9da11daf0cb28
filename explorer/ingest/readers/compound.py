"""Microsoft's compound files: legacy Word, Excel and PowerPoint, Outlook messages, and encrypted Office documents."""

from dataclasses import replace

import olefile

from explorer.ingest.readers.doc import read_document
from explorer.ingest.readers.metadata import created_on
from explorer.ingest.readers.source import Refusal, Source
from explorer.model.parsed import Parsed


def _dated(parsed: Parsed, container: olefile.OleFileIO) -> Parsed:
    return replace(parsed, created=created_on(container.get_metadata().create_time))


def read(source: Source) -> Parsed:
    with olefile.OleFileIO(source.stream) as container:
        if container.exists("EncryptedPackage"):
            raise Refusal.locked()
        if container.exists("WordDocument"):
            return _dated(read_document(source, container), container)
        if container.exists("Workbook") or container.exists("Book"):
            from explorer.ingest.readers import xls

            return _dated(xls.read(source), container)
        if container.exists("PowerPoint Document"):
            from explorer.ingest.readers import ppt

            return ppt.read_presentation(source, container)
        if container.exists("__properties_version1.0"):
            from explorer.ingest.readers import outlook

            return outlook.read_container(source, container)
    raise Refusal("unsupported", "This kind of file is not read. If it is a document, save it as PDF or DOCX.")
