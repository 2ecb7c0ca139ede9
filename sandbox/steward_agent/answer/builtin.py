"""The built-in judge answers by extraction: it quotes the evidence and adds no fact of its own."""

from steward_agent.answer import events, lookup
from steward_agent.answer.evidence import read_evidence
from steward_agent.answer.question import Question, read_question
from steward_agent.answer.ranking import Ranking
from steward_agent.answer.terms import is_code, tokens
from steward_protocol.answers import MAX_CITATIONS, MAX_QUESTION, AnswerBatch, AnswerProposal, Search


def propose(batch: AnswerBatch) -> AnswerProposal:
    question = read_question(batch.question, batch.today)
    so_far = _answer(question, batch)
    return so_far.model_copy(update={"searches": _searches(question, batch, so_far)})


def _answer(question: Question, batch: AnswerBatch) -> AnswerProposal:
    evidence = read_evidence(batch, question.until)
    today = question.until or batch.today
    topics = question.parts[:MAX_CITATIONS] or (question.topic,)
    rankings = [Ranking(question, topic, evidence) for topic in topics]
    match question.form:
        case "order":
            return events.order(rankings, today)
        case "each":
            return events.each_in_turn(rankings)
        case "history":
            return events.history(rankings[0])
        case "outcome":
            return events.outcome(rankings[0], today)
        case "yes_no":
            return events.yes_or_no(rankings[0])
        case "assertion":
            return events.confirm(rankings[0])
        case "lookup":
            return lookup.look_up(rankings[0])


def _searches(question: Question, batch: AnswerBatch, so_far: AnswerProposal) -> list[Search]:
    """Once: each thing asked about, without the words that only frame it, and the code that it turns out to have."""
    if batch.searched:
        return []
    queries = [topic.query for topic in question.parts or (question.topic,)]
    if not question.parts and (question.which != "best" or question.form == "history"):
        codes = [token.word for each in so_far.citations for token in tokens(each.quote) if is_code(token.word)]
        queries.append(" ".join(code for code in dict.fromkeys(codes) if code.lower() not in batch.question.lower()))
    shared = (" ".join(queries[turn :: batch.searches_left]).strip() for turn in range(batch.searches_left))
    return [Search(query=query[:MAX_QUESTION], until=question.until) for query in shared if query]
