"""How people ask without asking: by saying what they need, lack or await."""

from steward_agent.triage.vocabulary.phrases import phrases

_I = r"(?:(?:i|we)(?:'ll|'d|'m|'re| will| would| am| are| do)? )?(?:(?:also|still|just|really|urgently|now|going to) )*"

RESPONSE_VERBS = {
    **dict.fromkeys(["approval", "authorisation", "authorization", "go-ahead", "ok", "permission"], "approve"),
    **dict.fromkeys(["sign-off", "signoff", "sign off"], "sign off on"),
    **dict.fromkeys(["comments", "feedback", "input", "opinion", "take", "thoughts", "view", "views"], "comment on"),
    **dict.fromkeys(["answer", "reply", "response"], "reply about"),
    **dict.fromkeys(["advice", "guidance", "instructions"], "advise on"),
    "confirmation": "confirm",
    "decision": "decide on",
    "eyes": "look at",
    "review": "review",
    "signature": "sign",
}
"""What a reader can give, and the verb for giving it."""

A_RESPONSE = phrases(
    "(?:for your |your |for (?<=ready for )|for (?<=you for )|^)(?:(?:final|formal|written|urgent|prompt|kind|quick) )?"
    f"(?P<noun>{'|'.join(RESPONSE_VERBS)})"
)
WANTING = phrases(
    """
    needs?; requires?; want; like; love; welcome; value; appreciate; grateful; helpful; great; good; useful; awaits?
    would (?:really )?help to have
    awaiting; waiting; pending; look(?:ing)? forward; let's have; could (?:use|do with); ready; over to you; seeking
    (?:can|could|may) (?:i|we) (?:have|get); request(?:ing)?; blocked on; with you
    """
)
IS_REQUIRED = phrases(
    r"""
    (?:is |are )?(?:still |now )?(?:needed|required|requested|due); would be (?:\w+ )?(?:appreciated|welcome|helpful)
    """
)
NOT_WANTING = phrases(
    r"""
    thanks?; \w+n't; not; no; never; (?<!would )(?<!'d )(?<!really )appreciate; (?:i|we) (?:like|love|value); was
    were; (?:i|we)(?:'ll| will)(?! need); then; (?:am|are|i'm|we're) grateful; sorry
    """
)
PRESENTS_A_THING = phrases("needs; requires; awaits; is; are")
PRESENTING_WORDS = phrases(
    """
    please; find; see; i've; i have; i am; i'm; attach(?:ed|ing); enclos(?:ed|ing); sending; sharing; here's; here; is
    are; now; still; ready; waiting(?: for| on)?; awaiting; pending; needs; requires; awaits; over to you; with you
    """
)

ASKS_FOR_A_THING = phrases(
    r"""
    (?:can|could|may) (?:i|we) (?:please )?(?:have|get)(?= (?:a|an|the|your|some|those|these)\b| (?:that|this
    |it) b[ye])
    any chance of(?= (?:a|an|the|some)\b); look(?:ing)? forward to receiving; you (?:still )?owe (?:me|us)
    (?:would|i'd|we'd) (?:really |greatly )?(?:appreciate|value|welcome|be grateful for)(?= (?:your|a|an|any|some)\b)
    (?:i|we)(?: will| would| also| still)* require(?= (?:a|an|the|your|some|copies)\b)
    (?:i|we)(?: would|'d) like(?= (?:a|an|my|our|some) (?!(?:\w+ ){0,4}to ))
    grateful to (?:have|receive); (?:can|could|may) (?:i|we) have(?= (?:it|them)\b)
    (?:outstanding|still needed|missing) from you:?
    """
)
HAS_NOT_COME = phrases(
    r"""
    (?:(?:i|we)(?:'m|'re| am| are) )?(?:still )?(?:waiting (?:on|for)|awaiting|missing)(?= your
    | \w+ (?:\w+ ){0,4}from you)
    (?:i|we)(?:'m|'re| am| are) still (?:waiting (?:on|for)|awaiting); (?:i|we) still need
    (?:i|we) (?:still )?(?:haven't|have not)(?: yet)? received; (?:i|we) (?:have|are) yet to receive
    """
)
COUNTS_ON_THE_READER = phrases(
    r"""
    (?:blocked|stuck|can't \w+(?: \w+){0,3}) (?:until|till) you; waiting (?:on|for) you to; in advance for
    (?:counting|relying) on you to
    """
)
NEEDS = phrases(
    f"{_I}(?:need|require|am missing|are missing)(?! to); (?:i|we) (?:just |still )?want(?! to); i'd like(?! to)"
)
FROM_THE_READER = phrases("from you; your; back; on my desk; before you; asap; as soon as possible; urgently")
MUST_BE = phrases("(?:must|needs? to|ha(?:s|ve) to|should) be")
SOMETHING_IS_DUE = phrases("(?:is|are) (?:now |still )?(?:due|overdue|outstanding)")
WANTS_TO_KNOW = phrases(
    r"""
    (?:(?<!he )(?<!they )wanted|want|would like|i'd like|need|writing) to (?:know|ask|check|double.check|find out
    |[ei]nquire)(?= (?:if|whether|what|when|how|where|who|about|the)\b)
    (?:wondering|wondered|curious|just checking)(?= (?:if|whether|what|when|how|where|who)\b)
    """
)
AWAITS_A_DECISION = phrases(
    """
    needs? (?:a|your) decision(?! (?:by|from) (?!you))
    say the word; your call; up to you; give (?:me |us )?the (?:nod|go-ahead|green light|ok|okay)
    (?:if|once) you(?:'re| are) (?:good|ok|okay|happy|fine|on board|comfortable) with (?:it|this|that)
    (?:if|once) you (?:approve|agree|sign off); with your (?:approval|ok|okay|permission|blessing)
    """
)
PAPERWORK = phrases(
    """
    cop(?:y|ies); details; documents?; drafts?; estimates?; figures; forms?; invoices?; lists?; quotes?; receipts?
    reports?; statements?; certificates?; paperwork; proof; timesheets?
    """
)
"""When someone writes that they need one of these, they need it from the reader."""

WANTED_BACK = phrases("(?:back )?(?:to|with) (?:me|us)(?= by| before| no later); (?:should|must|could) reach (?:me|us)")
WRITES_TO_REQUEST = phrases("(?:writing|would like|i'd like|wish) to (?:request|ask for|apply for)")
WANTS_AN_OPINION = phrases("(?:keen|curious|love|like|want|interested|eager) to (?:hear|know|see) what you think")
A_BARE_NUDGE = phrases(
    """
    (?:a )?(?:gentle |quick |friendly )?(?:nudge|bump(?:ing)?)(?: on| up)? this(?! (?:with|morning|afternoon|week))
    """
)
