"""Reading and writing files, with failures told in plain words."""

import errno
import os
import shutil
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from physics.support.claims import claim, is_claimed
from physics.support.file_kinds import FileKind, check_replaceable
from physics.support.messages import InputError, _

MEGABYTE = 2**20
_JUST_WRITTEN = 0.5  # s


def reason_for(error: OSError) -> str:
    return {
        errno.ENOSPC: _("the disk is full"),
        errno.EACCES: _("permission is denied"),
        errno.EROFS: _("the disk is read-only"),
        errno.ENOENT: _("there is no such folder"),
    }.get(error.errno or 0, error.strerror or str(error))


@contextmanager
def naming(subject: object) -> Iterator[None]:
    """Put the name of a file, or of a part of one, before any complaint."""
    try:
        yield
    except InputError as error:
        error.args = (f"{subject}: {error}",)
        raise


@contextmanager
def reading(path: Path, most_megabytes: int) -> Iterator[None]:
    """Guard the reading of a text file."""
    with naming(path):
        try:
            if path.is_dir():
                raise InputError(_("this is a folder, not a file"))
            if path.stat().st_size > most_megabytes * MEGABYTE:
                message = _("the file is larger than the limit of {limit} MB")
                raise InputError(message.format(limit=most_megabytes))
            if not path.is_file():
                raise InputError(_("this is not an ordinary file"))
            yield
        except FileNotFoundError:
            raise InputError(_("there is no such file")) from None
        except UnicodeDecodeError:
            raise InputError(_("the file is not UTF-8 text; save it again as UTF-8")) from None
        except OSError as error:
            raise InputError(_("cannot read it ({reason})").format(reason=reason_for(error))) from None


def cannot_write(path: Path, error: OSError) -> InputError:
    message = _("cannot write it ({reason}); nothing was changed")
    return InputError(f"{path}: " + message.format(reason=reason_for(error)))


def clear_drafts(folder: Path) -> None:
    """Remove the drafts that a killed Carom left in a folder."""
    with suppress(OSError):
        for draft in folder.glob(".carom-*.part"):
            # A draft is unclaimed for an instant at either end of its life.
            if time.time() - draft.stat().st_mtime > _JUST_WRITTEN and not is_claimed(draft):
                draft.unlink()


@contextmanager
def _noticing_other_programs(target: Path) -> Iterator[None]:
    """Windows reports a file that Excel holds as forbidden, although it may be written."""
    try:
        yield
    except PermissionError as error:
        if not os.access(target, os.W_OK):
            raise
        raise OSError(_("it is open in another program, such as Excel; close it there")) from error


@contextmanager
def replacing(path: Path, kind: FileKind) -> Iterator[Path]:
    """Yield a draft to write. It replaces `path` only when it is whole and on the disk."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".carom-{uuid.uuid4().hex[:12]}.part"
    try:
        try:
            if target.exists() and not target.is_file():
                raise InputError(f"{path}: " + _("this is not an ordinary file"))
            if target.exists():
                check_replaceable(path, kind)
                with _noticing_other_programs(target):
                    target.open("r+b").close()  # renaming would ignore that the file is read-only
            clear_drafts(target.parent)
            with claim(draft):
                yield draft
                with draft.open("r+b") as written:
                    os.fsync(written.fileno())
                if target.exists():
                    shutil.copymode(target, draft)
                draft.touch()
            with _noticing_other_programs(target):
                draft.replace(target)
        finally:
            if os.path.exists(draft):
                draft.unlink()
    except OSError as error:
        raise cannot_write(path, error) from None


def write_together(files: Mapping[Path, tuple[FileKind, bytes]]) -> None:
    """Write all of some small files, or none."""
    before: dict[Path, bytes | None] = {}
    try:
        with ExitStack() as drafts:
            for path, (kind, content) in files.items():
                draft = drafts.enter_context(replacing(path, kind))
                before[path] = path.read_bytes() if path.exists() else None
                draft.write_bytes(content)
    except BaseException:
        for path, old in before.items():  # the drafts take their places one by one, so some may have done so
            with suppress(OSError, InputError):
                if old is None:
                    path.unlink()
                elif path.read_bytes() != old:
                    with replacing(path, files[path][0]) as draft:
                        draft.write_bytes(old)
        raise
