"""Classes of wording, each under the name that the owner is shown. The scorer learns what each is worth."""

from steward_agent.triage.vocabulary.phrases import either, phrases
from steward_agent.triage.vocabulary.verbs import VERBS
from steward_protocol.language.words import word_set

_A_RESPONSE = either(
    """
    comments?; feedback; thoughts; input; views?; opinion; ideas; suggestions; approval; advice; instructions; decision
    answer; response; reply; signature; sign-off; confirmation; consent; permission; availability; attendance; edits
    """
)
_ONLY_TO_LOOK = {"find", "see", "note", "accept", "refer", "visit", "click", "read", "use", "check", "join", "take"}
_GETTING_IN_TOUCH = {"call", "contact", "email", "phone", "reach", "advise", "direct"}
_WORK = "|".join(sorted(VERBS - _ONLY_TO_LOOK - _GETTING_IN_TOUCH - {"do", "have"}))
_TO_ME = either("me; us")

OF_ASKING = {
    "asks for something back": phrases(
        rf"""
        (?:send|give|e-?mail|fax|get|forward|show|bring|tell|provide|remind|update) {_TO_ME}(?! a (?:call|ring|shout))
        (?:send|e-?mail|fax|return|forward|provide|submit|respond|reply|back|get) (?:\S+ ){{0,6}}to {_TO_ME}
        let {_TO_ME} (?:have|hear); rsvp; (?:please|you) (?:\w+ )?(?:confirm|reply|respond|return|comment|approve)
        (?:let (?:\w+ ){{1,3}}know|advise)(?= wh\w+| how| your| by| today| asap| as soon| immediately|\W*$)
        """
    ),
    "wants your view or consent": phrases(
        rf"""
        (?<!thanks for )(?<!thank you for )(?<!per )(?<!on )your (?:\w+ )?{_A_RESPONSE}
        for (?:your )?(?:review|comment)
        (?:provide|send|give|need|like|appreciate|welcome|receiving|any|further|other) (?:\w+ )?{_A_RESPONSE}
        what (?:do )?you think; how (?:does|do) (?:\w+ ){{1,2}}(?:look|sound); (?:are )?you (?:ok|okay|happy) with
        """
    ),
    "says please": phrases(
        rf"please,? (?:also |just |kindly |plan to |remember to |try to )?(?:{_WORK}|let (?!me|us))"
    ),
    "points to something to read": phrases(
        r"""
        (?:please|kindly) (?:find|see|note|refer|read|be (?:advised|aware)|make (?:a )?note); fyi; as (?:you )?requested
        for your (?:information|info|records|files|reference); (?:per|at) your request; here (?:it is|you go)
        """
    ),
    "tells you how to help yourself": phrases(
        r"""
        click\w*; log (?:on|in)\w*; visit; go to; dial; help ?desk; hotline; web ?site; intranet; link; portal; register
        (?:call|contact) (?:the|your|our|one of); you (?:can|may)(?! (?:send|get|give|let|help)); be able to access
        """
    ),
    "asks you to attend": phrases(
        r"""
        (?:you|please|yourself)(?: \S+){0,4} (?:attend\w*|available|participate|join|be there|make it|coming|going)
        your (?:attendance|availability); works? for you; (?:how|what) about (?:\S+ ){0,3}(?:\w+day|at \d\S*)
        """
    ),
    "only if something is wrong": phrases(
        r"""
        (?:if|should)(?: \S+){0,5} (?:questions?|concerns?|problems?|issues?|trouble|difficult\w+|conflicts?|assistance)
        if (?:this|that|it|the \w+) (?:is|does|will)(?: not|n't); if you (?:can't|cannot|are unable)
        if you (?:do not|don't(?! mind)); unless; in case; in the event; ^any (?:questions|problems|issues)
        """
    ),
    "only if you wish": phrases(
        r"""
        if you(?: would|'d)? (?:like|wish|want|prefer); (?:if you(?: are|'re)|those|anyone|any) interest(?:ed)?
        feel free; (?:welcome|invited|encouraged) to; encourage you; you (?:may|might) want; hesitate
        """
    ),
    "turns on your consent": phrases(
        r"""
        (?:if|whether)(?: \S+){1,5} (?:acceptable|ok|okay|agree\w*|approve|correct|works|suits|in (?:good )?order|fine)
        if you (?:need|want|would like) (?:me|us) to; if (?:\w+ ){0,3}(?:changes|comments|edits)
        """
    ),
    "presses for speed": phrases(
        r"""
        asap; a\.s\.a\.p; as soon as (?:possible|you can); immediately; urgent\w*; right away; earliest
        end of (?:the )?day; eod; cob; by (?:noon|mid-?day|today|tomorrow); no later than
        at the (?:very )?latest; deadline
        """
    ),
    "would be grateful": phrases(
        r"(?:would|\w+'d)(?: \w+){0,2} (?:appreciated?|grateful|helpful); in advance; (?:i|we) (?:ask|urge|request)"
    ),
    "states a need": phrases(
        r"""
        (?:i|we|you)(?:'ll|'d| will| would)?(?: \w+)? (?:need|require)(?! (?:any|help|more)); (?:i|we)(?:'d| would) like
        (?:i|we) (?:want|wanted|was hoping|am hoping) to (?:get|know|see|hear|discuss|catch|talk); awaiting; missing
        (?:i|we)(?:'m|'re| am| are) (?:still )?(?:requesting|waiting); outstanding
        """
    ),
    "says that something is due": phrases(r"(?:is|are|be) due(?! to); (?:closes?|expires?|ends) (?:on|at|this)"),
    "retells what happened": phrases(
        r"""
        (?:he|she|they|i|we) (?:\w+ )?(?:told|said|called|spoke|talked|met|explained|agreed|reported|sent|received)
        (?:he|she|they|the \w+) (?:\w+ )?(?:asked|wanted)
        """
    ),
    "says what the writer will do": phrases(r"^(?:i|we)(?:'ll| will| am going to|'m going to| plan to)(?! need)"),
    "gives thanks or praise": phrases(
        r"""
        ^(?:thanks|thank you) (?:\w+ ){0,2}for; congrat\w+; good (?:job|work|luck); great; sorry; (?:looks|sounds) good
        """
    ),
}
"""In a sentence that may ask for something."""

