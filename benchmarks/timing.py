"""Time a whole process, and watch the memory of it and its children."""

import subprocess
import time
from contextlib import suppress

import psutil


def timed(command, cap=None, **options):
    """Seconds, peak GB, and whether it finished within `cap` seconds. It must not fail."""
    began, peak = time.perf_counter(), 0
    process = psutil.Popen([str(part) for part in command], stdout=subprocess.DEVNULL, **options)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
            if cap and time.perf_counter() - began > cap:
                for member in family:
                    member.kill()
                return {"seconds": cap, "gb": peak / 2**30, "finished": False}
        for _ in range(25):
            if process.poll() is None:
                time.sleep(0.01)
    if process.returncode:
        raise RuntimeError(f"{command} failed")
    return {"seconds": time.perf_counter() - began, "gb": peak / 2**30, "finished": True}
