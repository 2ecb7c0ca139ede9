"""Two months of messages at an invented book publisher. Ada Byrne is the owner."""
# ruff: noqa: E501

from datetime import UTC, datetime, timedelta

from tests.world import ME, MY_NAME, store

# Day | writer | a mail's subject, or #channel | text
_LOG = """
01-08 | Ines Duval | Salt Road print run | Hi Ada, we settled on a first printing of 4,000 copies for Salt Road. Unit cost comes out at £2.10.
01-11 | Ada Byrne | Salt Road launch | The launch party for Salt Road is on 18 March at the Corn Exchange. Tom is handling the guest list.
01-12 | Tom Reilly | #winter-garden | winter garden first printing is 1,500 copies
01-14 | Omar Haddad | Warehouse fees | Storage with Pallister costs £640 per month. The contract runs until 30 June.
01-15 | Ada Byrne | #general | who has the key to the archive room?
01-15 | Mei Tanaka | #general | it's in my top drawer
01-18 | Mei Tanaka | Publicity for Salt Road | Just so everyone knows, Mei is in charge of Salt Road publicity from here on.
01-20 | Gus Lindqvist | Invoice INV-2041 | Please find invoice INV-2041 for the Salt Road cover artwork, £1,850, payable by 19 February.
01-21 | Gus Lindqvist | Invoice INV-2014 | Invoice INV-2014 covers the Winter Garden maps and comes to £420.
01-25 | Tom Reilly | #winter-garden | we could do a signed edition of winter garden for the indie shops
01-25 | Ada Byrne | #winter-garden | let me think about it
01-27 | Ines Duval | #salt-road | proofs arrived from the printer this morning
02-01 | Omar Haddad | #general | INV-2041 was paid today
02-02 | Ines Duval | #salt-road | preorders are strong so the printing goes up to 5,500 copies
02-03 | Ada Byrne | Cover | Ines, I approved the Salt Road cover this afternoon. The foil looks great.
02-04 | Omar Haddad | #general | INV-2014 hasn't been paid, it's missing a PO number
02-08 | Ada Byrne | #salt-road | launch party moves to 25 March because the venue double-booked us
02-09 | Ines Duval | Winter Garden index | The author rejected the Winter Garden index. She thinks it is too thin on plant names.
02-10 | Tom Reilly | Book fair stand | Our stand at the spring fair is 12 square metres according to the floor plan.
02-11 | Mei Tanaka | Book fair stand | The organiser's contract has the spring fair stand at 9 square metres.
02-12 | Omar Haddad | Stocktake | The annual stocktake is scheduled for 26 February.
02-15 | Ines Duval | #salt-road | make that 6,000 copies for the printing, the book club came in
02-16 | Omar Haddad | Pallister | Bad news: Pallister storage is now £710 per month.
02-18 | Mei Tanaka | Radio interview | The radio interview with Noor Aziz went really well yesterday. They ran ten minutes over.
02-22 | Ada Byrne | #salt-road | tom takes over salt road publicity while mei is on leave
02-23 | Tom Reilly | Sales conference | The sales conference is booked for 14 April in Leeds. Doors open at 9:30.
02-24 | Ines Duval | Audio rights | Larkspur offered £3,000 for the Winter Garden audio rights. I have not replied yet.
03-01 | Ada Byrne | #general | what's the courier's number again?
03-01 | Omar Haddad | #general | 020 7946 0123
03-02 | Ines Duval | #winter-garden | revised index came back and the author approved it
03-04 | Tom Reilly | Autumn fair | The deadline to register for the autumn fair is 5 May.
03-05 | Ada Byrne | #salt-road | party is the 1st of April now, Noor can't travel before then
03-08 | Tom Reilly | #general | printer on the second floor is jammed again
"""


def fill(home):
    for number, line in enumerate(_LOG.strip().splitlines()):
        day, name, where, text = line.split(" | ")
        at = datetime.fromisoformat(f"2027-{day}T09:00").replace(tzinfo=UTC) + timedelta(minutes=number)
        sender = ME if name == MY_NAME else f"{name.lower().replace(' ', '.')}@firm.example"
        channel = {"venue": "channel", "conversation": f"slack:{where}"} if where.startswith("#") else {}
        store(home, text, sender=sender, at=at, subject=where.lstrip("#"), **channel)
