"""Writers of small .msg (MS-CFB, MS-OXMSG) and .pst (MS-PST) files."""

import struct
import zlib
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import count
from uuid import UUID

APPOINTMENT, MEETING = UUID("00062002-0000-0000-c000-000000000046"), UUID("6ed8da90-450b-101b-98da-00aa003f1305")
NAMES = [
    *((APPOINTMENT, number) for number in (0x8201, 0x8208, 0x820D, 0x820E, 0x8215, 0x8216, 0x8233)),
    (MEETING, 0x23),
]
SEQUENCE, LOCATION, START, END, ALL_DAY, PATTERN, ZONE, SERIES_ID = range(0x8000, 0x8008)
NAME_MAP = {
    2: APPOINTMENT.bytes_le + MEETING.bytes_le,
    4: bytes(4),
    3: b"".join(
        struct.pack("<IHH", number, (3 if guid == APPOINTMENT else 4) << 1, index)
        for index, (guid, number) in enumerate(NAMES)
    ),
}


class EightBit(bytes):
    """A string in the item's code page."""


@dataclass
class Item:
    properties: dict
    recipients: list = field(default_factory=list)
    attachments: list = field(default_factory=list)


def minutes(*date):
    return int((datetime(*date, tzinfo=UTC) - datetime(1601, 1, 1, tzinfo=UTC)).total_seconds()) // 60


def typed(value):
    if isinstance(value, int):
        return 0x03, struct.pack("<I", value)
    if isinstance(value, datetime):
        return 0x40, struct.pack("<Q", (int(value.timestamp()) + minutes(1970, 1, 1) * 60) * 10**7)
    if isinstance(value, str):
        return 0x1F, value.encode("utf-16-le")
    return 0x1E if isinstance(value, EightBit) else 0x102, value


def msg(item):
    names = {f"__substg1.0_{number:04X}0102": content for number, content in NAME_MAP.items()}
    return compound_file(storage(item, 32) | {"__nameid_version1.0": names})


def storage(item, header):
    entries, table = {}, bytes(header)
    for number, value in item.properties.items():
        if isinstance(value, Item):
            entries[f"__substg1.0_{number:04X}000D"] = storage(value, 24)
            continue
        kind, content = typed(value)
        if kind not in (0x03, 0x40):
            entries[f"__substg1.0_{number:04X}{kind:04X}"], content = content, struct.pack("<I", len(content))
        table += struct.pack("<HHI8s", kind, number, 6, content)
    for prefix, rows in (("recip", item.recipients), ("attach", item.attachments)):
        entries |= {f"__{prefix}_version1.0_#{index:08X}": storage(Item(row), 8) for index, row in enumerate(rows)}
    return entries | {"__properties_version1.0": table}


