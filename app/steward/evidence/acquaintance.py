"""How well the owner knew someone when a message was written."""

from collections.abc import Collection
from typing import NamedTuple

from steward.evidence.message import Message
from steward.store.home import Home

MOST_COUNTED = 500

# Anyone can have an address here. The first group has a domain in many countries.
_PROVIDER_NAMES = ("yahoo", "hotmail", "outlook", "live", "gmx", "yandex", "aol")
_OTHER_PROVIDERS = """
    gmail.com googlemail.com msn.com ymail.com rocketmail.com icloud.com me.com mac.com proton.me protonmail.com
    protonmail.ch pm.me tuta.com tuta.io tutanota.com fastmail.com fastmail.fm hey.com zoho.com zohomail.com
    mail.com email.com duck.com mailbox.org posteo.de web.de t-online.de freenet.de orange.fr wanadoo.fr free.fr
    sfr.fr laposte.net libero.it virgilio.it bluewin.ch ziggo.nl telenet.be seznam.cz wp.pl o2.pl onet.pl mail.ru
    bk.ru ya.ru rambler.ru ukr.net qq.com foxmail.com 163.com 126.com sina.com naver.com daum.net hanmail.net
    rediffmail.com uol.com.br bol.com.br comcast.net verizon.net att.net sbcglobal.net bellsouth.net cox.net
    charter.net earthlink.net btinternet.com sky.com virginmedia.com rogers.com shaw.ca bigpond.com"""
_PROVIDER_DOMAINS = frozenset(_OTHER_PROVIDERS.split())
_HISTORY = f"""
    SELECT (SELECT count(*) FROM (SELECT 1 FROM sent_to WHERE party = ?1 AND at < ?2 LIMIT {MOST_COUNTED})),
        (SELECT count(*) FROM (SELECT 1 FROM messages WHERE sender = ?1 AND at < ?2 LIMIT {MOST_COUNTED})),
        EXISTS (SELECT 1 FROM parties WHERE id = ?1 AND full_member)"""


class History(NamedTuple):
    written_to: int = 0
    heard_from: int = 0
    colleague: bool = False


def is_colleague(party: str, identities: Collection[str], *, dmarc_failed: bool = False) -> bool:
    """Whether an address is in one of the owner's mail domains, or under one. A public provider's does not count."""
    if dmarc_failed or "@" not in party:
        return False
    domain = "." + party.rpartition("@")[2]
    own_domains = (each.rpartition("@")[2] for each in identities if "@" in each)
    return any(domain.endswith(f".{own}") and not is_public_provider(own) for own in own_domains)


def is_public_provider(domain: str) -> bool:
    name, _, ending = domain.partition(".")
    return domain in _PROVIDER_DOMAINS or (name in _PROVIDER_NAMES and all(len(x) <= 3 for x in ending.split(".")))


def history_before(home: Home, message: Message, identities: Collection[str]) -> History:
    """With its sender, or the first whom the owner addressed. Each count stops at `MOST_COUNTED`."""
    others = [each.id for each in message.addressees if each.id not in identities] if message.own else [message.sender]
    if not others or not others[0] or message.dmarc_failed:
        return History()
    written_to, heard_from, member = home.db.execute(_HISTORY, (others[0], message.at.timestamp())).fetchone()
    return History(written_to, heard_from, bool(member) or is_colleague(others[0], identities))
