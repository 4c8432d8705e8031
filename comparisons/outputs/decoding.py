"""Makes a line of a program's output plain, whatever terminal or editor it went through."""

import re
import unicodedata

_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]{0,40}[A-Za-z]")
_PLAIN = {
    **dict.fromkeys(range(0x2500, 0x2580), "-"),  # box drawing
    **dict.fromkeys(map(ord, "│┃║"), "|"),
    **dict.fromkeys(map(ord, "−–—"), "-"),
    **dict.fromkeys(map(ord, "\N{LEFT DOUBLE QUOTATION MARK}\N{RIGHT DOUBLE QUOTATION MARK}"), '"'),
    **dict.fromkeys([0xFEFF, 0xFE0E, 0xFE0F, 0x200B]),  # invisible
    **dict.fromkeys(map(ord, "✓✔✅"), " ok"),
    ord("\N{RIGHT SINGLE QUOTATION MARK}"): "'",
    ord("→"): "->",
}


def clean(line: bytes) -> str:
    """A line without colour codes, and with look-alike characters made plain."""
    text = line.decode()
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_PLAIN)
        text = re.sub(r"(?![0-9])\d", lambda digit: str(int(digit[0])), text)  # other scripts'
    if "\x1b" in text:
        text = _TERMINAL_CODES.sub("", text)
    return text.strip("\f\x1a")
