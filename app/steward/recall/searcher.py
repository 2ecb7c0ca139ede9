"""Search: one ranking over messages and claims."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime

import numpy as np

from steward.base.errors import BadInput
from steward.evidence import messages
from steward.memory import claims
from steward.memory.notes.note import Question, Standing
from steward.recall import embedder, files, index, model, people, ranking, records, spelling, vectors
from steward.recall.catalogue import Catalogue, Layout, Mask, Positions, Scores
from steward.recall.downloads import NoModel
from steward.recall.filters import Filters, known_projects, visible, wanted
from steward.recall.hops import hop
from steward.recall.matching import Match, match_meaning, match_term, sent_in
from steward.recall.query import MAX_QUERY_CHARACTERS, Query, Term, parse
from steward.recall.snippets import snippet
from steward.store.caller import Caller
from steward.store.home import Home

MAX_LIMIT = 1000
_NOTES_EMBEDDED_ON_THE_WAY = 16


@dataclass(frozen=True, kw_only=True)
class Hit:
    ref: str
    at: datetime
    from_: str
    subject: str
    snippet: str
    score: float
    """Comparable within one search only."""
    message: int | None
    """The message's row id. None for a claim that cites no message."""
    claim: int | None
    """The claim's row id, when a claim is what matched best."""
    file: str = ""
    """The attachment and page that the snippet is from, if it is from one."""
    standing: Standing | None = None
    """Of a note: whether the owner stands behind it."""
    questions: tuple[Question, ...] = ()
    """Of a note: its open questions."""
    corrected: dict[str, str] = field(default_factory=dict)
    """Each word of the query that was taken for a misspelling, and the word that was looked for instead."""
    more: bool = False
    """On the last hit: the search stopped at its limit, and there are more."""


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    query: str
    """As it was searched for, with misspellings corrected."""
    corrected: dict[str, str]
    rarity: dict[str, float]
    """The inverse document frequency of each word and name of the query."""


