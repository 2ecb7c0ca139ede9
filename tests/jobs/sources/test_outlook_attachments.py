"""Outlook's attachments are read only once the operator has approved those reads."""

import pytest

from steward.base.errors import Untrusted
from steward.boundary import optional_reads
from steward.evidence.attachments import stored
from steward.jobs.extract import job
from steward.jobs.sources import arrival, integrity
from steward.recall import records
from tests.attached import pdf


def files_of(home, mail):
    ref = "mail:" + mail["internetMessageId"].strip("<>")
    return {each.name: each.pages[0].text if each.pages else each.state for each in records.get(home, ref).attachments}


def test_files_come_after_approval_are_bound_and_go_with_their_mail(home, services, graph):
    earlier = graph.deliver("", hasAttachments=True)
    graph.attach(earlier, "lease.pdf", pdf("Rent is 900"))
    graph.attach(earlier, "logo.png", b"x", contentType="image/png", isInline=True)
    graph.attach(earlier, "huge.pdf", b"x", size=2**23)
    graph.attach(earlier, "Shared plan", b"", **{"@odata.type": "#microsoft.graph.referenceAttachment"})
    assert services.collect().problems == []
    assert files_of(home, earlier) == {"attachment": "missing"}
    assert not any("attachments" in call.path for call in graph.calls)

    optional_reads.allow(home, "attachments")
    with pytest.raises(Untrusted, match=r"messages/\*/attachments"):
        services.collect()
    services.approve()
    later = graph.deliver("Notes.", hasAttachments=True)
    graph.attach(later, "notes.txt", b"Ramp")
    assert services.collect().problems == []
    job.run(home)
    assert files_of(home, earlier) == {"lease.pdf": "Rent is 900", "huge.pdf": "too_large", "Shared plan": "other_kind"}
    assert files_of(home, later) == {"notes.txt": "Ramp"}
    assert "[file: lease.pdf]" in services.texts()[1]
    assert arrival.trace(home, "mail:" + later["internetMessageId"].strip("<>")).ok

    graph.purge(later)
    reads = sum("attachments" in call.path for call in graph.calls)
    services.collect()
    assert (reads, sum("attachments" in call.path for call in graph.calls)) == (4, 4)
    assert stored.counts(home)["read"] == 1
    assert integrity.check(home).problems == []
    home.db.execute("UPDATE attachments SET text = 'Rent is 90' WHERE name = 'lease.pdf'")
    assert "attachments were altered" in integrity.check(home).problems[0]
    assert not arrival.trace(home, "mail:" + earlier["internetMessageId"].strip("<>")).ok
