"""What the owner changed: the difference between a page as it was written and as it is now."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from steward.memory.pages.page import PLACEHOLDER
from steward.memory.pages.parsing import MAX_LINE, Block, Parsed, fingerprint, markers_in

TITLE, NOTES = "title", "notes"

Written = Mapping[str, str]
"""The fingerprint of each line by its marker, in the page's order, and those of its title and notes."""


@dataclass
class Edits:
    reworded: dict[str, str] = field(default_factory=dict)
    deleted: list[str] = field(default_factory=list)
    added: list[Block] = field(default_factory=list)
    """List items in one of the page's own sections."""
    loose: list[Block] = field(default_factory=list)
    """Any other text, which belongs under Notes."""
    title: str | None = None


def as_written(parsed: Parsed, known: Written | None = None) -> dict[str, str]:
    """`known` holds fingerprints that need not be worked out again."""
    known = known or {}
    lines = {
        block.marker: known.get(block.marker) or fingerprint(block.statement) for block in parsed.blocks if block.marker
    }
    return {**lines, TITLE: fingerprint(parsed.title or ""), NOTES: fingerprint(parsed.notes or "")}


def find_edits(parsed: Parsed, written: Sequence[Written], *, exact: bool) -> Edits:
    """Compare with the revision that the file names or, when that is not `exact`, with all that it could be.

    A line counts as deleted only when it is certain that the file once had it.
    """
    ever = {pair for revision in written for pair in revision.items()}
    markers = {marker for marker, _ in ever}
    by_fingerprint = {line: marker for marker, line in ever if marker not in (TITLE, NOTES)}
    edits = Edits()
    read = [(block, block.statement) for block in parsed.blocks]
    # A file with no Notes heading may have been cut short, so its last line is never taken for a correction.
    cut = parsed.blocks[-1] if parsed.blocks and parsed.notes is None else None
    seen = {block.marker for block, text in read if (block.marker, fingerprint(text)) in ever}
    for block, text in read:
        if fingerprint(text) in by_fingerprint and (block.marker is None or (block.marker, fingerprint(text)) in ever):
            seen.add(block.marker or by_fingerprint[fingerprint(text)])
        elif block.marker and block.marker not in markers and not exact:
            continue
        elif block.marker == PLACEHOLDER and block is not cut and len(text) <= MAX_LINE:
            edits.added += [block] if text else []
        elif len(text) > MAX_LINE or (block.marker or "").startswith("x") or block is cut:
            seen.add(block.marker)
            edits.loose.append(block)
        elif block.marker and block.marker in markers and block.marker not in seen:
            seen.add(block.marker)
            if text:
                edits.reworded[block.marker] = block.wording
            else:
                edits.deleted.append(block.marker)
        elif block.is_item and block.heading:
            edits.added += [block] if text else []
        else:
            edits.loose.append(block)
    if sources := written[:1] if exact else _possible_sources(parsed, written, seen):
        # Two lines that an editor ran together, or one moved under Notes, were not deleted.
        present = seen | markers_in("\n".join([parsed.notes or "", *("\n".join(each.typed) for each in parsed.blocks)]))
        order = [
            marker for marker in sources[0] if marker not in (TITLE, NOTES) and all(marker in each for each in sources)
        ]
        while parsed.notes is None and order and order[-1] not in present:
            order.pop()
        edits.deleted += [marker for marker in order if marker not in present and not marker.startswith("x")]
    if parsed.title and parsed.blocks and written and (TITLE, fingerprint(parsed.title)) not in ever:
        edits.title = parsed.title
    return edits


def _possible_sources(parsed: Parsed, written: Sequence[Written], seen: set[str | None]) -> list[Written]:
    """For a file that lost its front matter but kept most of its lines, the revisions that have all of those."""
    kept = {marker for marker in seen if marker}
    holding = [revision for revision in written if kept <= revision.keys()]
    whole = all(len(kept) * 2 > len(revision.keys() - {TITLE, NOTES}) for revision in holding)
    return holding if parsed.revision is None and whole else []


def closest(text: str, originals: Mapping[str, str]) -> str | None:
    """The marker of the deleted line that an added one is a rewording of, if there is one."""
    ratios = {
        marker: difflib.SequenceMatcher(None, text.split(), original.split()).ratio()
        for marker, original in originals.items()
    }
    return max(ratios, key=ratios.__getitem__) if ratios and max(ratios.values()) > 0.5 else None
