"""A seeded slice of scripts/break-faults."""

from random import Random

import pytest

from tests.faults import damage, faults, works
from tests.faults.child import import_steward
from tests.faults.site import Site

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


@pytest.fixture(scope="module")
def settled(tmp_path_factory):
    import_steward()
    site = Site(tmp_path_factory.mktemp("settled"))
    site.settle_in()
    return site.home


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


@pytest.mark.parametrize("name", ["import", "watching", "page writing", "migration"])
def test_work_survives_kills_a_full_disk_a_read_only_home_and_a_rival(site, settled, name):
    random = Random(name)
    with works.prepared(site, settled, name) as work:
        faults.kills(site, work, random, 2)
        faults.full_disk(site, work, random, 1, may_mount=False)
        faults.read_only(site, work, may_mount=False)
        faults.two_at_once(site, work)


def test_a_killed_export_leaves_no_mail_behind_and_can_be_made_again(site, settled):
    with works.prepared(site, settled, "export") as work:
        faults.kills(site, work, Random(1), 1)


@pytest.mark.parametrize("name", damage.DAMAGE)
def test_a_damaged_or_newer_store_is_refused_untouched(site, settled, name):
    damage.refused_untouched(site, settled, name, Random(name))
