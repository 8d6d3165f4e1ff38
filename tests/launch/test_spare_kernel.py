import asyncio
import os

from jupyter_client.manager import start_new_async_kernel
from jupyter_client.provisioning import KernelProvisionerFactory

from designlab.launch import spare_kernel
from designlab.launch.spare_kernel import SpareKernels


def test_a_spare_takes_on_its_pages_folder_and_variables_and_the_next_ends_with_the_server(tmp_path, monkeypatch):
    monkeypatch.setattr(KernelProvisionerFactory.instance(), "default_provisioner_name", "local-provisioner")
    monkeypatch.setattr(spare_kernel, "PAUSE_SECONDS", 0)
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "1")
    SpareKernels.install()
    first = SpareKernels.spare

    async def open_page():
        manager, client = await start_new_async_kernel(cwd=str(tmp_path), env=os.environ | {"PAGE": "mine"})
        await client.execute("import os; open(os.environ['PAGE'], 'w').write(str(os.getpid()))", reply=True)
        client.stop_channels()
        await manager.shutdown_kernel(now=True)

    asyncio.run(open_page())
    assert (tmp_path / "mine").read_text() == str(first.pid)
    assert SpareKernels.spare is not first
    SpareKernels.spare.stdin.close()
    assert SpareKernels.spare.wait(60) == 0
