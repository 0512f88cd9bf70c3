import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the launcher")
def test_a_closed_child_has_ended_before_its_memory_goes_to_another_job():
    code = """
import os, select
from dopascope_app import processes

def hoard(connection):
    held = b"." * 300_000_000
    connection.send(len(held))
    connection.recv()

processes.start_launcher(lambda: None)
child = processes.Child()
child.connection.send(hoard)
print(child.connection.recv())
watch = select.poll()
watch.register(os.dup(child.connection.fileno()), select.POLLHUP)
child.close()
# Linux closes a process's files after it has freed its memory.
print("ended" if watch.poll(0) else "lingers")
"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.split() == ["300000000", "ended"]
