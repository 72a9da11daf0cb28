"""The fonts, colours and styles that an RTF file defines before its text."""

import codecs

from explorer.ingest.readers.wordlike import style_rank

_CHARSETS = {
    0: "cp1252", 77: "mac-roman", 89: "mac-cyrillic", 128: "cp932", 129: "cp949", 130: "johab", 134: "gb18030",
    136: "cp950", 161: "cp1253", 162: "cp1254", 163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257",
    204: "cp1251", 222: "cp874", 238: "cp1250", 254: "cp437",
}  # fmt: skip
_CHANNELS = ("red", "green", "blue")


class Definitions:
    def __init__(self) -> None:
        self.ranks: dict[int, int] = {}
        self._code_page = ""
        self._encodings: dict[int, str] = {}
        self._font_names: dict[int, str] = {}
        self._colours: list[str] = []
        self._channels: dict[str, int] = {}

    def set(self, word: str, value: int, font: int) -> None:
        if word == "ansicpg":
            self._code_page = f"cp{value}"
        elif word == "cpg" or (word == "fcharset" and value in _CHARSETS):
            self._encodings[font] = f"cp{value}" if word == "cpg" else _CHARSETS[value]
        elif word in _CHANNELS:
            self._channels[word] = value % 256

    def name(self, table: str, text: str, font: int, style: int) -> None:
        """Text in one of the tables. A semicolon ends each entry."""
        if table == "fonts":
            self._font_names[font] = self._font_names.get(font) or text.replace(";", "").strip()
        elif table == "styles" and (rank := style_rank(text.rstrip(";"))):
            self.ranks[style] = rank
        for _ in range(text.count(";") if table == "colours" else 0):
            self._colours.append(bytes(self._channels.get(c, 0) for c in _CHANNELS).hex() if self._channels else "")
            self._channels = {}

    def font_name(self, font: int) -> str:
        return self._font_names.get(font, "")

    def colour(self, number: int) -> str:
        """The first is the automatic one."""
        return self._colours[number] if 0 < number < len(self._colours) else ""

    def encoding(self, font: int) -> str | None:
        try:
            return codecs.lookup(self._encodings.get(font) or self._code_page).name
        except LookupError:
            return None
