"""Reading the owner's edits to a page back into the rows."""

from steward.base.errors import BadInput, NotFound, Refused
from steward.evidence import messages
from steward.evidence.owner import priorities
from steward.ledger import linking
from steward.memory import catalogue, claim_store, claims, corrections
from steward.memory.catalogue import Entry
from steward.memory.claim_text import names, topic_of
from steward.memory.pages import revisions
from steward.memory.pages.composing import compose
from steward.memory.pages.edits import NOTES, Edits, closest, find_edits
from steward.memory.pages.lines import claim_line
from steward.memory.pages.markdown import inert, page_text
from steward.memory.pages.material import Material
from steward.memory.pages.page import CLAIM_SECTIONS
from steward.memory.pages.parsing import Parsed, fingerprint, parse, plain
from steward.memory.pages.revisions import Revision
from steward.store.home import Home
from steward_protocol.language.words import folded


def read_back(home: Home, page: Entry, text: str) -> int:
    """Apply the edits in a page's text, in the caller's transaction. Returns how many changed anything."""
    parsed = parse(text)
    if parsed.notes is None and page_text(next(compose(Material(home), [page]))).startswith(text):
        return 0  # The file was only cut short.
    known = revisions.of_page(home, page.id)
    named = [revision for revision in known if revision.name == parsed.revision]
    edits = find_edits(parsed, [revision.lines for revision in named or known], exact=bool(named))
    _pair_rewordings(home, edits)
    cited = {marker: message for revision in named or known for marker, message in revision.cited.items()}
    loose = ["\n".join(block.typed) for block in edits.loose]
    applied = 0
    # Claims in a history come after the line above them, and are dealt with first, so that its correction stands.
    for marker, wording in reversed([*edits.reworded.items(), *((marker, "") for marker in edits.deleted)]):
        try:
            applied += _correct(home, page, marker, wording, cited.get(marker))
        except NotFound:
            # The claim went after the page was written. If its message was erased, the line may hold its words.
            source = messages.by_id(home, [cited[marker]] if marker in cited else [])
            if wording and source and source[0].state in ("present", "cleared"):
                applied += corrections.add_claim(home, page, wording)
        except BadInput:
            loose.append(inert(wording))
    for block in edits.added:
        try:
            applied += _add(home, page, block.heading or "", block.wording)
        except BadInput:
            loose.append("\n".join(block.typed))
    if edits.title:
        try:
            applied += corrections.rename(home, page, edits.title)
        except (BadInput, Refused):
            loose.append(inert(edits.title))
    applied += corrections.set_notes(home, page, corrections.with_paragraphs(_notes(page, parsed, named), loose))
    if parsed.front_matter is not None and (named or parsed.properties):
        home.db.execute("UPDATE pages SET properties = ? WHERE id = ?", (parsed.properties, page.id))
    claim_store.settle(home)
    return applied


def _notes(page: Entry, parsed: Parsed, named: list[Revision]) -> str:
    """The file's notes, unless it is an old copy: then whatever was noted since is kept too."""
    written = named[0].lines[NOTES] if named else None
    if parsed.notes is None:
        return page.notes
    if written == fingerprint(page.notes):
        return parsed.notes
    if written == fingerprint(parsed.notes):
        return page.notes
    return corrections.with_paragraphs(
        parsed.notes, [each for each in page.notes.split("\n\n") if each not in parsed.notes]
    )


def _pair_rewordings(home: Home, edits: Edits) -> None:
    """A line that lost its marker while being edited is an edit, not a deletion and an addition."""
    gone = {
        f"c{claim.id}": f"{(line := claim_line(claim)).label} {line.quote} {line.text}"
        for marker in (edits.deleted if edits.added else ())
        if marker.startswith("c")
        for claim in claims.select(home, "claims.id = ?", (marker[1:],))
    }
    for block in list(edits.added):
        if marker := closest(block.statement, gone):
            del gone[marker]
            edits.deleted.remove(marker)
            edits.added.remove(block)
            edits.reworded[marker] = block.wording


def _correct(home: Home, page: Entry, marker: str, wording: str, message: int | None) -> bool:
    if marker.startswith("c"):
        claim = claims.get(home, int(marker[1:]))
        if not wording:
            return corrections.retract(home, claim.id)
        return corrections.correct(home, claim.id, _own_words(home, page, claim, wording))
    if marker.startswith("g"):
        stated = next((each for each in priorities.active(home) if f"g{each.id}" == marker), None)
        if stated is None:
            return bool(wording) and _add(home, page, "Priorities", wording)
        if not wording or linking.add_priority(home, wording, stated.people).id != stated.id:
            linking.drop_priority(home, str(stated.id))
        return True
    return corrections.correct_line(home, page, marker, wording, message)


def _own_words(home: Home, page: Entry, claim: claims.Claim, wording: str) -> str:
    """An edited line without the parts that the owner left alone and would not claim: its page and its quote."""
    if claim.page != page.name:
        wording = wording.removeprefix(f"{plain(inert(catalogue.find(home, claim.page).title))}: ") or wording
    if claim.message:
        quote = plain(inert(claim.text))
        for quoted in (f"“{quote}”", f'"{quote}"'):
            if wording.endswith(f" {quoted}") and fingerprint(wording.removesuffix(quoted)) != fingerprint(
                f"{plain(inert(claim_line(claim).label))}."
            ):
                return wording.removesuffix(quoted).strip()
        # A value that was changed only in the quote would otherwise stand beside the old one in the label.
        label = f"{plain(inert(claim_line(claim).label))}. "
        if wording.startswith(label) and not names(folded(wording), folded(claim.text)):
            return f"{topic_of(claim)}: {wording.removeprefix(label)}"
    elif label := claim_line(claim).label:
        return wording.removeprefix(f"{plain(inert(label))}: ") or wording
    return wording


def _add(home: Home, page: Entry, heading: str, text: str) -> bool:
    if page.kind == "goals" and heading == "Priorities":
        before = priorities.active(home)
        return linking.add_priority(home, text) not in before
    return corrections.add_claim(home, page, text, CLAIM_SECTIONS.get(heading, "fact"))
