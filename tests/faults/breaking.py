"""The whole of scripts/break-faults: every fault on every kind of work, and a table of how many were survived."""

import argparse
import os
import sys
import tempfile
import time
import traceback
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from random import Random

from tests.faults import damage, faults, service, works
from tests.faults.child import import_steward
from tests.faults.site import Site

KILLS = {"judging": 25, "sync": 20, "extraction": 15, "export": 20}
KILLS |= {"page writing": 50, "import": 45, "watching": 30, "migration": 40}
_FULL_DISKS = {"extraction": 2, "judging": 2, "sync": 2, "export": 2}
_SERVICE_KILLS = 10
_DAMAGE = "damage"


def _trials(site, work, random, options):
    name, may_mount = work.name, options.may_mount
    yield "kills", partial(faults.kills, site, work, random, max(1, round(KILLS[name] * options.scale)))
    yield "full disk", partial(faults.full_disk, site, work, random, _FULL_DISKS.get(name, 5), may_mount=may_mount)
    yield "read-only", partial(faults.read_only, site, work, may_mount=may_mount)
    if name in ("import", "watching", "judging", "page writing", "sync"):
        yield "clock jump", lambda: sum(faults.clock_jump(site, work, days) for days in (400, -400))
    if name == "extraction":
        yield "extractor kills", partial(faults.extractor_kills, site, work, random, 5)
    if name == "judging":
        yield "service kills", partial(service.kills, site, work, random, max(1, round(_SERVICE_KILLS * options.scale)))
        yield "service, full disk", partial(service.full_disk, site, work, random, 2)
    if name != "export":
        yield "two at once", partial(faults.two_at_once, site, work)


def _try(label, trial):
    try:
        print(f"{label:36}{trial():4} survived", flush=True)
    except AssertionError:
        print(f"{label:36}FAILED\n{traceback.format_exc(limit=-2)}", flush=True)
        return False
    return True


def _break(name, folder, settled, options):
    site, random = Site(folder / name.replace(" ", "-")), Random(f"{options.seed} {name}")
    if name == _DAMAGE:

        def thrice(kind):
            return sum(damage.refused_untouched(site, settled, kind, random) for _ in range(3))

        return [_try(f"refused: {kind}", partial(thrice, kind)) for kind in damage.DAMAGE]
    with faults.small_disk(site) if options.may_mount else nullcontext(), works.prepared(site, settled, name) as work:
        return [_try(f"{name}: {fault}", trial) for fault, trial in _trials(site, work, random, options)]


def main():
    parser = argparse.ArgumentParser("scripts/break-faults", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1, help="times the usual number of kills")
    parser.add_argument("--jobs", type=int, default=2, help="kinds of work to break at once")
    parser.add_argument("--only", action="append", choices=[*KILLS, _DAMAGE])
    parser.add_argument("--may-mount", action="store_true", help=argparse.SUPPRESS)
    options, began = parser.parse_args(), time.monotonic()
    os.environ["TZ"] = "UTC"
    time.tzset()
    import_steward()
    print("Disks:", "tmpfs and read-only mounts." if options.may_mount else "file size limits and file modes.")
    with tempfile.TemporaryDirectory(prefix="faults-") as scratch:
        first = Site(Path(scratch, "first"))
        first.settle_in()
        each = partial(_break, folder=Path(scratch), settled=first.home, options=options)
        with ProcessPoolExecutor(options.jobs) as pool:
            passed = [ok for oks in pool.map(each, options.only or [*KILLS, _DAMAGE]) for ok in oks]
    print(
        f"{passed.count(False)} of {len(passed)} trials failed. Seed {options.seed}, {time.monotonic() - began:.0f} s."
    )
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
