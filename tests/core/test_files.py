import errno
import gzip
from pathlib import Path

import pytest

from nqsolve import InputError
from nqsolve.files import check_output, writing_whole
from nqsolve.wording import describe_error, printable, quoted


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("old")
    return path


def test_a_file_appears_only_when_whole(old):
    old.chmod(0o640)
    with writing_whole(old) as stream:
        stream.write(b"new")
        stream.flush()
        assert old.read_text() == "old"
    assert old.read_text() == "new" and old.stat().st_mode & 0o777 == 0o640


def test_an_interrupt_leaves_the_old_file_and_no_draft(old):
    with pytest.raises(KeyboardInterrupt), writing_whole(old) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert old.read_text() == "old" and list(old.parent.iterdir()) == [old]


def test_a_full_disk_names_the_file(old):
    with pytest.raises(OSError, match=r"out\.txt") as caught, writing_whole(old):
        raise OSError(errno.ENOSPC, "No space left on device")
    assert caught.value.filename == str(old) and old.read_text() == "old"


def test_a_link_stays_a_link(old):
    link = old.with_name("link")
    link.symlink_to(old)
    with writing_whole(link) as stream:
        stream.write(b"new")
    assert link.is_symlink() and old.read_text() == "new"


def test_an_input_is_refused_under_any_name(old):
    link = old.with_name("link")
    link.symlink_to(old)
    with pytest.raises(InputError, match="is an input"):
        check_output(link, ["8", old])


def test_source_code_is_never_replaced_since_a_solver_may_import_it(old):
    old.symlink_to(old.rename(old.with_name("helper.py")))
    for path in old, old.resolve():
        with pytest.raises(InputError, match="is source code"):
            check_output(path)


def test_a_folder_or_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="it is a folder"):
        check_output(tmp_path)
    with pytest.raises(InputError, match="does not exist"):
        check_output(tmp_path / "absent" / "out.txt")


def test_users_text_cannot_control_a_terminal():
    assert printable("é\x1b[2J\n") == "é\\x1b[2J\\n"
    assert len(quoted("x" * 999)) == 62
    assert describe_error(ValueError("two\nlines")) == "ValueError: two lines"


@pytest.mark.parametrize("name", ["record-1.jsonl", "checkpoint-2-ranked.db"])
@pytest.mark.parametrize("packed", [False, True])
def test_stored_results_are_never_replaced(old, name, packed):
    stored = (Path(__file__).parents[1] / "fixtures" / name).read_bytes()
    old.write_bytes(gzip.compress(stored) if packed else stored)
    with pytest.raises(InputError, match=f"is a {name.partition('-')[0]}"), writing_whole(old):
        pass


def test_the_drafts_of_killed_commands_go_and_a_live_one_stays(old):
    old.with_name(".out.txt.0123abcd.part").write_text("half")
    with writing_whole(old) as first:
        first.write(b"first")
        with writing_whole(old) as second:
            second.write(b"second")
    assert old.read_text() == "first" and list(old.parent.iterdir()) == [old]
