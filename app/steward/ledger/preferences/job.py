"""Keeping the learned rules in step with the votes, and dropping a rule."""

from collections.abc import Iterator

from steward.base.errors import BadInput, NotFound
from steward.base.report import Report
from steward.evidence.identity_links import linked
from steward.ledger.preference_votes import load_votes, set_spent
from steward.ledger.preferences.file import MAX_RULES, change_rules, read_preferences
from steward.ledger.preferences.learning import LIKE_CORRECTIONS, Vote, learn, remaining_support
from steward.ledger.preferences.rule import Rule, rule_for
from steward.store import audit, undo_log
from steward.store.home import Home

AREA = "preferences"


def run(home: Home) -> Report:
    with home.lock("preferences"):
        links, problems = linked(home), read_preferences(home).problems
        news = list(_drop_unsupported(home, load_votes(home, links)))
        for rule in learn(load_votes(home, links)):
            standing = read_preferences(home).rules
            old = rule_for(standing, [rule.subject, *sorted(links.get(rule.subject, ()))], None)
            if old is None and len(standing) >= MAX_RULES:
                problems.append(f"No room to learn “{rule}”: {MAX_RULES} rules is the limit. See `steward prefs`.")
            else:
                news += _adopt(home, rule, old)
    return Report(" ".join(news), {"changed": len(news)} if news else {}, problems)


def update_rules(home: Home) -> Report:
    """As `run`, for work that has already succeeded: a file that cannot be changed is a problem, and no failure."""
    try:
        return run(home)
    except (BadInput, OSError) as error:
        return Report(problems=[f"Your preferences were not updated: {error}"])


def drop_rule(home: Home, subject: str) -> Rule:
    """Delete the rule about a person or channel."""
    for rule in read_preferences(home).rules:
        if subject.strip().casefold().removeprefix("#") == rule.subject.casefold().removeprefix("#"):
            change_rules(home, drop_subjects=[rule.subject])
            with home.transaction():
                undo_log.add_step(home, AREA, subject=rule.subject, direction=rule.direction, votes=rule.corrections)
                audit.record(home, "preference_dropped", direction=rule.direction)
            return rule
    raise NotFound(
        f"There is no preference about {subject!r}.",
        step="`steward prefs` lists them.",
        web_step="Preferences lists them.",
    )


def take_back(home: Home, step: int) -> str:
    """Put back a rule that the owner dropped, in place of any that they have had about its subject since."""
    dropped = undo_log.details_of(home, step)
    rule = Rule(dropped["direction"], dropped["subject"], tuple(dropped["votes"]))
    change_rules(home, add=[rule], drop_subjects=[rule.subject])
    audit.record(home, "preference_restored", direction=rule.direction)
    return f"The preference “{rule}” is back."


def _adopt(home: Home, rule: Rule, old: Rule | None) -> list[str]:
    news = []
    # The file first: after a kill between the two, the next run finds the rule there and only spends.
    if old is None:
        change_rules(home, add=[rule])
        news.append(f"Learned the preference “{rule}”.")
    elif old.direction != rule.direction:
        change_rules(home, drop_subjects=[old.subject])
        news.append(f"Dropped the preference “{old}”, as you now correct the other way.")
    with home.transaction():
        set_spent(home, rule.corrections, spent=True)
        audit.record(home, "preference_compiled", direction=rule.direction, correction=rule.corrections[-1])
    return news


def _drop_unsupported(home: Home, votes: list[Vote]) -> Iterator[str]:
    """A learned rule goes when fewer than three votes still count for it. Those few may then count again."""
    for rule in read_preferences(home).rules:
        support = remaining_support(rule, votes)
        if support is None or len(support) >= LIKE_CORRECTIONS:
            continue
        with home.transaction():
            set_spent(home, support, spent=False)
            audit.record(home, "preference_yielded", direction=rule.direction, correction=rule.corrections[-1])
        change_rules(home, drop_subjects=[rule.subject])
        taken_back = any(not each.stands for each in votes if each.correction in rule.corrections)
        why = "took back a correction behind it" if taken_back else "have written to them since"
        yield f"Dropped the preference “{rule}”, as you {why}."
