"""Verbs of office work, and the small words around them."""

from steward_protocol.language.words import word_set

PLAIN_VERBS = word_set(
    """acknowledge activate add adjust advise allocate amend analyse analyze announce apply approve arrange ask assemble
    assess assign attach attend authorise authorize bring buy calculate calibrate cancel carry choose circulate clarify
    collect combine compare compile complete configure confirm consolidate consult convert coordinate countersign create
    deactivate decide delete deliver deploy describe disable discuss dispose distribute enable enquire enrol enroll
    ensure enter escalate evaluate examine expedite explain fetch fill finalise finalize find finish follow furnish
    gather generate get give grab identify implement include inform inquire insert inspect install introduce investigate
    isolate join liaise locate make migrate negotiate nominate notify obtain organise organize pay prepare prioritise
    prioritize proofread provide publish pursue reactivate reallocate rearrange reassign rebase rebook recalculate
    recheck reconcile reconfirm recount redirect redo reduce refill register reimburse reinstall reissue relocate remind
    remove rename renew reopen reorder replace reply reprint rerun reschedule resend reserve resolve respond restart
    restock restore resubmit retest retrieve revert revise revisit revoke rewrite rotate rsvp send sign simplify submit
    suggest summarise summarize take tell tidy tighten translate unblock unload unlock upload validate verify withdraw
    write"""
)
"""Verbs that are seldom nouns, so that one at the head of a clause is an order."""

NOUN_LIKE_VERBS = word_set(
    """action address alert answer archive audit bill bin block book bounce brief build bump call capture cc change
    charge chase check chuck circle claim clean clear close code contact copy correct count cover cross delay demo dial
    dig dispatch dm document double-check download draft drop edit email empty export extend feed fax file fit fix flag
    forward freeze go hand handle hang highlight hire hold import increase invite invoice issue jot keep label lead
    leave lift link list load lock log look loop lower mail mark match measure merge message monitor mop move nudge
    offer open order outline pack paint park pass paste patch pause phone pick pin ping place plan pop post prep present
    price print process proof pull push queue quote raise reach record redraft refresh refund reject release repair
    report request reset return review ring roll route run sanity-check save scan schedule screenshot seal secure
    service set share shift ship shoot show sketch slot sort source speak split stack stamp start stick stop store swap
    sweep switch sync tackle tag talk test text tick top track transfer trim try turn tweak type update upgrade use
    visit walk wash weigh wipe wire work wrap"""
)
"""Verbs that also open statements ("Order is late"), so that they are orders only before an object."""

VERBS = PLAIN_VERBS | NOUN_LIKE_VERBS | word_set("come cut deal do have help meet put read see")

OBJECT_OPENERS = word_set(
    """a all an another any anything both each every everyone everything her him his if it me my our some something
    that the their them these this those us what whether which your"""
)
PARTICLES = word_set("ahead back down into off out over through up with")
AFTER_AN_OBJECT = PARTICLES | word_set("again before by first for from please today tomorrow tonight")

FINITE_VERBS = word_set(
    """are aren't came can can't could did didn't does doesn't got had has hasn't have haven't is isn't looks may might
    must needs said says seems should was wasn't went were will won't would"""
)
MODALS = word_set("can can't cannot could couldn't did didn't had may might must should was will won't would")

REPLY_VERBS = word_set(
    """acknowledge advise agree answer approve attend authorise authorize choose clarify come confirm decide describe
    explain indicate join meet okay recommend reply respond revert rsvp say specify suggest comment"""
)
"""Asking for one of these is asking for words, so a reply is the thing delivered."""

SENDING_VERBS = word_set(
    """circulate confirm deliver draft email follow forward get give issue let post provide reply resend respond return
    revert send share ship submit update upload"""
)

SAME_IN_THE_PAST = word_set("cut put read reset set split")

IRREGULAR_PAST = {
    "bring": "brought",
    "build": "built",
    "buy": "bought",
    "do": "did",
    "find": "found",
    "get": "got",
    "give": "gave",
    "leave": "left",
    "make": "made",
    "meet": "met",
    "pay": "paid",
    "put": "put",
    "redo": "redid",
    "resend": "resent",
    "rewrite": "rewrote",
    "ring": "rang",
    "run": "ran",
    "rerun": "reran",
    "stick": "stuck",
    "send": "sent",
    "speak": "spoke",
    "take": "took",
    "tell": "told",
    "write": "wrote",
}

EMPTY_WORDS = word_set(
    """able ago ahead already along another anyway asap away back bit chance couple day done end everything first fine
    give go going good great guys keep know last later latest like look lot make maybe minute moment morning need new
    news next noon one ones people possible posted quick ready right see soon sorry stuff sure take tell thing things
    think thoughts time today tomorrow tonight two update want way week well work yesterday afternoon eod
    approval decision feedback input nod thumbs
    monday tuesday wednesday thursday friday saturday sunday"""
)
"""Words that any message might hold, whatever it is about."""
