"""A file or a message that is wrapped in its signature (PKCS #7), as .p7m and .sig files are."""

from asn1crypto.cms import ContentInfo

from explorer.ingest.readers.source import Refusal, Source
from explorer.model.parsed import Parsed


def signed_content(data: bytes) -> bytes | None:
    """None if it is encrypted. The signature is not verified."""
    envelope = ContentInfo.load(data)
    if envelope["content_type"].native != "signed_data":
        return None
    return bytes(envelope["content"]["encap_content_info"]["content"].native or b"")


def read(source: Source) -> Parsed:
    content = signed_content(source.whole())
    if content is None:
        raise Refusal("locked", "The file is encrypted. Save a decrypted copy.")
    if content:
        source.attach(source.name.rpartition(".")[0] or source.name, content)
    return Parsed()