def compound_file(tree):
    """Storages are dicts. Every stream must be under 4096 bytes, and so lies in the mini stream."""
    last, none = 0xFFFFFFFE, 0xFFFFFFFF
    mini, mini_chain, sectors, chain, entries = bytearray(), [], bytearray(), [], []

    def put(content, store, links, size):
        first, number = len(links), -(-len(content) // size)
        store += content.ljust(number * size, b"\0")
        links += [*range(first + 1, first + number), last][:number]
        return first if number else last

    def add(name, content):
        entries.append(entry := {"name": name, "right": none, "child": none, "start": 0, "size": 0, "kind": 1})
        index = len(entries) - 1
        if isinstance(content, dict):
            for inner in sorted(content, key=lambda each: (len(each), each.upper()), reverse=True):
                child = add(inner, content[inner])
                entries[child]["right"], entry["child"] = entry["child"], child
        else:
            assert len(content) < 4096
            entry.update(kind=2, start=put(content, mini, mini_chain, 64), size=len(content))
        return index

    def table(links):
        return struct.pack(f"<{len(links)}I", *links) + b"\xff" * (-4 * len(links) % 512)

    add("Root Entry", tree)
    entries[0].update(kind=5, start=put(bytes(mini), sectors, chain, 512), size=len(mini))
    mini_start = put(table(mini_chain), sectors, chain, 512)
    listing = b"".join(
        struct.pack("<64sHBB", each["name"].encode("utf-16-le"), 2 * len(each["name"]) + 2, each["kind"], 1)
        + struct.pack("<III36xIQ", none, each["right"], each["child"], each["start"], each["size"])
        for each in entries
    )
    listing_start = put(listing, sectors, chain, 512)
    assert len(chain) < 128
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H10x", 0x3E, 3, 0xFFFE, 9, 6)
    header += struct.pack(
        "<9I", 1, listing_start, 0, 4096, mini_start, len(table(mini_chain)) // 512, last, 0, len(chain)
    )
    return header.ljust(512, b"\xff") + sectors + table([*chain, 0xFFFFFFFD])


def pst(folders, sent=None):
    """`folders` holds lists of items by name, and `sent` names the one that the store marks as its sent folder."""
    file, ids = PstBlocks(), count(0x400)
    store = {0x3001: "Personal Folders"}
    file.node(0x61, 0, file.properties(NAME_MAP))
    file.folder(0x122, 0x122, "", [], [next(ids) << 5 | 2 for _ in folders])
    for index, (name, items) in enumerate(folders.items()):
        folder, messages = (0x400 + index) << 5 | 2, [next(ids) << 5 | 4 for _ in items]
        file.folder(folder, 0x122, name, messages, [])
        for message, item in zip(messages, items, strict=True):
            file.message(message, folder, item)
        if name == sent:
            store[0x35E4] = bytes(20) + struct.pack("<I", folder)
    file.node(0x21, 0, file.properties(store))
    return file.finish()


class PstBlocks:
    """A 64-bit file with no encryption. Each item's properties must fit one block."""

    def __init__(self):
        self.content, self.blocks, self.nodes, self.ids = bytearray(0x4800), [], [], count(4, 4)

    def block(self, data, internal=False):
        block, at = next(self.ids) | internal << 1, len(self.content)
        self.content += data + bytes(-(len(data) + 16) % 64) + struct.pack("<HHIQ", len(data), 0, crc(data), block)
        self.blocks.append(struct.pack("<QQHH4x", block, at, len(data), 2))
        return block

    def node(self, node, parent, data, subnodes=0):
        self.nodes.append(struct.pack("<QQQI4x", node, data, subnodes, parent))

    def heap(self, kind, pieces):
        """The piece at index i has the id (i + 1) << 5."""
        ends = [12]
        for piece in pieces:
            ends.append(ends[-1] + len(piece))
        data = b"".join(pieces) + bytes(ends[-1] % 2)
        page_map = struct.pack(f"<HH{len(ends)}H", len(pieces), 0, *ends)
        return self.block(struct.pack("<HBBI4x", 12 + len(data), 0xEC, kind, 0x20) + data + page_map)

    def properties(self, values):
        pieces, records = [struct.pack("<4BI", 0xB5, 2, 6, 0, 0x40), b""], b""
        for number, value in sorted(values.items()):
            records += struct.pack("<HH", number, typed(value)[0]) + cell(value, pieces)
        pieces[1] = records
        return self.heap(0xBC, pieces)

    def table(self, rows):
        """By row id. Every row has the same columns."""
        rows = [{0x67F2: row_id, **row} for row_id, row in rows.items()]
        columns = list((rows[0] if rows else {0x67F2: 0}).items())
        index = b"".join(struct.pack("<II", row[0x67F2], place) for place, row in enumerate(rows))
        pieces = [b"", struct.pack("<4BI", 0xB5, 4, 4, 0, 0x60 if rows else 0), index, b""]
        present, width = b"\xff" * -(-len(columns) // 8), 4 * len(columns)
        matrix = b"".join(b"".join(cell(value, pieces) for value in row.values()) + present for row in rows)
        sizes = (width, width, width, width + len(present))
        pieces[0] = struct.pack("<BB4HIII", 0x7C, len(columns), *sizes, 0x40, 0x80 if rows else 0, 0) + b"".join(
            struct.pack("<HHHBB", typed(value)[0], number, 4 * place, 4, place)
            for place, (number, value) in enumerate(columns)
        )
        pieces[3] = matrix
        return self.heap(0x7C, pieces)

    def folder(self, node, parent, name, messages, folders):
        self.node(node, parent, self.properties({0x3001: name, 0x3602: len(messages)}))
        for kind, rows in ((0x0D, folders), (0x0E, messages), (0x0F, [])):
            self.node(node & ~0x1F | kind, 0, self.table({row: {} for row in rows}))

    def message(self, node, parent, item):
        files = {(0x400 + index) << 5 | 5: each for index, each in enumerate(item.attachments)}
        inner = {number: self.properties(each) for number, each in files.items()}
        inner[0x671] = self.table({number: {} for number in files})
        inner[0x692] = self.table(dict(enumerate(item.recipients)))
        listing = b"".join(struct.pack("<QQ8x", *each) for each in sorted(inner.items()))
        subnodes = self.block(struct.pack("<BBH4x", 2, 0, len(inner)) + listing, internal=True)
        self.node(node, parent, self.properties(item.properties), subnodes)

    def tree(self, kind, entries, level=0):
        self.content += bytes(-len(self.content) % 512)
        entries, size, pages = sorted(entries, key=lambda each: each[7::-1]), len(entries[0]), []
        for start in range(0, len(entries), 488 // size):
            some, page = entries[start : start + 488 // size], next(self.ids)
            data = struct.pack("<488s4B4x", b"".join(some), len(some), 488 // size, size, level)
            pages.append(some[0][:8] + struct.pack("<QQ", page, len(self.content)))
            self.content += data + struct.pack("<BBHIQ", kind, kind, 0, crc(data), page)
        return pages[0][8:] if len(pages) == 1 else self.tree(kind, pages, level + 1)

    def finish(self):
        roots = self.tree(0x81, self.nodes) + self.tree(0x80, self.blocks)
        header = bytearray(564)
        struct.pack_into("<4s4x2sHHBB", header, 0, b"!BDN", b"SM", 23, 19, 1, 1)
        struct.pack_into("<QQ16x32sB", header, 184, len(self.content), 0x4400, roots, 2)
        header[512] = 0x80
        struct.pack_into("<I", header, 4, crc(header[8:479]))
        struct.pack_into("<I", header, 524, crc(header[8:524]))
        return bytes(header + self.content[564:])


def cell(value, pieces):
    """A number stands in its cell. Anything else is put on the heap."""
    kind, content = typed(value)
    if kind == 0x03:
        return content
    if content:
        pieces.append(content)
    return struct.pack("<I", len(pieces) << 5 if content else 0)


def crc(data):
    return zlib.crc32(data, 0xFFFFFFFF) ^ 0xFFFFFFFF
