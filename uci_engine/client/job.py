"""Ending an engine and all that it started, on Windows, which has no process groups to kill.

Each engine is put in a job object, which its descendants join. The system kills them all when the
job's one handle is closed, whether by the director or by the director's death.
"""

import ctypes
import subprocess
import sys
from ctypes import wintypes
from typing import Any

import psutil

assert sys.platform == "win32"

# Ctrl-C goes to the console's whole process group. Engines have to be outside it, or the games in
# progress would be scored as crashes. And one must start nothing before it is in its job.
_CREATE_SUSPENDED = 0x4
START_OPTIONS: dict[str, Any] = {
    "creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | _CREATE_SUSPENDED
}

_EXTENDED_LIMITS = 9
_BREAKAWAY_OK, _KILL_ON_CLOSE = 0x800, 0x2000
_PROCESS_TERMINATE, _PROCESS_SET_QUOTA = 0x1, 0x100


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are of use."""

    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("rest", ctypes.c_int64 * 15),
    )


_kernel = ctypes.WinDLL("kernel32")
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE


class Family:
    """A process that was started with `START_OPTIONS`, and its descendants."""

    def __init__(self, leader: subprocess.Popen[bytes]) -> None:
        self._leader = leader
        self._job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
        limits = _Limits(flags=_KILL_ON_CLOSE | _BREAKAWAY_OK)
        access = _PROCESS_TERMINATE | _PROCESS_SET_QUOTA
        process = wintypes.HANDLE(_kernel.OpenProcess(access, False, leader.pid))
        # The job is a safety net: a match can go on though these fail.
        _kernel.SetInformationJobObject(
            self._job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
        )
        _kernel.AssignProcessToJobObject(self._job, process)
        _kernel.CloseHandle(process)
        psutil.Process(leader.pid).resume()

    def end(self) -> None:
        """What has broken away from the job is spared, such as Zermelo's compiler."""
        _kernel.CloseHandle(self._job)
        self._leader.kill()
        self._leader.wait()
