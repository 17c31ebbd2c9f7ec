"""Makes this Python process obey Windows' rules for files, on Linux and even as root.

With this folder on PYTHONPATH, so does every Python process that it starts.

- A read-only file cannot be deleted, replaced or opened for writing.
- A file that any process of the run has open, or that this one has mapped, cannot be deleted,
  renamed or replaced. Nor can a folder that holds one, or that is a process's working folder.
- os.rename does not overwrite, and nothing replaces a folder.
"""

# This runs at the start of every process and at every file operation, so it does without pathlib.
# ruff: noqa: PTH100, PTH110, PTH112, PTH115, PTH118, PTH123, PTH208
import errno
import os
import stat
import sys
from contextlib import suppress

RUN = "TAGLOOM_WINDOWS_RULES"  # the id of the run's first process, which the others inherit
# These delete an open file only in code that Windows does not run.
POSIX_ONLY = ("filelock/_unix.py", "/tempfile.py:TemporaryFile", "/multiprocessing/")

os.environ.setdefault(RUN, str(os.getpid()))
_mark = f"{RUN}={os.environ[RUN]}\0".encode()
_is_of_this_run = {os.environ[RUN]: True}
_posix_rename = os.rename


def _denied(path):
    return PermissionError(errno.EACCES, "[WinError 5] Access is denied", path)


def _whole(path, folder_descriptor):
    """Without links, except that a link is not its target."""
    path = os.fsdecode(path)
    if folder_descriptor not in (None, -1):
        path = os.path.join(os.readlink(f"/proc/self/fd/{folder_descriptor}"), path)
    folder, name = os.path.split(os.path.abspath(path))
    return os.path.join(os.path.realpath(folder), name)


def _mode(path):
    try:
        return os.lstat(path).st_mode
    except OSError:
        return 0


def _is_read_only(path):
    return stat.S_ISREG(mode := _mode(path)) and not mode & stat.S_IWUSR


def _processes():
    for pid in filter(str.isdigit, os.listdir("/proc")):
        if pid not in _is_of_this_run:
            _is_of_this_run[pid] = False
            with suppress(OSError), open(f"/proc/{pid}/environ", "rb") as variables:
                _is_of_this_run[pid] = _mark in variables.read()
        if _is_of_this_run[pid]:
            yield pid


def _is_in_use(path):
    def is_within(name):
        return name == path or name.startswith(path + "/")

    for pid in _processes():
        with suppress(OSError):  # it has ended
            if is_within(os.readlink(f"/proc/{pid}/cwd")):
                return True
            for descriptor in os.listdir(f"/proc/{pid}/fd"):
                with suppress(OSError):
                    # Only POSIX opens a folder in order to walk it.
                    name = os.readlink(f"/proc/{pid}/fd/{descriptor}")
                    if is_within(name) and not os.path.isdir(name):
                        return True
    if os.path.isdir(path) or path.endswith((".safetensors", ".parquet")):
        with open("/proc/self/maps", encoding="utf-8", errors="surrogateescape") as maps:
            mapped = [line.split(None, 5)[-1].rstrip("\n") for line in maps if path in line]
        return any(is_within(name) and os.path.exists(name) for name in mapped)
    return False


def _is_posix_only():
    frame = sys._getframe()
    while frame := frame.f_back:
        place = f"{frame.f_code.co_filename}:{frame.f_code.co_name}"
        if any(each in place for each in POSIX_ONLY):
            return True
    return False


def _refuse_if_in_use(path):
    if _mode(path) and _is_in_use(path) and not _is_posix_only():
        raise PermissionError(
            errno.EACCES,
            "[WinError 32] The process cannot access the file because it is being used by "
            "another process",
            path,
        )


def _on_open(path, mode, flags):
    writes = not isinstance(path, int) and flags & (os.O_WRONLY | os.O_RDWR)
    if writes and _is_read_only(os.path.realpath(path)):
        raise _denied(path)


def _on_remove(path, folder_descriptor):
    path = _whole(path, folder_descriptor)
    if _is_read_only(path):
        raise _denied(path)
    _refuse_if_in_use(path)


def _on_rmdir(path, folder_descriptor):
    path = _whole(path, folder_descriptor)
    if os.path.isdir(path) and not os.listdir(path):  # every system refuses a full one
        _refuse_if_in_use(path)


def _on_move(source, target, source_folder, target_folder):
    source, target = _whole(source, source_folder), _whole(target, target_folder)
    _refuse_if_in_use(source)
    replaces = source != target and _mode(source) and _mode(target)
    if replaces and (stat.S_ISDIR(_mode(target)) or _is_read_only(target) or _is_in_use(target)):
        raise _denied(target)


def _rename(src, dst, *, src_dir_fd=None, dst_dir_fd=None):
    """An audit hook cannot tell os.rename from os.replace."""
    source, target = _whole(src, src_dir_fd), _whole(dst, dst_dir_fd)
    if source != target and _mode(source) and _mode(target):
        message = "[WinError 183] Cannot create a file when that file already exists"
        raise FileExistsError(errno.EEXIST, message, target)
    _posix_rename(src, dst, src_dir_fd=src_dir_fd, dst_dir_fd=dst_dir_fd)


_HOOKS = {"open": _on_open, "os.remove": _on_remove, "os.rmdir": _on_rmdir, "os.rename": _on_move}


def _audit(event, arguments):
    if hook := _HOOKS.get(event):
        hook(*arguments)


os.rename = _rename
sys.addaudithook(_audit)
