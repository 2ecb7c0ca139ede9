"""Words that show what sort of message a sentence stands in. Each is a signal for the scorer, and decides nothing."""

from steward_agent.triage.vocabulary.phrases import phrases
from steward_protocol.language.words import word_set

FRIENDLY_WORDS = word_set(
    """baby beach beer birthday boys brother congrats congratulations dad dog famous family friend fun funny game girls
    golf ha haha happy holiday honey hug hugs husband kids laugh lol love lovely luck mate miss mom mother mum nap party
    pizza proud relax rest sister sleep smile sweetheart sweetie vacation weekend wife wine wishes wonderful wow
    yourself"""
)
WORK_WORDS = word_set(
    """account agenda agreement amendment analysis approval audit bid board budget claim client comments contract cost
    customer data deal deck details document documents draft estimate figures file filing forecast form invoice invoices
    issue lease legal letter list meeting memo model numbers order payment permit plan policy presentation price project
    proposal quote rate report review schedule signature slides spreadsheet status summary supplier ticket version"""
)
STANDING_NOTICE = phrases(
    r"""
    (?:all|any|future) (?:\w+ )?(?:correspondence|communications?|enquiries|inquiries|invoices|queries|remittances)
    (?:bank|account|payment) details; fraud\w*; cyber ?\w*; phishing; suspicious; viruses; working (?:hours|pattern|day)
    (?:the|this|external|unknown|unverified) sender; expecting this
    outside (?:of )?(?:the|your|our) (?:organi\w+|company)
    (?:print|printing|received?) this e-?mail; click (?:on )?(?:any )?links; our (?:reference|terms); obliged to
    meeting (?:id|options|number); passcode; dial.in; join (?:the |a |\w+ )?meeting; join (?:by|on|with|from); need help
    """
)
"""The language of footers, banners and joining instructions."""
WANTS_TO_TALK = phrases(
    """
    (?:let's|lets|let us|we should|we need to|can we) (?:discuss|talk|meet|get together|go over|finish|have)
    see me; call me; give me a (?:call|ring); touch base
    """
)
