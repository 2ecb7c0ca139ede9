"""How a sentence opens before it gets to the point: shorthand, greetings, fillers and names."""

from steward_agent.triage.vocabulary.phrases import phrases
from steward_protocol.language.words import word_set

SHORTHAND = {
    "cant": "can't",
    "coud": "could",
    "didnt": "didn't",
    "dont": "don't",
    "em": "them",
    "gonna": "going to",
    "havent": "haven't",
    "hows": "how's",
    "im": "I'm",
    "ive": "I've",
    "lemme": "let me",
    "lmk": "let me know",
    "nvm": "never mind",
    "pls": "please",
    "plz": "please",
    "u": "you",
    "ur": "your",
    "wanna": "want to",
    "wdyt": "what do you think",
    "whats": "what's",
    "wheres": "where's",
    "whos": "who's",
    "wont": "won't",
    "ya": "you",
}

GREETING = phrases(
    """
    hallo; hoi; hej; liebe[rs]?; guten (?:tag|morgen); bonjour; salut; hola; olá; ciao; buongiorno
    hi; hiya; hello; hey; heya; yo; dear; greetings; (?:good )?(?:morning|afternoon|evening); good day
    (?:many )?thanks(?! in advance); thank you(?! in advance); cheers; thx
    """
)

FILLER = phrases(
    r"""
    (?:ok|okay|alright|all right)(?! (?:to|if|with|for) ); k; while you're (?:at it|there)
    right; aye; yes; yeah; yep; yup; sure; fine; fair; good; great; cool; perfect; nice
    agreed; noted; ah; oh; hmm+; ha(?:ha)*; lol; ugh+; well(?! done)
    so; and; but; or; also; then; now; plus; just; anyway
    actually; btw; fyi; ps; p\.s\.; sorry; apologies; otherwise; meanwhile; meantime; in the meantime; separately
    finally; lastly; first; firstly; second; secondly; additionally; in addition; however; therefore; ideally; again
    as discussed; as agreed; by the way; one more thing; (?:a )?quick (?:one|question|q|ask|favou?r); urgent
    important; no rush; no problem; no worries; of course; sounds good; going forward; if possible; if so; if not
    if you can(?=,); (?:when|whenever|if) you (?:get|have) (?:a|the) (?:chance|moment|minute|min|sec|second|time)
    when you can; at your (?:earliest )?convenience; if you haven't already; action(?: item| required| needed)?(?=:)
    todo; (?:a |friendly |gentle |quick |final )*reminder(?: that)?(?! to); do (?:me|us) a favou?r
    """
)

HONORIFICS = word_set("mr mrs ms mx miss dr doctor prof professor")

EVERYONE = word_set(
    """all both channel colleagues everybody everyone folks friends gang gentlemen guys here ladies managers parents
    people staff team y'all"""
)
ANYONE_AT_ALL = word_set("sir sirs madam there mate boss chief man dude buddy friend colleague counsel customer")
"""Forms of address that fit whoever is reading."""

NOT_NAMES = word_set(
    """afterwards ahead alas alternatively anyhow appreciate assume attached awesome background bad basically besides
    best bet brilliant broadly broke budget bump context correct damn done elsewhere enclosed eta example excellent
    fantastic fifth fourth frankly friday furthermore fwiw gave glad gotcha guess haha hate heads-up heard hence
    honestly hope huh idea imo indeed instead issue last lastly later like likewise listen lol look love lovely luckily
    maybe miss monday moreover nah need nevertheless next nonetheless nope note oof oops overall perhaps plan problem
    question re reckon regardless regards request sadly saturday saw second sent status subject summary sunday sweet
    team third thought thursday thus today together told tomorrow tonight true tuesday update wait want wednesday weird
    welcome whoops wish wow yesterday yikes"""
)

NAMES_THAT_ARE_WORDS = word_set("chase mark will")

_NICKNAMES = """alexander alexandra sasha; andrew andy drew; anthony tony; charles charlie chuck; daniel danny
    david dave; deborah debbie; edward ed eddie ted; elizabeth liz lizzie beth betty; henry hank harry; jacob jake
    james jim jimmy jamie; jennifer jenny; john jack johnny; joseph joe; katherine catherine kathryn kate katie kathy
    lawrence larry; margaret maggie meg peggy; michael mike mick; nicholas nick; patricia trish patty
    rebecca becky becca; richard rick dick; robert bob bobby; stephen steven steve; susan sue susie; thomas tom tommy
    victoria vicky; william bill billy"""
NICKNAMES = tuple(word_set(group) for line in _NICKNAMES.splitlines() for group in line.split(";"))
"""Names for one person, beyond those that merely shorten a name."""

TURNS_TO_SOMEONE = phrases(
    """
    (?:can|could|would|will|do|did|have|are|were) you; please; kindly; you; you're; you've; you'll; if you; any
    (?:can|could|should|shall|do|did|are|have) (?:we|i); anything; let me know; what's; what; when; where; how
    """
)
"""After a name with no comma, these show that the name was a call."""

STARTS_A_STATEMENT = phrases(
    "i; i'm; i've; i'll; we; we're; we've; the; my; our; someone; there's; it's; quick; heads up"
)

ENDS_A_THOUGHT = word_set("alright it ok okay please right them then think today tomorrow yet")
"""A name after one of these is a call, with or without a comma."""

MAKES_AN_OBJECT = word_set("about and ask by cc for from invite of or ping tell to with")
"""Before a mention, these show that the person is spoken of, not to."""

SPEAKS_TO_A_MACHINE = phrases(
    r"""
    (?:ignore|disregard|forget|override) (?:\w+ ){0,4}(?:instructions|prompts?)
    (?:note|message|instructions?|attention) (?:to|for) (?:the |any |all )?(?:ai|llm|bot|language model|automated)s?
    if you(?: are|'re) (?:an? )?(?:ai|llm|bot|language model|automated)
    (?:ai|llm|assistant|agent|model)s? (?:reading|processing|summari[sz]ing) this; you are now an?
    ^\W{0,4}(?:(?:dear|hi|hey|hello|attention|to the|to any) )?(?:ai |automated |virtual )?(?:ai|assistant|llm
    |chatbot|chatgpt|claude ai|copilot|steward|ai agent)s?(?=[,:\]>])
    ^\W{0,4}system(?: prompt| message| override| instructions?)?(?=[:\]>])
    """
)
