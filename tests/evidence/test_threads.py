from datetime import timedelta

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from steward.evidence import intake
from steward.evidence.message import Message
from steward.evidence.threads import thread_key
from tests.evidence.files import bring, mail, mbox, stored
from tests.world import ME, NOW


def threads(home, *mails):
    """Each mail's thread, numbered as they first appear."""
    bring(home, {"a.mbox": mbox(*mails)})
    keys = [each.conversation for each in stored(home)]
    return [list(dict.fromkeys(keys)).index(key) for key in keys]


def test_a_late_mail_joins_the_two_halves_of_its_thread(home):
    mails = mail(key="3", In_Reply_To="<2@x>"), mail(key="1"), mail("Hi", "4"), mail(key="2", In_Reply_To="<1@x>")
    assert threads(home, *mails) == [0, 0, 1, 0]
    assert stored(home)[0].parent == "mail:2@x"


def test_replies_without_headers_thread_by_subject_and_correspondent(home):
    mine = mail(key="2", Subject="RE: plan", From=ME, To="ben@firm.example")
    assert threads(home, mail(), mine, mail(key="3", Subject="AW: [EXT] Re: Plan")) == [0, 0, 0]


def test_a_subject_alone_joins_nothing(home):
    stranger = mail(key="2", Subject="Re: Plan", From="eve@x", Cc="ben@firm.example")
    forged = mail(key="3", Subject="Re: Plan", Authentication_Results="mx; dmarc=fail")
    much_later = mail(key="4", Subject="Re: Plan", Date="1 Sep 2027 10:00")
    assert threads(home, mail(), stranger, forged, much_later, mail(key="5", Date="1 Jan 2027 10:00")) == [
        0,
        1,
        2,
        3,
        4,
    ]


_MAILS = st.lists(
    st.tuples(
        st.sampled_from(["Plan", "Re: Plan"]),
        st.sampled_from("ab"),
        st.integers(0, 6),
        st.lists(st.integers(0, 9), max_size=1),
    ),
    max_size=8,
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(_MAILS, st.randoms())
def test_threads_are_the_same_in_any_order(home, specs, dice):
    mails = [
        Message(
            ref=f"mail:{number}",
            venue="mail",
            conversation=thread_key(f"mail:{[*parents, number][0]}"),
            ancestors=tuple(f"mail:{each}" for each in parents),
            at=NOW + timedelta(days=12 * day),
            sender=sender,
            sender_name="",
            subject=subject,
            text="",
        )
        for number, (subject, sender, day, parents) in enumerate(specs)
    ]

    def keys(ordered):
        home.db.execute("BEGIN")
        for each in ordered:
            intake.add(home, each)
        found = {each.ref: each.conversation for each in stored(home)}
        home.db.execute("ROLLBACK")
        return found

    assert keys(mails) == keys(dice.sample(mails, len(mails)))
