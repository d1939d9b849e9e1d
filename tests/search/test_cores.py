import psutil
import pytest

from search.cores import usable_cores
from search.levels import LEVELS


@pytest.mark.skipif(not hasattr(psutil.Process, "cpu_affinity"), reason="macOS has no affinity")
def test_queen_takes_only_the_cores_that_the_process_may_use():
    process = psutil.Process()
    allowed = process.cpu_affinity()
    assert usable_cores() == LEVELS["Queen"].threads(1) == len(allowed)
    process.cpu_affinity(allowed[:1])
    try:
        assert usable_cores() == LEVELS["Queen"].threads(1) == 1
    finally:
        process.cpu_affinity(allowed)
