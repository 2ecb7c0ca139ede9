"""Where a mail may open in Outlook on the web."""

import re

_OUTLOOK_LINK = re.compile(r"https://outlook\.(?:office365\.(?:com|us)|office\.com|live\.com)/[!-~]{1,1000}")


def is_outlook_link(link: object) -> bool:
    return isinstance(link, str) and _OUTLOOK_LINK.fullmatch(link) is not None
