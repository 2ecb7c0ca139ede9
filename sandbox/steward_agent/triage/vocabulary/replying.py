"""How people deliver, put off, refuse and call off."""

import re

from steward_agent.triage.vocabulary.phrases import phrases
from steward_protocol.language.words import word_set

HANDS_OVER = phrases(
    r"""
    attached; attaching; enclosed; herewith; here(?:'s| is| are| it is| you go| they are); as (?:promised|requested)
    (?:in|check) your inbox; https?://\S+; (?:it's|they're|it is|they are) (?:now )?(?:in|on) (?:the|your)
    \w+'s (?:now )?(?:in|on) (?:the|your|his|her|their) (?:\w+ )?(?:file|folder|drive|desk|inbox|tray|post|wiki)
    (?:is|are) (?:now )?(?:in|on) (?:the|your) (?:\w+ )?(?:folder|drive|desk|inbox|tray|post|wiki|portal|doc|deck|sheet)
    see below; ^\[?file(?=: )
    """
)
FINISHED = phrases(
    r"""
    ^done; ^sorted; ^ok'd; (?:just |already )did (?:it|that|them)
    ^all set; all (?:done|set|sorted); taken care of; good to go; lgtm; ^here(?=\W*$)
    looks? (?:good|fine|great|right)
    (?:is|are|it's|that's|they're|been|now) (?:now |all )?(?:done|complete|finished|fixed|sorted|ready|live|resolved)
    no (?:comments|changes|objections); (?:left|added|my) (?:\w+ ){0,3}(?:comments|notes|edits|feedback)
    (?<!well )(?<!nicely )done(?=\W*$); (?:had|took|taken) a look(?=\W*$|,)
    ready (?:to|for) \w+; up and running; back up(?=\W*$); on (?:its|their) way; (?:went|gone) out
    up to date; (?:went|gone) (?:through|well|fine|ok|okay|smoothly|live); ^(?:gone|passed|got them)(?=\W*$|,)
    (?:you|it|that|they) should (?:now \w+|(?:be|have|work|see)(?: \w+){0,3} now); (?:working|running) (?:again|fine)
    (?:\w+'s|is|are|they're) (?:all |now )?(?:in|up|working)(?: now)?(?=\W*$); try (?:it )?(?:again )?now
    all (?:yours|good now|clear); you(?:'re| are) (?:all set|in(?=\W*$| now)); (?:dealt with|handled)(?=\W*$)
    """
)
DONE_MARKS = ("✅", "✔", ":white_check_mark:", ":heavy_check_mark:")
RECEIVED = phrases(
    r"""
    got (?:it|them|the \w+),? thanks?; thanks?(?: you)?,? got (?:it|them); (?:well |safely )?received; came through
    thanks?(?: you)? (?:\w+ ){0,2}for (?:sending|sharing|signing|fixing|sorting|doing|getting|forwarding|confirming
    |approving)
    (?:that|it) worked; works now; (?:just|exactly) what i needed
    """
)
CALLED_OFF = phrases(
    r"""
    never mind; no longer (?:need(?:ed)?|required|necessary); no need(?=\W*$|,| to| for| any| now); scratch that
    (?:ignore|disregard) (?:that|this|my (?:last|previous|earlier)); (?:found|sorted|solved|fixed|did) it(?: myself)?
    figured it out; (?:don't|do not) (?:need|worry about|bother with) (?:it|that|this|them|the); not needed
    cancel that; scrap that; ignore me; forget (?:it|that|i asked); all sorted; (?:has|have) been cancell?ed
    problem solved
    """
)
DECLINES = phrases(
    """
    (?:i|we)(?: really| just)? (?:can't|cannot|won't be able to|will not be able to) (?:do|help|make|take|attend
    |cover)
    (?:i'm|i am|we are|we're) (?:unable|not able|not going) to; (?:have to|must|i'll) (?:decline|pass|say no)
    no can do; not (?:my|our) (?:area|call|department); ^sorry,? (?:i )?can't
    """
)
DECIDES = phrases(
    r"""
    yes; yeah; yep; yup; no(?! (?:problem|worries|rush)); nope; nah; approved?; agreed; confirmed; correct; go ahead
    go for it; (?:that |\w+day )?works; (?:that's |that is )?fine (?:by|with) me; please do; do it; not really
    """
)
AGREES = phrases(
    r"""
    (?:that |this |all )?sounds (?:good|great|fine|perfect|like a plan); sure(?: thing)?; (?:of )?course; absolutely
    ok(?:ay)?; fine; great; perfect; definitely; certainly; gladly; deal; no (?:problem|objections?); count me in
    (?:i'd |i would |would )?(?:love|be (?:happy|glad)|happy|glad) to; i'm in; see you
    (?:then|in that case),? (?:yes|no)
    """
)
THANKS = phrases(
    r"""
    (?:thanks?(?: you)?|thx|cheers)(?! in advance| for your (?:patience|time)| anyway); much appreciated
    ^(?:perfect|excellent|great|brilliant|(?:sounds|looks) (?:good|great))
    """
)
REACTION = re.compile(r"(?i)\breacted (?:to your message|via \w+)|^\s*(?:liked|loved|emphasized) [\"“]")
AUTOMATIC_SUBJECT = re.compile(r"(?i)auto(?:matic)?[ -]?(?:reply|response)|out of (?:the )?office|read:|undeliver")
NOT_A_DOCUMENT = re.compile(
    r"(?i)^(?:image|att|outlook|logo|signature)[\w-]*\.(?:png|jpe?g|txt|html?)$|\.(?:gif|vcf|p7s|asc|ics)$"
)
WILL_ANSWER_LATER = phrases(
    r"""
    out of (?:the )?office; (?:get|come|circle) back to; will revert
    let me (?:check|look|see|think|ask|find|confirm|double\S*)
    (?:i'll|i will|will|need to|have to|going to) (?:check|look|see|think|ask|find out|confirm|let you know
    |have a look|take a look|review|reply|respond|chase|double\S*)
    """
)
NOT_READY = phrases(
    r"""
    will do; (?:^|i'm |i am |we're )on it; (?:looking|digging) (?:into|at|now); ^(?:checking|looking); working on
    not yet; not sure; (?:haven't|have not) (?:yet|had|got|heard|\w+ed); (?:one|a) (?:sec|second|moment|minute)
    give me; bear with; in progress; still (?:\w+ing); almost; nearly; stand by; on (?:annual )?leave; in a meeting
    no (?:update|news); waiting (?:on|for); on my list; not forgotten; (?:i'm|i am|we're|we are) chasing
    you'll (?:get|have) it; (?:i'll|will) (?:read|go through)
    """
)
PLEASANTRY = phrases(
    r"""
    ok(?:ay)?; sure(?: thing)?; thanks?(?: you)?(?: for \w+(?: \w+){0,4})?; many thanks; cheers; thx; noted; got it
    understood; no (?:problem|worries); of course; sounds good; (?:good|great) (?:question|point)
    sorry(?: for \w+(?: \w+){0,3})?; hi; hello; hey; dear; (?:good )?(?:morning|afternoon)
    (?:best|kind|warm) (?:regards|wishes); regards; best; sincerely; hmm+; ha(?:ha)*; lol; ugh+; oh; ah; wow
    hope (?:you|all|this)(?: \w+){0,5}; apologies(?: for \w+(?: \w+){0,3})?; ouch; oof; yikes
    well done
    """
)
UNDONE = phrases(
    r"""
    not; never; nothing; yet to; \w+n't; will; \w+'ll; going to; once; when; until; if; should; would; to be; almost
    nearly; half; partly; need; needs; tried; started; no(?! problem| worries| need| longer); nobody
    """
)
"""Before a word of completion, these say that it has not happened."""

