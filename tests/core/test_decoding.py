import pytest

from nqsolve.decoding import Decoder, decoded, decoded_lines

TEXT = "Échiquier – 4\n.Q..\n\nend"


@pytest.mark.parametrize("size", [1, 3, 1000])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_the_text_is_the_same_in_pieces_of_any_size(encoding, line_end, size):
    data = TEXT.replace("\n", line_end).encode(encoding)
    pieces = [data[at : at + size] for at in range(0, len(data), size)]
    assert list(decoded_lines(pieces, 20)) == TEXT.splitlines(keepends=True)


def test_text_shorter_than_a_byte_order_mark():
    assert Decoder().decode(b"8\r", last=True) == "8\n"
    assert list(decoded_lines([b"8\n9"], 20)) == ["8\n", "9"]


def test_an_endless_line_is_refused():
    with pytest.raises(OverflowError, match="over 20 characters"):
        list(decoded_lines(iter(lambda: b"1234", None), 20))


def test_a_line_is_refused_at_one_character_past_the_limit():
    assert list(decoded_lines([b"1234", b"5\n"], 5)) == ["12345\n"]
    with pytest.raises(OverflowError):
        list(decoded_lines([b"1234", b"56\n"], 5))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_whole_file(encoding):
    assert decoded(TEXT.replace("\n", "\r\n").encode(encoding)) == TEXT
