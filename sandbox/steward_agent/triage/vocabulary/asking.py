"""How people ask for things, and how they only seem to."""

from steward_agent.triage.vocabulary.phrases import either, phrases
from steward_protocol.language.patterns import Phrases

_YOU = either("you(?: all| both| two| guys)?; y'all; one of you; someone; somebody; anyone; anybody; everyone")
_ALL = either(
    r"""
    everyone; everybody; all of you; (?:all|every|each)(?: \w+){1,2}; staff; employees; managers; parents; students
    teachers; attendees; members
    """
)

POLITE_REQUEST = phrases(
    rf"""
    (?:can|could|would|will) {_YOU}(?! (?:mind|like|prefer|rather|be|believe|imagine|say|want|need|have (?:any
    |a(?! (?:quick )?(?:look|think|word|go))))\b)
    (?:would|will|are) you (?:be )?(?:able|willing|happy|ok|okay|so kind as) to; (?:would|do) you mind
    (?:do you think|any chance|is there any (?:chance|way)|i wonder(?:ed)? (?:if|whether)
    |perhaps|maybe) you (?:can|could|might)
    (?:wondering|hoping)(?: if| whether)? you(?: can| could| might| would|'d)(?: be able to)?
    (?:great|good|helpful|grateful|appreciated?(?: it)?|help|love it|obliged|ideal|brilliant
    |useful) if {_YOU}(?: can| could| would|'d)?; (?:would|\w+'d) be (?:\w+ ){{1,2}}if {_YOU} (?:can|could)
    (?:need|want|'d like|would like|ask|asking|request|requesting|urge|remind) (?:that )?{_YOU} to; i'd like you to
    we'd like you to; (?:ask|request) that you; (?:can|could|may) (?:i|we) (?:ask|get|trouble) you to
    hope (?:that )?you (?:can|could)(?= (?:send|review|sign|help|take a look|confirm|approve))
    ^if you (?:can|could)(?! (?:make|believe|think|see)\b|[^,]*, (?:let|please)\b)
    (?:is it|would it be) possible (?:for you )?to
    you are (?:kindly |hereby )?(?:requested|required|asked) to
    """
)
PLEASE = phrases("please; kindly")
DUTY = phrases(
    f"""
    {_ALL} (?:must|needs? to|ha(?:s|ve) to|(?:is|are) (?:required|asked|expected|requested|reminded) to)
    you(?:'ll| will)?(?: still| also)? (?:must|need to); you should(?= (?:send|submit|sign|return|complete|file|pay))
    """
)
REMINDER = phrases(
    """
    (?:don't|do not) forget to; remember to; be sure to; (?:a |friendly |gentle |quick )*reminder to; try to; mind
    """
)

LET_ME_KNOW = phrases("let (?:me|us) know; tell (?:me|us); advise(?: me| us)?; inform (?:me|us)")
LETS_TALK = phrases(
    r"(?:let's|lets|let us) (?:discuss|talk|chat|speak)(?: about| through| over)?(?! (?:soon|then|later\W*$))"
)
A_CHOICE = phrases(
    r"""
    go ahead; proceed; (?:want|like) (?:me|us) to (?:book|order|send|sign|cancel|pay|buy|submit|file); works?; suits?
    ok; okay; acceptable; convenient; possible; feasible; agree; approve; available; interested
    (?:you|i|we) (?:can|could|should); you(?:'re| are|'ll be| will be) (?:able|free|in|coming); we(?:'re| are) \w+ing
    you(?:'re| are) (?:happy|good); or not; or if; or whether; still; you(?:'d| would)? (?:prefer|rather)
    """
)
AN_OPEN_DOOR = phrases(
    """
    any(?:thing|one)?; questions?; concerns?; issues?; problems?; trouble; otherwise; unclear; help; wrong
    how (?:i|we) can
    """
)
ASKS_TO_BE_TOLD = phrases(
    r"""
    keep (?:me|us) (?:posted|updated|informed|in the loop); get back to (?:me|us); sign off; weigh in; give your
    (?:make|do) (?:it|the (?:call|meeting)|\w+day); (?:double.)?check (?:if|whether); find out; pick (?:a|one)
    (?:give|provide)(?: me| us)? (?:a|an|the) (?:\w+ )?(?:yes|ok|nod|answer|decision|go-ahead|green light)
    (?:get|give|provide|send|share)(?: me| us)? (?:a|an|the|your) (?:\w+ ){0,2}(?:address|availability|dates?|eta
    |headcount|names?|number|price|rundown|status|total|update)(?= (?:as|by|for|of|on|so|today|tomorrow
    |when)\b|\W*$)
    """
)
ENDS_IN_A_QUESTION = phrases("and (?:tell (?:me|us)|let (?:me|us) know|see) (?:if|whether|what|which|who|how)")
OFFERS_TO = phrases("(?:do you |would you )?(?:want|like) (?:me|us) to; shall i")
TAKES_UP_AN_OFFER = phrases(
    r"""
    (?:(?:yes|yeah|yep|ooh?),? )?please(?: do)?(?=\s*(?:[.,!]|$)); (?:yes|yeah),? (?:if you (?:could|can|don't mind))
    (?:yes,? )?that(?:'d| would) be (?:great|lovely|helpful|brilliant|amazing)
    """
)

