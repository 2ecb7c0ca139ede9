"""The faults. Each function inflicts one sort on a piece of work, checks what is left, and returns how many struck."""

import ctypes
import os
import re
import resource
import signal
import subprocess
from contextlib import contextmanager
from functools import partial
from itertools import count

from steward.jobs.extract.work import ExtractWork
from tests.faults import checks
from tests.processes import extractor_of

_KILLS_IN_A_ROW = {"extraction": 3, "judging": 5, "sync": 5, "export": 7, "migration": 1}
_BEGINS_AGAIN = ("export", "migration")
_LONGEST_DELAY_SECONDS = 0.0005


def finish(site, work):
    site.run(*work.commands)
    checks.check_same(checks.result(site), work.expected)


def kills(site, work, random, wanted):
    """Several in a row, each during the recovery from the last. One that comes after the work's end is not counted."""
    landed, in_a_row = 0, _KILLS_IN_A_ROW.get(work.name, 2)
    for _ in range(10 * wanted):
        site.put_back(work.start)
        reached = 0
        for step in sorted(random.sample(range(1, work.steps), min(in_a_row, wanted - landed))):
            child = site.start(*work.commands, kill_at=step - reached)
            ended = child.wait(random.choice((0, random.uniform(0, _LONGEST_DELAY_SECONDS))))
            if not ended.killed:
                assert ended.code <= 0, ended.output
                break
            landed += 1
            reached = 0 if work.name in _BEGINS_AGAIN else step
            checks.check_sound(site)
            if work.name != "migration":  # A correction would finish it.
                site.correct()
        finish(site, work)
        if landed == wanted:
            return landed
    raise AssertionError(f"only {landed} of {wanted} kills landed")


def extractor_kills(site, work, random, wanted):
    """The extractor alone, as it is offered a file. The same command must go on to read them all."""
    site.put_back(work.start)
    chosen = random.sample(range(len(work.expected["files"]) // 3), wanted)
    ended = site.run(partial(_kill_extractor_at, {3 * each for each in chosen}), *work.commands)
    assert ended.output.count("Killed the extractor") == wanted, ended.output
    checks.check_same(checks.result(site), work.expected)
    return wanted


def _kill_extractor_at(chosen):
    offer, numbers = ExtractWork._offer, count()

    def offer_and_kill(work, row):
        if (pid := extractor_of(os.getpid())) and next(numbers) in chosen:
            os.kill(pid, signal.SIGKILL)
            print("Killed the extractor")
        return offer(work, row)

    ExtractWork._offer = offer_and_kill


def full_disk(site, work, random, wanted, *, may_mount):
    """The room left is random, and is halved until the work does not fit."""
    for _ in range(wanted):
        room = random.randrange(40, 400) * 1024
        while True:
            site.put_back(work.start)
            site.empty_log()  # Or the work might fit in the room that the log already has.
            with _room(site, room, may_mount) as limit:
                ended = site.start(limit, *work.commands).wait()
            if ended.code:
                break
            assert room, "the work needs no room"
            room //= 2
        checks.check_explained(ended, "Free disk space", "free space")
        checks.check_sound(site)
        site.correct()
        finish(site, work)
    return wanted


def read_only(site, work, *, may_mount):
    site.put_back(work.start)
    before = checks.contents(site)
    with _read_only(site, may_mount) as obey:
        checks.check_explained(site.start(obey, *work.commands).wait(), "writable")
        checks.check_explained(site.start(obey, ["pin", "1", "low"]).wait(), "writable")
    assert checks.contents(site) == before
    finish(site, work)
    return 1


def clock_jump(site, work, days):
    """The work is done by a wrong clock, and again once that has been put right."""
    site.put_back(work.start)
    if work.name == "sync" and days < 0:  # A first sync has nothing to hold its clock against.
        site.run(*work.commands)
    site.run(*work.commands, days=days)
    checks.check_sound(site)
    site.correct()
    site.run(*work.commands)
    checks.check_same(_undated(checks.result(site)), _undated(work.expected))
    return 1


def _undated(result):
    """A correction keeps the date that the clock gave it."""
    return result | {"pages": sorted(re.sub(r"— You, \d+ \w+ \d+", "", line) for line in result["pages"])}


def two_at_once(site, work):
    site.put_back(work.start)
    children = [site.start(*work.commands) for _ in range(2)]
    site.pins.append("low")
    site.run(["pin", "1", "low"])
    for ended in [child.wait() for child in children]:
        assert ended.code == 0, ended.output
    checks.check_same(checks.result(site), work.expected)
    return 1


@contextmanager
def small_disk(site):
    """Only ever in a private mount namespace."""
    _mount("-t", "tmpfs", "-o", "size=16m", "tmpfs", site.home.parent)
    try:
        yield
    finally:
        subprocess.run(["umount", site.home.parent], check=True)


@contextmanager
def _room(site, room, may_mount):
    """Without a small disk to fill, no file may grow past `room`."""
    if not may_mount:
        yield lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        return
    disk = os.statvfs(site.home)
    _mount("-o", f"remount,size={(disk.f_blocks - disk.f_bfree) * disk.f_frsize + room}", site.home.parent)
    try:
        yield lambda: None
    finally:
        _mount("-o", "remount,size=16m", site.home.parent)


@contextmanager
def _read_only(site, may_mount):
    if may_mount:
        _mount("--bind", "-o", "ro", site.home, site.home)
    else:
        subprocess.run(["chmod", "-R", "u-w", site.home], check=True)
    try:
        yield _give_up_privileges
    finally:
        subprocess.run([*(["umount"] if may_mount else ["chmod", "-R", "u+w"]), site.home], check=True)


def _give_up_privileges():
    """Root is then held to a file's mode like anyone else."""
    version_and_pid, no_capabilities = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    assert ctypes.CDLL(None).capset(version_and_pid, no_capabilities) == 0


def _mount(*arguments):
    subprocess.run(["mount", *arguments], check=True)
