import subprocess
import sys

CYCLES = """
import gc
import motion_match as mm
from tests import walker

gc.disable()
database = walker.database(*walker.gaits())
hero = mm.Character(database)
cycle = [database, hero, mm.Recorder(hero, 1), mm.Crowd(database, 2), mm.SearchIndex(database.features)]
cycle.append(cycle)
del database, hero, cycle
assert gc.collect()
"""


def test_objects_that_own_c_memory_can_be_collected_in_a_reference_cycle(pytestconfig):
    root = pytestconfig.rootpath
    script = f"import sys; sys.path[:0] = {[str(root / 'pycore'), str(root)]!r}\n{CYCLES}"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
