"""Questions to `ask` that want a summary."""

import re

from steward.base.errors import BadInput, NotFound
from steward.memory.claim_text import day
from steward.operations.about.composing import about
from steward.recall.answers.answer import Answer
from steward.store.home import Home

_WANTS_A_SUMMARY = re.compile(
    r"(?:(?:please|can you|could you) )*"
    r"(?:summari[sz]e|sum up|recap|(?:give me )?(?:an? )?(?:summary|recap|overview) of"
    r"|(?:catch me up|bring me up to (?:date|speed)|brief me|fill me in) (?:on|about|with))"
    r" (?P<subject>.+?)(?:,? (?:for me|please))*[.?!]*",
    re.IGNORECASE,
)


def answer_with_summary(home: Home, question: str, *, use_model: bool = True) -> Answer | None:
    """None unless the question asks for a summary of something that `about` can find."""
    if not (asked := _WANTS_A_SUMMARY.fullmatch(" ".join(question.split()))):
        return None
    try:
        summary = about(home, re.sub(r"(?i)\Athe (?!thread )", "", asked["subject"]), use_model=use_model)
    except NotFound:
        return None
    except BadInput as error:
        return Answer(str(error), abstained=True, outcome="unsure")
    if not summary.sections:
        return None
    told = [summary.subject]
    for section in summary.sections:
        told.append(f"{section.heading}:")
        told += [f"- {line.text} ({line.by}{', a stranger' * line.stranger}, {day(line.at)})" for line in section.lines]
    sources = dict.fromkeys(ref for section in summary.sections for line in section.lines for ref in line.sources)
    return Answer(
        "\n".join(" ".join(line.split()) for line in told),
        sources=tuple(sources),
        answered_by=summary.written_by,
        outcome="answered",
        notices=(*summary.notices, "`steward about` gives each line with its source."),
    )