NOT_A_TASK = phrases(
    r"""
    (?:find|see) (?:the |my |our |a |an )?(?:\w+ ){0,4}(?:attached|enclosed|below|above|herewith)
    see(?! (?:if|whether|what|to)\b); note; be (?:advised|aware|informed|assured|patient|careful|safe|kind|mindful)
    feel free; (?:do not|don't) hesitate
    (?:do not|don't) (?:reply|respond|worry|bother|panic|stress|mind|get me|make me|ask|think|know|have|see|want|need
    |like|feel)
    ignore; disregard; excuse; forgive; pardon; accept (?:my|our); bear; rest assured; enjoy; welcome; refer; allow
    visit our; save the date; keep (?:\w+ ){0,2}for your records; follow us; take a look if
    (?:book|schedule) (?:a |some )?(?:meeting|call|time) with me(?=:| here| at http); leave (?:us )?a review
    consider (?:the environment|this|it); unsubscribe; click; cc(?= @)
    take (?:care|your time|it easy|a break|it from me|my word|the day)
    have (?:a (?:good|great|nice|lovely|safe|wonderful|happy)|fun)
    keep (?:up|it up|in mind|an eye|that in mind|going); get (?:well|some (?:rest|sleep)|this(?=\W*$)|it(?= now,)
    |the (?:feeling|impression|sense))
    give (?:my|our) (?:best|regards|love); give me (?:a )?(?:sec|min)\w*
    give me (?:\d+|five|ten|two|a moment|a few|a bit|a second); tell me about it; say hi; go (?:ahead|for it)(?! and)
    (?:convey|extend|express) (?:my|our)
    (?:pass|send) (?:on |along )?(?:my|our) (?:thanks|regards|best|love|congrat\w+); join (?:me|us) in
    check (?:out|this out); count me; hold (?:on|that thought); stay
    drive safe(?:ly)?; guess; trust me; check your (?:inbox|e?mail|dms?); copy that; call it
    look (?:at (?:that|you)(?=\W*$)|after yourself|forward); use (?:this|the) (?:link|code); thanks?; understand; know
    leave (?:\w+ ){1,4}(?:with|to) me; remind me; tell you; keep (?:this|it) (?:confidential|between)
    (?:reach out|contact|call|ping|shout|e-?mail|give me a (?:call|shout|ring)) (?:\w+ ){0,4}(?:if|with any|should
    |for (?:more|any|further))
    take (?:until|as long|(?:\w+ ){0,2}(?:\w*day|tomorrow|morning|afternoon|week|time) off)
    """
)
LEGAL_FOOTER = phrases(
    r"""
    intended recipient; received this (?:\w+ ){1,2}in error; notify the sender; unsubscribe; privacy policy
    no longer wish; opt out
    """
)
CONDITION = phrases("if; unless; in case; should you; in the event")
OBLIGING_CONDITION = phrases(
    r"""
    if (?:possible|so|not|needed|necessary)
    if you (?:can|could|agree|approve|don't mind|wouldn't mind|haven't|have not|get a|have (?:a (?:mo|min|sec|ch)\w+
    |time))
    if (?:you(?:'re| are)|that's|that is|it's|this is|all is) (?:happy|ok|okay|fine|able|alright|in order|good)
    """
)
REPORTED_SPEECH = phrases(r"(?:he|she|they|who) (?:said|says|asked|wrote|told \w+); (?:was|were) like")

