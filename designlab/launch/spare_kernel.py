"""A Python that is started ahead of need, so that the next page need not wait for its kernel's libraries to load.

It loads none of designlab, so a kernel still runs the code that is on disk when its page opens.
"""

import json
import os
import sys
from asyncio import get_running_loop
from importlib.metadata import EntryPoint
from subprocess import PIPE, Popen
from typing import Any, ClassVar

from jupyter_client.launcher import launch_kernel
from jupyter_client.provisioning.factory import KernelProvisionerFactory
from jupyter_client.provisioning.local_provisioner import LocalProvisioner

PAUSE_SECONDS = 10
"""The next spare is started this long after the last was taken, so that it does not slow the page that is opening."""
_KERNEL = [sys.executable, "-m", "ipykernel_launcher"]
_WIDGETS = "--ext=ipywidgets"
"""Unless widgets are ready when the browser first asks for them, it shows none until every cell has run."""
_WAITING = """
import json, os, sys
import anywidget, bs4, filelock, ipykernel.debugger, ipykernel.kernelapp, jinja2, lark, numpy, pydantic.main, tomlkit
if order := sys.stdin.readline():  # there is none if the server has ended
    sys.argv[1:], folder, environment = json.loads(order)
    os.chdir(folder)
    os.environ.update(environment)
    ipykernel.kernelapp.launch_new_instance()
"""


class SpareKernels(LocalProvisioner):
    """Starts kernels for Jupyter. One for this Python is made of the spare, if a spare is waiting."""

    spare: ClassVar[Popen[bytes] | None] = None

    @classmethod
    def install(cls) -> None:
        """Have Jupyter start its kernels this way, and start the first spare."""
        factory = KernelProvisionerFactory.instance()
        factory.provisioners["spare"] = EntryPoint("spare", f"{__name__}:{cls.__name__}", factory.GROUP_NAME)
        factory.default_provisioner_name = "spare"
        cls._start_spare()

    @classmethod
    def _start_spare(cls) -> None:
        if not cls.spare or cls.spare.poll() is not None:
            cls.spare = launch_kernel([sys.executable, "-P", "-c", _WAITING], stdin=PIPE)

    async def launch_kernel(self, cmd: list[str], **kwargs: Any) -> Any:
        get_running_loop().call_later(PAUSE_SECONDS, self._start_spare)
        spare = self.spare
        if not (spare and spare.poll() is None and spare.stdin) or cmd[:3] != _KERNEL or self.kernel_spec.env:
            return await super().launch_kernel(cmd, **kwargs)
        SpareKernels.spare, self.cwd = None, os.fspath(kwargs.get("cwd") or ".")
        with spare.stdin as orders:
            orders.write(json.dumps([[*cmd[3:], _WIDGETS], self.cwd, kwargs.get("env", {})]).encode())
        self.process, self.pid = spare, spare.pid
        self.pgid = spare.pid if hasattr(os, "getpgid") else None  # `launch_kernel` gave it a group of its own
        return self.connection_info
