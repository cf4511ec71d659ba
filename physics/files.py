"""Reading and writing files, with failures told in plain words."""

import errno
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from physics.messages import InputError, _

MEGABYTE = 2**20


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


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write. It replaces `path` only when it is whole and on the disk."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".carom-{uuid.uuid4().hex[:12]}.part"
    try:
        try:
            if target.exists() and not target.is_file():
                raise InputError(f"{path}: " + _("this is not an ordinary file"))
            if target.exists():
                target.open("r+b").close()  # renaming would ignore that the file is read-only
            draft.touch()
            yield draft
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            if os.path.exists(draft):
                draft.unlink()
    except OSError as error:
        message = _("cannot write it ({reason}); nothing was changed")
        raise InputError(f"{path}: " + message.format(reason=reason_for(error))) from None