BEFORE_A_DEED = phrases(
    """
    i; we; i've; we've; have; has; just; already; now; all; also; both; finally; it's; that's; they're; it; been; this
    that; they; was; were; re
    """
)
"""Words that may stand between the start of a clause and the verb that reports something done."""

BEFORE_A_PARTICIPLE = word_set("all already also are been both is just now was were")

ONLY_A_STEP = word_set(
    """acknowledge ask block call chase check contact discuss do find get hold lock look plan remind request ring speak
    start stop talk try work"""
)
"""Having done one of these is progress, not delivery, unless it is the very thing that was wanted."""

SETBACKS = word_set("bounce cancel delay freeze leave pause reject stick")
"""Nor is one of these."""

FOR_NOW = phrases("today; right now; yet; until; before; this (?:morning|afternoon|week); at the moment; but")
UNFINISHED = phrases(
    r"""
    not yet; still (?:working|waiting|need to|to (?:come|do)); (?:haven't|have not) \w+; to follow; in progress
    (?:on|to) my (?:to-?do )?list
    """
)

CONTACT_VERBS = word_set("ask call chase check contact email message phone ping ring speak talk text")
RELAYS_WORD = phrases(
    "got (?:through|hold of); said; says; spoke (?:to|with); talked to; heard back; confirmed; told me; reckons?"
)
