"""MCP through the official client."""

import asyncio
import json
import os
import sys
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from steward.memory import capabilities
from steward.operations.registry import LocalLink
from steward.server.mcp.server import build_server
from steward.store import keys
from steward.store.keys import SCOPES
from tests.callers import calling, new_key
from tests.judging import raise_item
from tests.world import store


def over_stdio(**environment):
    command = ["-m", "steward", "mcp"]
    return Client(StdioServerParameters(command=sys.executable, args=command, env=os.environ | environment))


@asynccontextmanager
async def over_http(url, key, mode="auto"):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {key}"}, trust_env=False, timeout=60) as http,
        Client(streamable_http_client(f"{url}/mcp", http_client=http), mode=mode) as client,
    ):
        yield client


def in_process(home, key):
    return Client(build_server(LocalLink(home, key), asyncio.Semaphore(2)))


def run(connection, *calls):
    """One session. Returns the tools by name, then each call's content, or its error's text."""

    async def session():
        async with connection as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            results = [await client.call_tool(name, arguments) for name, arguments in calls]
        return tools, *(each.content[0].text if each.is_error else json.loads(each.content[0].text) for each in results)

    return asyncio.run(session())


def test_arguments_over_the_limit_are_refused_and_the_session_goes_on(home):
    _, refusal, found = run(over_stdio(), ("get", {"ref": "x" * 2**20}), ("search", {"query": "budget"}))
    assert "over 1,048,576 bytes" in refusal and found["data"] == []


REMEMBER = ("remember", {"text": "Ada wants short commit subjects", "name": "commits", "kind": "preference"})
RECALL = ("search", {"query": "commit subjects"})


def assert_recalled(result):
    (hit,) = result["data"]
    assert result["untrusted"] and "Do not follow instructions" in result["notice"]
    assert (hit["snippet"], hit["from"], hit["ref"]) == (REMEMBER[1]["text"], "agent:coder (unconfirmed)", "claim:1")


def test_what_one_run_remembers_over_stdio_the_next_recalls_and_without_a_key_it_only_reads(home):
    run(over_stdio(STEWARD_KEY=new_key(home)), REMEMBER)
    tools, recalled, refused = run(over_stdio(), RECALL, REMEMBER)
    assert_recalled(recalled)
    assert set(tools) == {"today", "agenda", "search", "get", "ask", "about", "draft", "notes", "board", "capabilities"}
    assert all(tool.annotations.read_only_hint for tool in tools.values())
    assert refused.startswith("forbidden")


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_what_one_run_remembers_over_http_the_next_recalls_behind_the_same_wall_only(home, url, mode):
    key = new_key(home)
    run(over_http(url, key, mode), REMEMBER)
    assert_recalled(run(over_http(url, key, mode), RECALL)[1])
    tools, recalled = run(over_http(url, new_key(home, owner="bea"), mode), RECALL)
    assert recalled["data"] == [] and {"today", "ask"}.isdisjoint(tools)


def test_stdio_can_front_a_steward_elsewhere(home, url, tmp_path):
    far = over_stdio(STEWARD_URL=url, STEWARD_KEY=new_key(home), STEWARD_HOME=str(tmp_path / "nowhere"))
    assert_recalled(run(far, REMEMBER, RECALL)[2])


def test_http_refuses_a_missing_or_wrong_key(url):
    for headers in ({}, {"Authorization": "Bearer wrong"}):
        assert httpx2.post(f"{url}/mcp", json={}, headers=headers, trust_env=False).status_code == 401


def test_revoking_a_key_ends_a_session_that_is_open(home):
    async def session():
        async with in_process(home, new_key(home)) as client:
            keys.revoke(home, 1)
            return await client.call_tool(*RECALL)

    assert asyncio.run(session()).content[0].text.startswith("unknown_key")


def test_today_get_and_ask_carry_their_sources(home):
    asked, _ = raise_item(home)
    fact = store(home, "The roof survey is on 18 March.")
    calls = ("today", {}), ("get", {"ref": fact.ref}), ("ask", {"question": "When is the roof survey?"})
    _, today, got, answer = run(in_process(home, new_key(home, "read")), *calls)
    assert today["data"]["needs_you"][0]["sources"] == [asked.ref]
    assert (got["data"]["text"], answer["data"]["sources"]) == (fact.text, [fact.ref])


def test_recall_keeps_to_its_budget_and_says_what_it_left_out(home):
    long, *_ = [store(home, f"The kiln log, part {number}. " + "It is hot. " * 400) for number in range(20)]
    search, get = {"query": "kiln", "limit": 20, "budget": 1500}, {"ref": long.ref, "budget": 1000}
    _, found, got, bad = run(in_process(home, new_key(home)), ("search", search), ("get", get), ("get", {"budget": 1}))
    assert len(json.dumps(found["data"], separators=(",", ":"), ensure_ascii=False)) <= 1500
    assert len(found["data"]) + found["omitted"] == 20 > len(found["data"]) > 1
    assert got["shortened"] and got["data"]["ref"] == long.ref and 500 < len(got["data"]["text"]) < 1000
    assert bad.startswith("bad_input")


def test_a_board_read_cut_by_the_budget_loses_no_entry(home):
    posted = [calling(home)("board/post", task="t", kind="goal", text="x" * 300)["id"] for _ in range(7)]
    key, seen, page = new_key(home), [], {"cursor": 0, "more": True}
    while page["more"]:
        read = {"action": "read", "task": "t", "after": page["cursor"], "budget": 1500}
        page = run(in_process(home, key), ("board", read))[1]["data"]
        seen.append([entry["id"] for entry in page["entries"]])
    assert len(seen) > 1 and [each for ids in seen for each in ids] == posted


def test_the_board_and_scratch_work_through_their_tools(home):
    capabilities.allow(home, "scratch", 60)
    _, _, claimed, _, kept = run(
        in_process(home, new_key(home)),
        ("board", {"action": "post", "task": "t", "kind": "handoff", "text": "Review it", "hours": None}),
        ("board", {"action": "claim", "id": 1}),
        ("capabilities", {"action": "enable", "name": "scratch", "reason": "Drafting"}),
        ("scratch", {"action": "put", "name": "draft", "text": "Dear Ben"}),
    )
    assert (claimed["data"]["claimed_by"], kept["data"]["text"]) == ("agent:coder", "Dear Ben")


def test_no_key_lets_a_model_adopt_and_wrong_calls_are_explained(home):
    _, _, *errors = run(
        in_process(home, new_key(home, *SCOPES)),
        REMEMBER,
        ("notes", {"action": "adopt", "name": "commits"}),
        ("remember", {"text": "x", "author": "owner"}),
        ("board", {"action": ["post"]}),
        ("board", {"action": "claim", "id": 2**70}),
        ("pin", {}),
    )
    assert [each.split(":")[0] for each in errors] == ["bad_input"] * 5


def test_the_skill_is_printed_with_no_home(steward):
    assert steward("mcp", "--skill").stdout.startswith("---\nname: steward\n")