AUXILIARY = either(
    """
    is; isn't; are; aren't; was; were; do; does; did; didn't; don't; doesn't; has; have; can; could; will; would
    should; shall; may; am
    """
)
QUESTION_WORD = either("what; when; where; who; which; why; how; whose; what's; when's; where's; who's; how's")
OPENS_A_QUESTION = phrases(f"{AUXILIARY}; {QUESTION_WORD}; any; anything; want me to; (?:ok|okay) (?:to|if)")
QUESTION_WITHOUT_A_MARK = phrases(
    rf"""
    (?:is|are|was|were|does|did|has|can|could|will|would|should|shall) (?:you|we|i|they|he|she|anyone|someone)
    (?:do|have) (?:you|we|i); is (?:it|there|this|that); are there; any (?:updates?|news|word|progress|luck|eta)
    (?:is|are) (?:the|your|our|my|these|those)(?! \S+$)(?=[^.]*$); (?:was|were) there (?:an?|any\w*)(?=[^.]*$)
    (?=.* yet$)(?!.*(?:n't|\b(?:not|no|never|nothing|nobody|none|to)\b))\w+(?: \S+){{1,12}} yet$
    (?:what|which|how|whose)(?: \w+){{1,2}} {AUXILIARY} (?:you|we|i|they)
    (?:what|when|where|who|which|why|how)(?: time| many| much| long)? {AUXILIARY} (?:you|we|i|they|the|it|this|that
    |your|our|my)
    (?:what|when|where|how)'s (?:the|your|our|my); who(?:'s| is| has) (?:got|\w+ing|the|on); (?:do you )?want me to
    you(?: still| all| guys)? (?:coming|going|free|able|good (?:with|for|to)|ok(?:ay)? (?:with|for|to)|happy (?:with|to)
    |want|planning|joining|done with|available)(?=[^.]*$); (?:by )?how much(?=$| for)
    how (?:many|long|soon|come)(?=(?: \w+){{0,4}}$)
    who (?:\w+ed|left|took|has|had|did|sent|made|put|wants|needs|owns|can)(?= [^.]*$)
    (?:ok|okay|alright) to \w+(?=[^.]*$)
    any (?:idea|chance|thoughts|objections?|preference|reason); (?:ok|okay|alright|mind) if (?:i|we)
    """
)
INVERTED = phrases(
    r"(?P<auxiliary>did|does|has|was|were|(?:can|could|will|would|should)(?= (?:the|your|our|my|it|that|this) ))"
    r" (?:(?:the|your|our|my) )?\S+"
)
"""A question only if a second verb follows: "did the van arrive", but not "did the dishes"."""
SMALL_TALK = phrases(
    r"""
    how (?:are|have) (?:you|things)(?: all)?(?: been| doing| keeping| feeling| going)?(?: today)?(?=\W*$|,)
    how(?:'s| is| was| are| were| did) (?:it going(?=\W*$)|life|everything(?=\W*$)|things
    |(?:the |your )(?:\w+ )?(?:day|week|weekend|family|kids|baby|holiday|vacation|trip|break|weather|flight
    |honeymoon))
    what's (?:up|new|good)(?=\W*$); (?:you|are you) (?:around|there|ok|okay|well|alright|kidding|serious)(?=\W*$)
    (?:got|have) a (?:sec|second|minute|min|moment)(?=\W*$); (?:good|nice|great|fun) (?:weekend|holiday|trip|break)
    (?:weekend|holiday) plans; plans for the (?:weekend|holidays); doing anything; hope (?:you|all|everything)
    and (?:you|yourself)(?=\W*$); (?:see|watch|catch) the (?:game|match|finale)
    any(?:one|body) (?:seen|else|up for|fancy|want)
    """
)
RHETORICAL = phrases(
    r"""
    who (?:knew|knows(?=\W*$)|cares|would have|doesn't|needs); (?:can|would) you (?:believe|imagine); guess what
    what could (?:possibly )?go wrong; why (?:not|bother|me)(?=\W*$)
    why (?:do|does) (?:\w+ ){1,3}(?:always|even|never)
    (?:isn't|wasn't) (?:that|it|this) (?:just )?(?:great|nice|amazing|something|fun|lovely|wonderful|typical|crazy
    |ironic)
    how (?:cool|great|good|hard|crazy|nice|bad|awesome) (?:is|was|can) (?:that|this|it); what on earth
    what the(?=\W*$| hell| heck| f)
    am i right; did you know; do you ever; you know what(?=\W*$|,)
    what(?:'s| is) not to
    what (?:else is new|can i say|was i thinking); where does the time; (?:does that )?makes? sense(?=\W*$)
    ^(?:any )?(?:other |further )?questions; need (?:help|anything); kidding; jk; lol; is it (?:just me|friday yet)
    (?:anything|how) (?:else )?(?:i can|can i) (?:do|help); sound familiar; ever wonder(?:ed)?
    (?:crazy|wild|funny|nice|great|amazing|typical|cool),? (?:right|huh|eh|isn't it); remember (?:when|that time)
    ^(?:that|it) was (?:so |great |good )?\w+, (?:wasn't it|right|eh)
    """
)
ONE_WORD_QUESTIONS = phrases(
    """
    thoughts; eta; status; updates?; approved?; agreed?; ideas; comments; feedback; objections; deal; interested
    ready; possible
    """
)

