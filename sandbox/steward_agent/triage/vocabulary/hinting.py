"""How people imply a request, and how they say that there is none."""

from steward_agent.triage.vocabulary.phrases import either, phrases

_VERY = r"(?:(?:really|very|much|most|greatly|hugely|so|super|also) )*"
_WH = either("if; whether; what; when; where; who; which; why; how")

WOULD_BE_GOOD_TO = phrases(
    rf"(?:^|it )would {_VERY}(?:help|be {_VERY}(?:good|great|helpful|useful|handy)) to; it'd be {_VERY}\w+ to"
)
A_PLEASURE = phrases("(?:see|have|meet|hear from) you; meet; catch up; have (?:a (?:drink|coffee|chat)|lunch|dinner)")
WOULD_BE_WELCOME = phrases(
    rf"""
    would {_VERY}be {_VERY}(?:appreciated|gratefully received|helpful|useful)(?! (?:to|if)\b)
    would be {_VERY}(?:great|welcome|ideal)(?= by| before| when you| if (?:possible|you can))
    (?:is|are) (?:kindly |now |urgently )?(?:requested|required)(?= by| before| no later| within)
    """
)
NAMES_NO_THING = phrases(r"it; that; this; which; they; you; i; we; either; \w+day; tomorrow; next; \d\S*")
NEEDS_FROM_YOU = phrases(r"(?:needs?|wants?|requires?|waiting (?:on|for)|after) (?P<thing>(?:\S+ ){0,6}\S+) from you")
NEEDS_DOING = phrases(r"(?:still |really |also |will )*(?:needs?|could do with) (?P<work>\w+ing)")
WOULD_LIKE = phrases("(?:i|we)(?:'d like| would like| want| expect)(?= (?:the|all|this|that|these|those|it|them) )")
PASSES_ON_A_QUESTION = phrases(
    rf"""
    (?:\w+'s|is|are|keeps?|been) (?:asking|wondering)(?: me| us)?(?= {_WH}\b(?! i\b))
    wants? to know(?= {_WH}\b)
    ^(?:double.)?checking(?: that)?(?= you)
    ^remind me(?= {_WH}\b); (?:not (?:sure|clear)|unsure|unclear)(?= {_WH} (?:\w+ ){{0,2}}you (?:want|meant|need))
    """
)
THE_READER_WILL = phrases(
    r"""
    (?:is|are) for you to; ^you(?:'ll| will| are to|'re going to)(?= (?:send|forward|provide|confirm|draft|supply) )
    """
)
I_NEED = phrases(
    r"^i (?:still |really |also |just )?need(?= (?:the|their|his|her|those|these|(?:a|one|two) volunteers?)\b)"
)
LEFT_FOR_YOU = phrases("for you to")
WORTH_DOING = phrases(r"^(?:it's |it is |(?:it )?(?:might|may|would) be |probably )?worth(?= \w+ing)")
SEEKS_LEAVE = phrases(
    r"""
    (?:run|running) (?:it|this|that) (?:past|by) you; (?:check|checking|clear it) with you (?:first|before)
    (?:i|we)(?: was| were|'m| am) hoping (?:(?:the|we|i)(?: \w+){0,3} (?:could|can|might)|to (?:take|get your))
    (?:i'd|i would|we'd) like to .{3,80} if (?:that's|that is|it's|you're|you are) (?:ok|okay|alright|all right|fine)
    (?:until|before|without)(?: (?:i|we) (?:have|get|receive))? your (?:\w+ )?(?:approval|sign-off|go-ahead|say-so|ok)
    if you'd (?:rather|prefer) (?:i|we)
    """
)
YOU_HAVE_NOT = phrases("you (?:still )?(?:haven't|have not)(?: yet)?(?= \\w+ (?:\\w+ )?(?:the|your|my|our|it|them)\\b)")
LACKS_YOURS = phrases(
    """
    (?:i|we)(?: still)? (?:don't|do not|haven't|have not|can't)(?: yet| seem to)? (?:have|had|got|seen?|find)(?= your)
    you(?:'re| are) (?:both |all |still )*missing(?! (?:out|the (?:point|fun|party)|nothing|a ))
    """
)
AWAITS_WORD = phrases(
    """
    (?:until|till|once|when|before) (?:i|we) (?:hear|have heard)(?: back)? from you; (?:i|we) await your
    (?:i|we)(?:'ll| will)?(?: really| just)? need (?:to know|an answer|a decision)(?= by| before| today| soon| asap)
    grateful for (?:\\w+ )?(?:clarification|advice|guidance|confirmation); once you(?:'ve| have)? confirm(?:ed)?
    """
)
YOUR_MOVE = phrases(
    r"""
    over to you(?=\W*$|,| now| for); ball(?:'s| is) in your court; (?:waiting|blocked) on you(?! to)
    ^(?:many )?(?:thanks|thank you) in advance; only you can; you(?:'re| are) the only (?:one|person) (?:with|who can)
    (?:is|are|\w+'s) (?:still|now|sitting) with you; in your queue; (?:second|fresh|another) (?:pair|set) of eyes
    on your desk (?:for|to); needs? (?:a|your) (?:quick )?(?:look|review|once-over|decision)(?! (?:by|from) (?!you))
    (?:is|are|\w+'s) asking for you(?=\W*$); yours? (?:\w+ ){0,6}(?:still )?outstanding(?=\W*$)
    assigned (?:\w+ ){0,3}to you; (?:needs?|requires?) your (?:\w+ )?(?:attention|help|action)
    (?:remains?|is still|are still) (?:unpaid|unsigned); (?:is|are) now (?:\w+ \w+ )?(?:overdue|past due)
    (?:can't|cannot|won't) be \w+ed (?:until|without) (?:you|your|it's|it is|they're|they are|these are)
    (?:is|are|\w+'s) (?:up|ready) (?:for you|when(?:ever)? you (?:have|get|can)); could use (?:a hand|your help)
    (?:i|we) (?:can't|cannot) (?:\w+ ){1,5}without (?:it|them|yours?)
    """
)
NEGATION = phrases(r"no; not; nothing; anything; never; \w+n't")
WANTS_NOTHING = phrases(
    """
    no (?:action|reply|response)(?: is)? (?:needed|required|necessary); no need to (?:reply|respond|do anything)
    nothing (?:is )?(?:needed|required) (?:from|of) you; nothing for you to do; for (?:your )?information only
    """
)
