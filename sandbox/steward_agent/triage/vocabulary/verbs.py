"""Verbs of office work, and the small words around them."""

from steward_agent.language.words import word_set

PLAIN_VERBS = word_set(
    """acknowledge add adjust advise allocate amend analyse analyze apply approve arrange ask assess assign attach
    attend authorise authorize bring buy calculate cancel carry choose circulate clarify collect compile complete
    configure confirm consult coordinate countersign create decide delete deliver deploy describe disable discuss
    distribute enable enrol enroll ensure enter escalate explain fetch fill finalise finalize find finish follow give
    identify include inform inspect install introduce investigate join locate make migrate notify obtain organise
    organize pay prepare proofread provide publish reassign rebase rebook reconcile redo refill register reimburse
    remind remove renew reorder replace reply reschedule resend reserve resolve respond restart restock restore resubmit
    retrieve revert revise rewrite rsvp send sign submit suggest summarise summarize take tell translate upload validate
    verify write"""
)
"""Verbs that are seldom nouns, so that one at the head of a clause is an order."""

NOUN_LIKE_VERBS = word_set(
    """action address alert answer archive audit block book brief build bump call change charge chase check clean clear
    close contact copy correct count cover dig document double-check download draft drop edit email file fix flag
    forward get go grab hand handle hold invite invoice issue keep label lead leave list load lock log look loop mail
    mark measure merge message move open order pack pass patch phone pick ping place plan post prep present print
    process pull push quote raise reach record refund release repair report request return review ring roll run save
    scan schedule secure set share shift ship shoot show sort speak start stop swap switch sync tag talk test text track
    transfer try turn update use visit walk work"""
)
"""Verbs that also open statements ("Order is late"), so that they are orders only before an object."""

VERBS = PLAIN_VERBS | NOUN_LIKE_VERBS | word_set("come cut do have help meet put read see")

OBJECT_OPENERS = word_set(
    """a all an another any anything both each every everyone everything her him his if it me my our some something
    that the their them these this those us what whether which your"""
)
PARTICLES = word_set("ahead back down into off out over through up with")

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

IRREGULAR_PAST = {
    "bring": "brought",
    "build": "built",
    "buy": "bought",
    "do": "did",
    "find": "found",
    "get": "got",
    "give": "gave",
    "make": "made",
    "meet": "met",
    "pay": "paid",
    "put": "put",
    "redo": "redid",
    "resend": "resent",
    "rewrite": "rewrote",
    "ring": "rang",
    "run": "ran",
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