class Searcher:
    """Keep one for as long as the home is open. It is safe between threads, and follows every change to the store."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._lock = threading.Lock()
        self._catalogue = Catalogue()
        self._encoder: embedder.Embedder | None = None

    def search(self, text: str, filters: Filters | None = None, *, limit: int = 10) -> list[Hit]:
        """The best first, each ref once. With no text, the newest that pass the filters."""
        return self.find(text, filters, limit=limit).hits

    def find(self, text: str, filters: Filters | None = None, *, limit: int = 10) -> Results:
        """The hits of `search`, with what was learned about the query on the way."""
        if not 1 <= limit <= MAX_LIMIT:
            raise BadInput(f"The limit must be from 1 to {MAX_LIMIT:,}, not {limit}.")
        home, filters = self._home, filters or Filters()
        catalogue = self._refresh()
        layout = catalogue.layout
        today = (filters.as_of or home.now()).astimezone().date()
        names = layout.names if filters.caller.may("mail") else people.Names(())
        projects = known_projects(home, filters)
        query = parse(text, names, projects, today)
        seen, asked_for = visible(home, layout, filters), wanted(home, layout, filters)

        terms = [match_term(home, layout, term) for term in query.terms]
        if corrections := self._corrections(layout, query, terms, seen):
            text = spelling.corrected(text, corrections)[:MAX_QUERY_CHARACTERS]
            query = parse(text, names, projects, today)
            terms = [match_term(home, layout, term) for term in query.terms]
        meaning = self._meaning(catalogue, query) if query.gist else None
        scores = ranking.score(self._signals(layout, query, terms, meaning, seen))
        if query.gist:
            scores = hop(home, layout, scores, seen)
        elif filters.narrows and not text.strip():
            scores = seen.astype(np.float32)
        scores = scores * asked_for
        top = ranking.best(scores, layout.at, limit)

        passages = _best_passages(layout, top, terms, meaning, seen)
        found = (self._hit(layout, passages[record], scores[record], query, filters.caller) for record in top)
        hits = [replace(hit, corrected=corrections) for hit in found if hit]
        if hits and np.count_nonzero(scores > 0) > limit:
            hits[-1] = replace(hits[-1], more=True)
        rarity = {
            phrase: ranking.rarity(match.records, seen)
            for term, match in zip(query.terms, terms, strict=True)
            for phrase in term.phrases
        }
        return Results(hits, text, corrections, rarity)

    def _corrections(self, layout: Layout, query: Query, terms: list[Match], seen: Mask) -> dict[str, str]:
        """For words that nothing visible holds. A query that must match exactly has no gist, and gets none."""
        unknown = [
            term.phrases[0]
            for term, match in zip(query.terms, terms, strict=True)
            if query.gist and spelling.may_be_misspelt(term.phrases[0], self._encoder) and not match.records[seen].any()
        ]
        found = {
            word: spelling.correction(self._home, layout, seen, word) for word in unknown[: spelling.MOST_CORRECTIONS]
        }
        return {word: meant for word, meant in found.items() if meant}

    def _refresh(self) -> Catalogue:
        index.catch_up_before_searching(self._home)
        with self._lock:
            with suppress(NoModel):
                self._encoder = self._encoder or embedder.load(model.locate(self._home.settings))
            fingerprint = self._encoder.fingerprint if self._encoder else None
            before, self._catalogue = self._catalogue, self._catalogue.refreshed(self._home, fingerprint)
            if self._encoder and self._catalogue is not before and self._embed_new_notes(self._encoder):
                self._catalogue = self._catalogue.refreshed(self._home, fingerprint)
            return self._catalogue

    def _embed_new_notes(self, encoder: embedder.Embedder) -> bool:
        """An agent expects to recall what it has just saved, and cannot wait for the index job."""
        waiting = vectors.lacking_notes(self._home, _NOTES_EMBEDDED_ON_THE_WAY)
        if not waiting or vectors.made_by(self._home) not in ("", encoder.fingerprint):
            return False
        vectors.adopt_model(self._home, encoder.fingerprint)
        vectors.embed(self._home, encoder, waiting)
        return True

    def _meaning(self, catalogue: Catalogue, query: Query) -> Match | None:
        if self._encoder and catalogue.matrix.blocks and self._encoder.understands(query.gist):
            return match_meaning(catalogue, self._encoder.embed(query.gist))
        return None

    def _signals(
        self, layout: Layout, query: Query, terms: list[Match], meaning: Match | None, seen: Mask
    ) -> ranking.Signals:
        found = [match.records for match in terms]
        in_period = np.zeros(layout.size, np.bool_)
        if query.period:
            naming_it = match_term(self._home, layout, Term(query.period.spellings)).records
            in_period = sent_in(layout, query.period) | (naming_it > 0)
            found.append(naming_it if found else np.maximum(naming_it, in_period / np.float32(2)))
        named = frozenset().union(*(term.parties for term in query.terms))
        return ranking.Signals(
            terms=found,
            cosines=meaning.records if meaning else None,
            brevity=layout.brevity(seen),
            follows=layout.follows & bool(query.gist),
            asks=layout.asks,
            visible=seen,
            by_named_sender=layout.sent_by(people.with_links(self._home, named)),
            in_named_period=in_period,
        )

    def _hit(self, layout: Layout, passage: int, score: float, query: Query, caller: Caller) -> Hit | None:
        """None if it was erased a moment ago."""
        row = layout.rows[passage]
        key, claim = int(row["record"]), int(row["claim"]) or None
        if key > 0:
            found = [records.of_message(each) for each in messages.by_id(self._home, [key])]
        else:
            said = claims.select(self._home, "claims.id = ?", [claim], wall=caller.wall)
            found = [records.of_claim(self._home, caller, each) for each in said]
        written = index.passage_text(self._home, int(row["id"]))
        if not found or not written:
            return None
        return Hit(
            ref=found[0].ref,
            at=found[0].at,
            from_=found[0].from_,
            subject=found[0].subject,
            snippet=snippet(written[1].strip() or written[0], query.terms),
            score=round(float(score), 4),
            message=key if key > 0 else None,
            claim=claim,
            file=files.place_of(self._home, int(row["id"])),
            standing=found[0].standing,
            questions=found[0].questions,
        )


def _best_passages(
    layout: Layout, top: Positions, terms: list[Match], meaning: Match | None, seen: Mask
) -> dict[int, int]:
    """For each of the top records, the passage to show: by its words, then by its meaning, then the first."""
    merit: Scores = np.zeros(len(layout.rows), np.float32)
    for match in terms:
        merit[match.passages] += match.strengths * ranking.rarity(match.records, seen)
    if meaning:
        merit[meaning.passages] += meaning.strengths
    is_top = np.zeros(layout.size, np.bool_)
    is_top[top] = True
    candidates = np.flatnonzero(is_top[layout.record_of])
    worst_first = candidates[np.lexsort((-candidates, merit[candidates]))]
    return dict(zip(layout.record_of[worst_first].tolist(), worst_first.tolist(), strict=True))
