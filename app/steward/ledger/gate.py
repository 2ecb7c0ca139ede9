"""The intent gate: the only way into `high` without a pin."""

from steward.ledger.obligation import Obligation

OFF_PRIORITY = "not on one of your priorities"
NEW_COLLEAGUE = "with a colleague whom you have not written to"


def why_gate_is_shut(item: Obligation) -> str | None:
    """None when the item passes. Its wording, its tone and its sender's rank play no part."""
    if not item.known:
        return NEW_COLLEAGUE if item.colleague else "from someone you do not know"
    if item.priority is None:
        return OFF_PRIORITY
    if not item.corroborated:
        return f"the conversation does not bear out its link to “{item.priority}”"
    return None
