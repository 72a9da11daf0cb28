"""Microsoft's compound files: legacy Word, Excel and PowerPoint, Outlook messages, and encrypted Office documents."""

import olefile

from explorer.ingest.readers.doc import read_document
from explorer.ingest.readers.source import Refusal, Source
from explorer.model.parsed import Parsed


def read(source: Source) -> Parsed:
    with olefile.OleFileIO(source.stream) as container:
        if container.exists("EncryptedPackage"):
            raise Refusal.locked()
        if container.exists("WordDocument"):
            return read_document(source, container)
        if container.exists("Workbook") or container.exists("Book"):
            from explorer.ingest.readers import xls

            return xls.read(source)
        if container.exists("PowerPoint Document"):
            from explorer.ingest.readers import ppt

            return ppt.read_presentation(source, container)
        if container.exists("__properties_version1.0"):
            from explorer.ingest.readers import outlook

            return outlook.read_container(source, container)
    raise Refusal("unsupported", "This kind of file is not read. If it is a document, save it as PDF or DOCX.")
