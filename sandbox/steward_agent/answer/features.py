"""What is known of one passage as an answer to one question."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Features:
    relevance: float
    """The reranker's score, from about -2 to 2. Without the reranker, an estimate from the words in common."""
    odds: float
    """The reader's, from -1.5 to about 1.5. Zero where the reader is missing or is no judge of the question."""
    found: float
    """Search's score for its message, as a share of the best."""
    sentence_cover: float
    """The share of the question's terms that its best sentence has, with rare ones counting for more."""
    passage_cover: float
    """The same for the passage. A term that only its heading has counts half."""
    message_cover: float
    off_topic: bool
    """Its message has hardly a term of the question but those, such as "cost", that name the kind of value wanted."""
    missing_name: bool
    """The question has a name or a code that its message lacks."""
    missing_verb: bool
    """The question says that something was done, and the passage lacks that verb."""
    look_alike: bool
    """The question has "project call", and the sentence "afternoon call", which may be the same thing."""
    rival: bool
    """The question has "north gate", and the sentence "south gate", which is not.

    Or the question has a name such as "Elm Wharf", which other messages have and this one lacks.
    """
    only_planned: bool
    """The question takes as done what the sentence only plans."""
    already_past: bool
    """The question asks when something is to be, and the date had passed when it was written."""
    lacks_value: bool
    """It has no value of the kind asked for, or no reason."""
    exact_value: bool
    unchecked: bool
    """The reader doubts it, and the question asks for no kind of value that code could look for instead."""
    own_contact: bool
    """It has the contact detail asked for, and the question names its writer."""
    asks: bool
    """The sentence is itself a question."""
    change: bool
    is_subject: bool
    is_later: bool
    """It was written after the day asked about."""
