"""Removing words that a judge copied from an erased message into the titles, topics and quotes of nearby ones.

The erased text is gone by now, so whatever no surviving message supports is removed.
"""

from steward.evidence import messages
from steward.evidence.message import StoredMessage
from steward.ledger import erasure
from steward.memory import claim_store
from steward.memory.claim_text import names
from steward.store.home import Home
from steward_protocol.language.words import CONTRACTION_ENDS, STOP_WORDS, folded, folded_words, shortened
from steward_protocol.quotes import holds_quote

_NEIGHBOURS = 12
_UNTITLED = "Its title came from a message that was erased"


def remove_unsupported(home: Home, erased: list[int]) -> None:
    done: set[int] = set()
    for gone in erased:
        with home.transaction():
            near = _near(home, gone)
            surviving = [folded(f"{each.subject} {each.text}") for each in near]
            for message in near:
                if message.id not in done:
                    _mend_items(home, message, surviving)
                    _mend_claims(home, message, surviving)
                    done.add(message.id)


def _near(home: Home, gone: int) -> list[StoredMessage]:
    """What a judge may have read beside it: its thread, and in Slack the messages on either side."""
    side = (
        "SELECT * FROM (SELECT id FROM messages WHERE conversation = (SELECT conversation FROM gone) "
        f"AND at {{}} (SELECT at FROM gone) ORDER BY at {{}} LIMIT {_NEIGHBOURS})"
    )
    rows = home.db.execute(
        "WITH gone AS (SELECT * FROM messages WHERE id = ?) "
        "SELECT other.id FROM messages AS other JOIN gone USING (conversation) "
        "WHERE gone.venue = 'mail' OR other.parent IN (gone.ref, gone.parent) OR other.ref = gone.parent "
        f"UNION {side.format('>=', 'ASC')} UNION {side.format('<', 'DESC')}",
        (gone,),
    )
    return [each for each in messages.by_id(home, [row[0] for row in rows]) if each.state in ("present", "cleared")]


def _mend_items(home: Home, message: StoredMessage, surviving: list[str]) -> None:
    items = home.db.execute(
        "SELECT obligations.id, title, quote, coalesce(name, '') FROM obligations "
        "LEFT JOIN parties ON parties.id = counterparty WHERE message = ?",
        (message.id,),
    ).fetchall()
    for item, title, quote, counterparty in items:
        quote = quote if _still_says(message, quote) else ""
        own = set(folded_words(f"{message.subject} {message.text} {quote} {counterparty}"))
        # A title opens with a verb of the judge's choosing.
        borrowed = set(folded_words(title)[1:]) - own - STOP_WORDS - CONTRACTION_ENDS
        if not any(all(names(text, word) for word in borrowed) for text in surviving):
            title = shortened(quote, 120) or _UNTITLED
        erasure.replace_text(home, item, title, quote)


def _mend_claims(home: Home, message: StoredMessage, surviving: list[str]) -> None:
    rows = home.db.execute(
        "SELECT id, topic, text, quote FROM claims WHERE message = ?1 OR anchor = ?1", (message.id,)
    ).fetchall()
    for claim, topic, shown, quote in rows:
        own = set(folded_words(f"{message.subject} {message.text} {shown} {quote}"))
        says = _still_says(message, quote)
        if says and (own.issuperset(folded_words(topic)) or any(names(text, folded(topic)) for text in surviving)):
            continue
        kept = " ".join(word for word in topic.split() if own.issuperset(folded_words(word)))
        claim_store.change_topic(home, claim, kept)
        if not says:
            claim_store.remove(home, claim)


def _still_says(message: StoredMessage, quote: str) -> bool:
    """A quote may be from a subject. One from a cleared message can no longer be checked, and is kept."""
    return not quote or message.state == "cleared" or holds_quote(f"{message.subject}\n{message.text}", quote)
