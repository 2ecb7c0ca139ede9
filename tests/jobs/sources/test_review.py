"""What `policy review` says of a connected source's profile."""

import json

from steward_broker.state import State

OTHER_HOST = "https://login.microsoftonline.us"


def move_sign_in(services, to=OTHER_HOST):
    profile = services.profiles["outlook"]
    before = profile.read_text()
    profile.write_text(before.replace(services.entra.url, to))
    return lambda: profile.write_text(before)


def as_release_0_1_left_it(home):
    (home.path / "broker/pin-outlook-profile.json").unlink()
    vault = State(home.path).vault
    approval = vault.get("approval")
    facts = [fact for fact in approval["facts"] if not fact.startswith(("outlook.sign_in:", "outlook.api:"))]
    assert len(facts) == len(approval["facts"]) - 2
    vault.put("approval", approval | {"facts": facts})


def test_an_edited_sign_in_host_is_shown_as_a_diff_and_fails_the_check(services, graph, steward):
    assert f"signs in at {services.entra.url}" in steward("policy", "review", "--check").output
    undo = move_sign_in(services)
    shown = steward("policy", "review").output
    assert f"- outlook.sign_in: {services.entra.url}\n  + outlook.sign_in: {OTHER_HOST}" in shown
    assert "nothing has changed" not in shown
    steward("policy", "approve", "--yes")
    changes = json.loads(steward("policy", "review", "--check", "--json", code=4).stdout)["changes"]
    assert f"+ outlook.sign_in: {OTHER_HOST}" in changes
    undo()
    assert "nothing has changed" in steward("policy", "review", "--check").output


def test_a_profile_that_is_gone_fails_the_check(services, graph, steward):
    services.profiles["outlook"].unlink()
    assert "cannot be read" in steward("policy", "review", "--check", code=4).output


def test_an_approval_that_names_no_hosts_keeps_working(home, services, graph, steward):
    as_release_0_1_left_it(home)
    graph.deliver("Still collected")
    services.collect()
    assert services.texts() == ["Still collected"]
    steward("policy", "review", "--check")
    move_sign_in(services)
    assert f"- outlook.sign_in: {services.entra.url}" in steward("policy", "review", "--check", code=4).output


def test_a_profile_edited_before_the_upgrade_shows_its_new_host(home, services, graph, steward):
    as_release_0_1_left_it(home)
    move_sign_in(services)
    assert f"+ outlook.sign_in: {OTHER_HOST}" in steward("policy", "review", "--check", code=4).output
