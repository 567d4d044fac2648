"""The line between a parent and its forked child."""

import subprocess
import sys

# In a process of its own, since closing a child ends all the other children of its parent.
WATCH = """
from traceback_probe.testrun import processes

def work(link):
    link.beat(7, 600)
    link.send({})
    while True:
        link.beat(7, 600)

with processes.start(work) as child:
    child.receive()
    print({(child.position, child._is_overdue()) for _ in range(20_000)})
"""


def test_a_parent_never_reads_a_heartbeat_that_is_half_written():
    seen = subprocess.run([sys.executable, "-c", WATCH], capture_output=True, text=True, check=True)
    assert seen.stdout.strip() == "{(7, False)}"
