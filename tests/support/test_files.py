import pytest

from cubebot.support import InputError
from cubebot.support.files import atomic_write, read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    (tmp_path / "file").write_bytes(f"one{line_end}caf\u00e9{line_end}".encode(encoding))
    assert read_text(tmp_path / "file", 100) == "one\ncaf\u00e9\n"


def test_a_long_or_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*notes"):
        read_text(tmp_path / "notes", 3)
    (tmp_path / "notes").write_text("four")
    with pytest.raises(InputError, match="notes is longer than the limit of 3"):
        read_text(tmp_path / "notes", 3)


def test_an_interrupted_write_leaves_the_old_file_whole(tmp_path):
    path = tmp_path / "new folder" / "file"
    with atomic_write(path) as file:
        file.write(b"old")
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as file:
        file.write(b"ne")
        raise KeyboardInterrupt
    assert [(left.name, left.read_bytes()) for left in path.parent.iterdir()] == [("file", b"old")]
