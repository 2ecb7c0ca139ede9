"""Everyday English that the built-in answerer knows. Nothing here belongs to one trade."""

from steward_protocol.language.words import word_set

_FORMS = """begin began begun,break broke broken,bring brought,build built,buy bought,choose chose chosen,come came,
    drive drove driven,eat ate,fall fell,find found,fly flew flown,give gave given,go went gone goes,hear heard,
    hold held,keep kept,know knew known,lead led,lose lost,make made,meet met,pay paid,run ran,say said,see saw seen,
    sell sold,send sent,sit sat,speak spoke spoken,spend spent,take took taken,teach taught,tell told,think thought,
    win won,withdraw withdrew withdrawn,write wrote written,person people"""
IRREGULAR = {form: base for base, *forms in map(str.split, _FORMS.split(",")) for form in forms}

# Two words that act as one, and the word that they stand for.
PHRASES = {
    ("sign", "off"): "approve",
    ("green", "light"): "approve",
    ("turn", "down"): "reject",
    ("call", "off"): "cancel",
    ("go", "out"): "send",
    ("go", "live"): "launch",
    ("come", "in"): "arrive",
    ("come", "through"): "issue",
    ("show", "up"): "arrive",
    ("turn", "up"): "arrive",
    ("wrap", "up"): "complete",
    ("look", "after"): "handle",
    ("take", "over"): "handle",
    ("in", "charge"): "handle",
}

# What can become of a thing. A question that uses one of these takes for granted that it happened.
OUTCOMES = (
    "approve approval authorize accept grant agree",
    "reject rejection decline deny refuse",
    "pass succeed",
    "fail failure",
    "cancel scrap withdraw",
    "complete finish done",
    "close resolve fix repair",
    "arrive deliver delivery eta land receive",
    "issue",
    "sign",
    "pay",
    "launch release publish",
    "send dispatch ship",
)

OPPOSITES = (("approve", "reject"), ("pass", "fail"))

ALIKE = (
    *OUTCOMES,
    "cost price rate fee charge quote",
    "schedule book plan",
    "due deadline cutoff",
    "move shift push postpone delay slip reschedule change drop rise increase reduce",
    "start begin join",
    "end expire",
    "buy purchase order",
    "handle own run lead manage responsible cover oversee oversight",
    "hire recruit",
    "keep hold retain",
    "talk speak",
    "propose suggest idea",
    "outstanding remain left pending",
    "lose missing misplace vanish",
    "break dead die",
    "need require want",
    "vacation holiday leave",
    "venue location place",
    "supplier vendor",
    "client customer",
    "day daily",
    "week weekly",
    "month monthly",
    "year yearly annual",
)

# Words that say what sort of answer is wanted, or that something was said. The evidence need not repeat them.
FRAME = word_set(
    """status state position situation news update latest current currently value figure number amount date
    time name detail information kind type reason cause outcome result happen say tell give mention identify cite
    report note state describe refer list know remind exactly immediately specifically regarding according many long
    often go come make take put use set supposed expect schedule book plan end originally initially first earlier
    previously actually finally recent recently right true correct thing one ask suggest propose big far old back
    decide decision provide specify indicate confirm associate relate involve reference work document item company
    firm organization problem sequence count last stage summarize summary total"""
)

NUMBERS = word_set(
    """two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen
    nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand dozen"""
)