CHASING = phrases(
    r"""
    any (?:updates?|news|word|progress|luck|joy|movement|eta|thoughts)
    (?:following|follow|chasing|checking) (?:up|in|back)(?= on| about| regarding| again| here|\W*$|\W{2})
    circling back; chasing; bump(?:ing)?(?= this|\W*$); nudge; nudging; reminder; ^ping(?=\W*$)
    still (?:need|waiting|awaiting|outstanding); (?:had|get|got|have) (?:a |the )?(?:chance|time) to
    did you (?:see|get|manage); (?:haven't|have not|not) (?:heard|received); where are (?:we|you) (?:on|with)
    (?:my|the) (?:last|previous|earlier) (?:e?mail|message|note|request); ^eta; ^status
    (?:second|final) (?:request|notice); last call
    top of your inbox; overdue; an update on; (?:the )?status (?:of|on)
    """
)
ASKS_FOR_NEWS = phrases("(?:any|an) (?:updates?|news|word|progress|movement|eta) (?:on|about|with|regarding|for)")
TO_EVERYONE = phrases(
    f"{_ALL}(?= (?:must|needs?|ha(?:s|ve)|is|are)); everyone; everybody; you all; all staff; each of you"
)
TO_ANYONE = phrases("anyone; anybody; someone; somebody; one of you; who")
TO_THE_OTHERS = phrases("(?:others|everyone(?: else)?|all),? please; (?:any|all|each|the rest) of you; anyone else")
GIVES_ITS_OWN_ANSWER = phrases(
    r"""
    because; simple; easy; (?:the )?(?:short )?answer(?: is)?; of course(?: not)?(?=[.!]); turns out
    (?:yes|no|nope)(?=[.!,]); \((?:just )?(?:kidding|joking); (?:just )?(?:kidding|joking); me neither; well(?=,)
    """
)
AWAITS_AN_EVENT = phrases(
    "let (?:me|us) know (?:once|as soon as|when (?:it's|it is|you've|you have|the|they)); come (?:and|out|round)"
)
STATES_A_LIMIT = phrases(
    """
    need(?:s|ed)?; due; deadline; must; ha(?:ve|s) to; closes?; expires?; ideally; at the latest; required; want; ^by
    would be (?:great|good|ideal|helpful|fine); is fine; no later than; cut-?off
    """
)
WAIVES_A_LIMIT = phrases("(?:won't|don't|doesn't|not|no) need; no rush(?! but); rather not")
OFFERS_A_CHOICE = phrases(f"or {AUXILIARY} (?:you|we|i|it|they|that)(?! (?:please|send))")
"""This makes a question of what began like a request."""
NAMES_THE_READER_FOR_WORK = phrases(
    r"""
    assigned (?:\S+ ){0,6}to you; assigned you; you(?:'ve| have| were| are)(?: been)? assigned; assignee:? you
    (?:requested|requests|requesting|needs?|requires?|awaits?|awaiting|pending|waiting (?:for|on)
    |ready for) your (?:\w+ )?(?:review|approval|signature|sign-off|action|response|input|decision)
    (?:review|approval|signature|action|response) (?:\w+ ){0,2}from you; requested changes on your; your turn
    (?:you (?:are|as)|you're) (?:a |an |the )?(?:reviewer|approver|assignee); to you for (?:approval|review|signature)
    (?:sent|asked) you (?:\S+ ){0,5}to (?:review|sign|approve)
    your (?:approval|review|signature) is (?:required|needed)
    """
)
"""How tools say that something is the reader's to do."""
SALES_TALK = phrases(
    r"""
    \w+ like (?:you|yours); we help; our (?:platform|solution|clients|customers); \d+.min(?:ute)?s?; demo; case study
    (?:quick|brief|short|intro) (?:call|chat); free (?:trial|audit|quote|copy|of charge); no obligation; reaching out
    (?:be|you) (?:open to|interested); right person; came across; save (?:up to |you )?\W?\d\S*; \d+ ?(?:%|x); candidate
    a leading; pre-?(?:approved|qualified); chance to win; no fee; our survey
    """
)
AWAY = phrases("out of (?:the )?office; on (?:annual |parental )?leave; (?:limited|no) access to; on my return")
ASKS_IN_ANOTHER_LANGUAGE = Phrases(
    phrases(
        """
        bitte; k[aö]nn(?:st|test) du; könn(?:t?en sie|t ihr); (?:peux|pourrais)-tu; (?:pouvez|pourriez)-vous; merci de
        veuillez; s'il (?:te|vous) plaît; svp; stp; por favor; podrías?; puedes; poderias?; per favore; potresti; puoi
        k[ua]n j(?:e|ij); kunt u; zou je; graag; kan du; vänligen; venligst; proszę; czy możesz; lütfen; пожалуйста
        """
    ).pattern
    + "|ください|お願い|いただけ|请|請|麻烦|주세요|부탁"
)
