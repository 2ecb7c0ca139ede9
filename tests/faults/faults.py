"""The faults. Each function inflicts one sort on a piece of work, checks what is left, and returns how many struck."""

import ctypes
import os
import re
import resource
import subprocess
from contextlib import contextmanager

from tests.faults import checks

_KILLS_IN_A_ROW = {"import": 2, "judging": 5, "page writing": 2, "sync": 5, "export": 7, "migration": 1}
_BEGINS_AGAIN = ("export", "migration")
_LONGEST_DELAY_SECONDS = 0.0005


def finish(site, work):
    site.run(*work.commands)
    checks.check_same(checks.result(site), work.expected)


def kills(site, work, random, wanted):
    """Several in a row, each during the recovery from the last. One that comes after the work's end is not counted."""
    landed = 0
    for _ in range(10 * wanted):
        site.put_back(work.start)
        reached = 0
        for step in sorted(random.sample(range(1, work.steps), min(_KILLS_IN_A_ROW[work.name], wanted - landed))):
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


def full_disk(site, work, random, wanted, *, may_mount):
    """The room left is random, and is halved until the work does not fit."""
    for _ in range(wanted):
        room = random.randrange(40, 400) * 1024
        while True:
            site.put_back(work.start)
            with _room(site, room, may_mount) as limit:
                ended = site.start(limit, *work.commands).wait()
            if ended.code:
                break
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
