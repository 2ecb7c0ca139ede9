"""Checks of the disk under the home. Steward does not encrypt the mail that it keeps, so the disk should."""

import array
import fcntl
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from steward.base.report import Finding
from steward.store.home import Home

_LEAST_FREE_BYTES = 256 * 2**20
_ENCRYPTING_FILE_SYSTEMS = {"ecryptfs", "fuse.gocryptfs", "fuse.encfs", "fuse.cryfs"}
_FS_IOC_GETFLAGS, _FS_ENCRYPT_FL = 0x80086601, 0x800
_ENCRYPT = "Put the home on a LUKS volume or in an fscrypt folder, and point STEWARD_HOME at it."


@dataclass(frozen=True)
class Mount:
    file_system: str
    source: str
    device: str
    """Its major and minor number, as in `253:1`."""


def check_space(home: Home) -> Iterator[Finding]:
    """Erasing for good rewrites the database, which takes room for a second copy."""
    free = shutil.disk_usage(home.path).free
    wanted = max(_LEAST_FREE_BYTES, 2 * home.database.stat().st_size)
    if free < wanted:
        yield Finding("space", "warning", f"Only {free // 2**20:,} MiB free.", f"Keep {wanted // 2**20:,} MiB free.")
    else:
        yield Finding("space", "ok", f"{free / 2**30:,.1f} GiB free.")


def check_encryption(home: Home) -> Iterator[Finding]:
    mount = mount_of(home.path.resolve(), os.fsdecode(Path("/proc/self/mountinfo").read_bytes()))
    yield Finding("encryption", "ok", "The home is encrypted by fscrypt.") if _has_fscrypt(home.path) else judge(mount)


def judge(mount: Mount, sys_folder: Path = Path("/sys")) -> Finding:
    if mount.file_system in _ENCRYPTING_FILE_SYSTEMS:
        return Finding("encryption", "ok", f"The home is encrypted by {mount.file_system}.")
    # Btrfs reports a made-up number, so the device is also looked up by the mount's source.
    ways = (sys_folder / "dev/block" / mount.device, sys_folder / "class/block" / Path(mount.source).resolve().name)
    device = next((way for way in ways if (way / "dev").exists()), None)
    if device is None:
        detail = f"Cannot tell whether the home's file system ({mount.file_system}) is encrypted."
        return Finding("encryption", "warning", detail, f"If it is not: {_ENCRYPT}")
    if _is_encrypted(device):
        return Finding("encryption", "ok", "The home is on a dm-crypt volume.")
    return Finding("encryption", "warning", f"No encryption found on {mount.source}, which holds your mail.", _ENCRYPT)


def mount_of(path: Path, mountinfo: str) -> Mount:
    """The last mount that covers a path is the one that is seen there."""
    found = Mount("unknown", "unknown", "unknown")
    for line in mountinfo.splitlines():
        place, _, origin = line.partition(" - ")
        _, _, device, _, point, *_ = place.split(" ")
        if path.is_relative_to(re.sub(r"\\([0-7]{3})", lambda escape: chr(int(escape[1], 8)), point)):
            file_system, source, *_ = origin.split(" ")
            found = Mount(file_system, source, device)
    return found


def _is_encrypted(device: Path) -> bool:
    """Whether it is a dm-crypt device, or is backed only by such devices, as LVM on LUKS does."""
    uuid = device / "dm/uuid"
    if uuid.exists() and re.match(r"CRYPT-(?!VERITY|INTEGRITY|SUBDEV)", uuid.read_text()):
        return True
    below = list(device.glob("slaves/*"))
    return bool(below) and all(map(_is_encrypted, below))


def _has_fscrypt(folder: Path) -> bool:
    flags = array.array("l", [0])
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.ioctl(descriptor, _FS_IOC_GETFLAGS, flags)
    except OSError:
        return False
    finally:
        os.close(descriptor)
    return bool(flags[0] & _FS_ENCRYPT_FL)
