"""The preferences job, and dropping a rule."""

from steward.base.errors import NotFound
from steward.base.report import Report
from steward.ledger.preference_votes import spend, unspent_stances
from steward.ledger.preferences.file import MAX_RULES, change_rules, read_preferences
from steward.ledger.preferences.learning import learn
from steward.ledger.preferences.rule import Rule
from steward.store import audit
from steward.store.home import Home


def run(home: Home) -> Report:
    news, problems = [], read_preferences(home).problems
    for rule in learn(unspent_stances(home)):
        standing = {each.subject: each for each in read_preferences(home).rules}
        old = standing.get(rule.subject)
        if old is None and len(standing) >= MAX_RULES:
            problems.append(f"No room to learn “{rule}”: {MAX_RULES} rules is the limit. See `steward prefs`.")
            continue
        # The file first: after a kill between the two, the next run finds the rule there and only spends.
        if old is None:
            change_rules(home, add=[rule])
            news.append(f"Learned the preference “{rule}”.")
        elif old.direction != rule.direction:
            change_rules(home, drop_subjects=[old.subject])
            news.append(f"Dropped the preference “{old}”, as you now correct the other way.")
        with home.transaction():
            spend(home, rule.corrections)
            audit.record(home, "preference_compiled", direction=rule.direction, correction=rule.corrections[-1])
    return Report(" ".join(news), {"changed": len(news)} if news else {}, problems)


def drop_rule(home: Home, subject: str) -> Rule:
    """Delete the rule about a person or channel."""
    for rule in read_preferences(home).rules:
        if subject.strip().casefold().removeprefix("#") == rule.subject.casefold().removeprefix("#"):
            change_rules(home, drop_subjects=[rule.subject])
            audit.record(home, "preference_dropped", direction=rule.direction)
            return rule
    raise NotFound(
        f"There is no preference about {subject!r}.",
        step="`steward prefs` lists them.",
        web_step="Preferences lists them.",
    )
