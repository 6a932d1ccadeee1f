"""A process and all that it starts, which end together, and at the latest when we do.

That must hold even if we are killed, so the operating system sees to it, each in its own way.
"""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

Command = str | Sequence[str]
"""A line for the system's shell, or a program and its arguments."""

if sys.platform == "win32":
    import psutil
    import win32api
    import win32con
    import win32job

    class Group:
        """A job. Windows kills its members when our handle to it closes."""

        def __init__(self, command: Command, **streams: Any) -> None:
            self._job = win32job.CreateJobObject(None, "")
            kind = win32job.JobObjectExtendedLimitInformation
            limits = win32job.QueryInformationJobObject(self._job, kind)
            limits["BasicLimitInformation"]["LimitFlags"] = (
                win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
                | win32job.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION  # and show no dialog
            )
            win32job.SetInformationJobObject(self._job, kind, limits)
            # It joins before it can start another, and it is off our console and its Ctrl-C.
            flags = win32con.CREATE_SUSPENDED | win32con.CREATE_NO_WINDOW
            self.process = subprocess.Popen(
                command, shell=isinstance(command, str), creationflags=flags, **streams
            )
            handle = win32api.OpenProcess(win32con.PROCESS_ALL_ACCESS, False, self.process.pid)
            win32job.AssignProcessToJobObject(self._job, handle)
            psutil.Process(self.process.pid).resume()

        def kill(self) -> None:
            """End them all."""
            win32job.TerminateJobObject(self._job, 1)

        def close(self) -> None:
            """End them all, and wait for the first."""
            self.kill()
            self.process.wait()

else:
    # Our end of its input closes however we end, and then it kills the groups that `kill` would.
    _GUARD = "read pid; read line; kill -s KILL -- -$pid 2> /dev/null; kill -s KILL 0"

    class Group:
        """A process group, led by a guard."""

        def __init__(self, command: Command, **streams: Any) -> None:
            self._guard = subprocess.Popen(
                _GUARD, shell=True, stdin=subprocess.PIPE, bufsize=0, process_group=0
            )
            self.process = subprocess.Popen(
                command, shell=isinstance(command, str), process_group=self._guard.pid, **streams
            )
            assert self._guard.stdin
            with contextlib.suppress(BrokenPipeError):  # the command has killed its group
                self._guard.stdin.write(b"%d\n" % self.process.pid)

        def kill(self) -> None:
            """End them all."""
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._guard.pid, signal.SIGKILL)
                os.killpg(self.process.pid, signal.SIGKILL)  # timeout(1) makes a group of its own

        def close(self) -> None:
            """End them all, and wait for the first."""
            self.kill()
            self.process.wait()
            self._guard.communicate()
