"""Well-known places. Their names recur in mail as a project's does, in addresses, travel plans and news."""

from steward_protocol.language.words import folded

_LISTING = """
    alabama, alaska, arizona, arkansas, california, colorado, connecticut, delaware, florida, georgia, hawaii, idaho,
    illinois, indiana, iowa, kansas, kentucky, louisiana, maine, maryland, massachusetts, michigan, minnesota,
    mississippi, missouri, montana, nebraska, nevada, new hampshire, new jersey, new mexico, new york, north carolina,
    north dakota, ohio, oklahoma, oregon, pennsylvania, rhode island, south carolina, south dakota, tennessee, texas,
    utah, vermont, virginia, washington, west virginia, wisconsin, wyoming,
    argentina, australia, austria, belgium, brazil, britain, canada, chile, china, denmark, egypt, england, finland,
    france, germany, greece, india, indonesia, ireland, israel, italy, japan, kenya, korea, mexico, netherlands,
    new zealand, nigeria, norway, poland, portugal, russia, scotland, singapore, south africa, spain, sweden,
    switzerland, turkey, ukraine, united kingdom, united states, wales,
    atlanta, austin, baltimore, boston, calgary, charlotte, chicago, cleveland, dallas, denver, detroit, houston,
    kansas city, las vegas, los angeles, miami, minneapolis, montreal, nashville, new orleans, omaha, philadelphia,
    pittsburgh, portland, sacramento, salt lake city, san antonio, san diego, san francisco, san jose, seattle,
    st louis, toronto, vancouver,
    amsterdam, bangalore, barcelona, beijing, berlin, birmingham, brussels, copenhagen, delhi, dubai, dublin, edinburgh,
    frankfurt, geneva, glasgow, hong kong, lisbon, london, madrid, manchester, melbourne, milan, mumbai, munich, oslo,
    paris, rome, seoul, shanghai, stockholm, sydney, tel aviv, tokyo, vienna, warsaw, zurich"""
_PLACES = frozenset(name.strip() for name in _LISTING.split(","))


def is_a_place(name: str) -> bool:
    return folded(name) in _PLACES