OF_PROMISING = {
    "owes someone something": phrases(
        r"""
        (?:send|forward|fax|e-?mail|call|ring|give|get|tell|update|brief)(?:ing)? (?:\S+ ){0,4}(?:you|him|her|them)
        let (?:\w+ ){1,3}know; (?:get|be|come) back; in touch; follow up; find out; (?:talk|speak|check) (?:to|with)
        """
    ),
    "only a hope or a guess": phrases("hope; suspect; guess; bet; probably; maybe; sure; think; always; never; miss"),
    "says where the writer will be": phrases(
        r"""
        be (?:\w+ )?(?:in|out|off|away|back|late|home|there|here|around|at|on (?:leave|holiday|vacation))(?! touch| to)
        (?:i'll|will|be|to) (?:arriv|leav|return|travell?|head)(?:e|ing)?(?! (?:it|them|the|a|you|your|this))
        """
    ),
    "speaks for a group": phrases("we'll; we will"),
}

AN_ANNOUNCEMENT = phrases(
    r"""
    announc\w+; pleased to; effective (?:immediately|\w+day|\w+ \d+); (?:all )?employees; all staff; this is to
    please (?:note|be advised|be aware); outage; maintenance; (?:will|may) (?:not be available|be (?:down|unavailable))
    (?:has been|is being) (?:moved|rescheduled|cancell?ed|extended); we apologi[sz]e; inconvenience; your cooperation
    newsletter; this issue; (?:weekly|monthly|daily) (?:\w+ )?(?:report|update|summary|digest); remind(?:er| you)
    """
)
THANKS_IN_ADVANCE = phrases(r"(?:thanks|thank you|thx)(?! for (?!your (?:help|assistance)))")
FIRST_PERSON = word_set("i i'll i'm i've me my")
