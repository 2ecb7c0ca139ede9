"""How people speak of being somewhere, of being free, and of other things that do not keep."""

import re

from steward_agent.triage.vocabulary.phrases import either, phrases
from steward_protocol.language.words import word_set

_EVENT = either("meeting; call; session; interview; training; workshop; class; visit; demo; stand-?up; 1:1; event")

VERBS = word_set("attend bring join make rsvp take")
PRESENCE = phrases(
    rf"""
    attend(?:ing)?; join(?:ing)?; participate; dial in; sit in; meet; get together; (?:stop|drop|swing|pop) (?:by|in)
    come (?:to|along|by|in|over|for|with); coming(?! from| up| out); be (?:there|here|in|at|around); make it; bring
    make (?:the (?:\w+ )?{_EVENT}|\w+day); lunch; dinner; breakfast; coffee; drinks?; a beer
    (?:cover|fill in|stand in) (?:for \w+|(?:\w+ ){{1,2}}(?:shift|{_EVENT}))
    (?:be|going) (?:at|to) the (?:\w+ )?{_EVENT}
    (?:you|yourself|anyone)(?:'re| are| be| still| all)* (?:available|free|around|in|out|going(?! to \w+ )|working)
    \w+day(?: \w+){{0,3}} (?:works?|suits?|ok|okay); (?:chat|talk|speak|catch up) (?:today|tomorrow|tonight|on \w+day)
    """
)
NOT_PRESENCE = phrases(r"meet (?:the|our|a|this|that) (?:deadline|target|date); bring (?:\w+ ){0,3}(?:up|forward)")
ANSWERS_AN_INVITATION = phrases(
    r"""
    rsvp; your (?:availability|attendance)
    (?:if|whether) you(?:'re| are| can| will| plan to)(?: be)?(?: able to)? (?:attend|join|come|coming|free)
    (?:if|whether) you(?:'re| are| will be) (?:attending|joining|available)
    """
)
WHETHER_A_TIME_SUITS = phrases(
    r"""
    (?:not|\w+n't) (?:convenient|suit|work for you); (?:that|this|time) (?:works?|suits?|is (?:ok|okay|good)) for you
    have (?:a |any )?(?:conflicts?|clash); (?:can't|cannot|unable to|not able to) (?:attend|make it|come|join)
    """
)
CALL = phrases("call; phone; ring; chat; talk; speak; huddle; sync")
AT_THE_CLOCK = re.compile(r"(?i)\bat (?:noon|(?:[01]?\d|2[0-3])(?:[:.][0-5]\d)?(?: ?[ap]\.?m)?)(?![\w%/-]|[.,]\d)")
RIGHT_NOW = phrases(
    r"""
    (?:got|have) (?:a|a few|five|ten|\d\d?) (?:secs?|seconds?|mins?|minutes?|moment)(?=\W*$| now| today| to talk)
    you (?:there|around|in|free|at your desk)(?: now| right now)?(?=\W*$)
    """
)
BEFORE_AN_EVENT = phrases(rf"(?:before|prior to|ahead of) (?:the|our|\w+'s) (?:\w+ )?{_EVENT}")
FOR_AN_EVENT = phrases(
    rf"(?:for|to) (?:the|our|my|\w+'s) (?:\S+ ){{0,2}}{_EVENT}(?= on| at| to(?:day|morrow)| next| this|\W*$)"
)
TALKING_IT_OVER = phrases(r"(?:let's|we (?:can|should|could)) (?:\w+ ){0,2}(?:discuss|talk|meet(?:ing)?|get together)")
CLERICAL = phrases(
    r"""
    print; circulate; distribute; (?:mark|hold|save) (?:your|the) (?:calendars?|diary|diaries|date)
    (?:put|get|add) (?:\w+ ){0,4}(?:on|in|to) (?:my|your|the) (?:calendar|diary|schedule)
    """
)
DONE_AT_ONCE = word_set("circulate distribute print")
"""Asked of someone else, these are done within a day and never reported."""
GETTING_IN_TOUCH = phrases(
    r"""
    (?:call|phone|ring)(?: (?:me|us|you)| back|(?=\W*$| and| to discuss))
    give (?:me|us|you) a (?:\w+ )?(?:call|ring|buzz)
    (?:come (?:and )?see|grab) (?:me|you); (?:stop|drop|swing|pop) by
    """
)
COMMENTS = phrases("comments?; feedback; objections?; suggestions; (?:any|your) (?:changes|additions|edits|thoughts)")
IF_ANY = phrases(r"any (?:comments|feedback|objections|suggestions|changes|additions|edits|thoughts)")
MORE_WORK = phrases(r"sign; fill; complete; return; review; (?:once|when|after) (?:you|i|we)(?! can| get a| have a)")
FINDING_A_TIME = phrases(
    r"""
    your availability; (?:are you|you(?:'re| are| will be| would be))(?: all| both)? (?:available|free)
    (?:when|can|could) (?:we|i) (?:can |could )?(?:get together|meet|catch up); (?:can|could) we (?:discuss|talk|chat)
    ^talk to me; catch up with you
    (?:what time|when)(?: \w+)? (?:works?|suits?|is (?:good|best|convenient))(?= for| you|\W*$)
    """
)
EVENT = phrases(_EVENT)
LOOKS_BACK = phrases("minutes; notes; actions?; recap; summary; follow.?up; from; after; last")
WHEN_LINE = re.compile(r"(?m)^When: ?(.{1,80})")
