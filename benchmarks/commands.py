"""Times a whole `tablelog` command."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tests.support.servers import TABLELOG, environment

# A child's peak memory counts that of the process that forked it, so a small one does the forking.
_MEASURE = """
import resource, subprocess, sys, time
began = time.perf_counter()
done = subprocess.run(sys.argv[2:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
assert 0 <= done.returncode <= int(sys.argv[1]), done
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run(*arguments: str | Path, may_refuse: bool = False, **settings: str | None) -> Cost:
    command = [sys.executable, "-c", _MEASURE, str(2 * may_refuse), TABLELOG, *arguments]
    output = subprocess.check_output(command, env=environment(**settings))
    return Cost(*map(float, output.split()))
