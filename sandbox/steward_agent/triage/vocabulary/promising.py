"""How people commit themselves, and how they only seem to."""

import re

from steward_agent.triage.vocabulary.phrases import phrases

I_WILL = phrases(
    r"""
    i'll; i will; i shall; i(?:'m| am) going to; i (?:promise|plan|intend|aim|undertake) to; ^ill(?= \w+ )
    i (?:said|(?:told|promised)(?: \w+){1,2})(?: that)? i(?:'d| would)
    """
)
WE_WILL = phrases("we'll; we will; we shall; we(?:'re| are) going to")
ELLIPTIC_WILL = phrases("will; let me; going to")
I_CAN = phrases(r"i can; i should be able to; i could; (?:i )?should(?= have (?!\w+ed\b|been|sent|done|got|had))")
YOU_WILL_HAVE = phrases("you(?:'ll| will| should) (?:have|get|receive); (?:you can )?expect; i (?:still )?owe you")
TAKES_IT_ON = phrases(r"leave (?P<thing>(?:\w+ ){1,4})(?:with|to) me; i'm on it")
ARRANGED = re.compile(
    r"(?:i'm |i am )?(?=(?:send|submitt|post|forward|shar|deliver|upload)ing )"
    r"|(?:i'm |i am )(?=(?:book|call|chas|email|order|ring)ing )",
    re.IGNORECASE,
)
TO_FOLLOW = phrases("(?:to|will) follow(?! (?:up|the|a|your|this|that|it)); will be with you")

ADVERBS = phrases(
    """
    also; just; then; now; definitely; certainly; personally; quickly; kindly; please; possibly; maybe; perhaps; still
    first; go ahead and; try (?:to|and); aim to; plan to; make sure (?:to|i); be sure to; do my best to; gladly; happily
    of course; therefore; urgently; immediately; help (?:me )?to; to(?= send)
    do(?= (?:let|send|get|make|keep|confirm|check|read|tell|call|bring|remember|reply)\\b)
    """
)
NOT_A_COMMITMENT = phrases(
    r"""
    be(?! (?:sending|sharing|(?:back )?in touch|following up|submitting|forwarding)); not; never; no; probably; likely
    need; have to; want; admit; say; bet; miss
    stop; wait; pass(?=\W*$| on (?:that|this)); defer; survive; live; manage
    see(?! (?:if|what|whether|about|to|who)); take (?:that as|your word|the blame|it(?=\W*$)); think(?! about); know
    leave (?:it|that|you|early|at|now|for); leave(?=\W*$); go with; stick (?:with|to); get there
    keep (?:it|this) (?:short|brief); help(?: out)?(?=\W*$| if); let you(?! know); keep (?:that|it|this) in mind
    keep (?:an eye|my fingers); bear; spare; assume; guess; tell you what; give you that
    do(?=\W*$| after| once| later| tomorrow)
    have (?:a|an|the) (?:coffee|tea|same); catch (?:you|up later); talk (?:to you )?(?:soon|later)
    (?:grab|get|have|eat) (?:some |a )?(?:lunch|coffee|dinner|breakfast|bite); head; go (?:home|to bed)
    work from home; (?:log|sign) off(?=\W*$| for| now| early); start by; explain(?=\W*$); put it this way
    get (?:this|that) straight; hopefully; remember; forget; love; enjoy; try(?=\W*$); cross that bridge
    watch(?! the (?:record|video|demo)); introduce myself; go(?=\W*$); get to (?:see|meet)
    """
)
