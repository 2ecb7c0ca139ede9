import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect

from steward.evidence.message import Addressee
from steward.ledger.linking import add_priority
from steward.ledger.listing import list_items
from steward.memory import catalogue, corrections, page_files
from tests.callers import agent
from tests.judging import raise_item
from tests.memory.office import CARA, WHARF
from tests.server.web.scenes import PAGES, read_the_mail, requests, site_walk, statuses, wharf
from tests.world import ME, need, store

pytestmark = pytest.mark.browser

AXE = Path(__file__).parents[3] / ".venv/axe-core/axe.min.js"
SERIOUS_FINDINGS = """async () => (await axe.run({ resultTypes: ["violations"], preload: false })).violations
  .filter((each) => ["serious", "critical"].includes(each.impact))
  .map((each) => `${each.id}: ${each.nodes[0].html}`)"""
SMALL_TARGETS = """() => [...document.querySelectorAll("button, summary, select, .tick, nav a, .fields input")]
  .filter((each) => each.checkVisibility() && each.getBoundingClientRect().height < 44).map((each) => each.outerHTML)"""
OVERFLOW = "() => document.documentElement.scrollWidth - document.documentElement.clientWidth"


@pytest.fixture
def neighbour():
    """Another server on this machine, which records what it is asked for."""

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append((self.path, self.headers.get("Cookie")))
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(b"<p>Next door")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Recorder) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def row(page, words):
    return page.locator("[data-item]").filter(has_text=words)


def test_a_morning_with_the_mouse(home, open_page):
    wharf(home)
    page = open_page()
    budget = row(page, "budget")
    expect(budget).to_contain_text("On your priority “Elm Wharf”")
    budget.get_by_role("link", name="Could you review").click()
    expect(page.locator("mark")).to_have_text("Could you review the Elm Wharf budget?")
    page.get_by_role("button", name="Done").click()
    expect(page.get_by_role("button", name="Reopen")).to_be_visible()

    page.get_by_role("link", name="Today").click()
    expect(budget).to_have_count(0)
    row(page, "drawings").get_by_label("More corrections").click()
    page.get_by_role("button", name="Snooze until next week").click()
    expect(page.get_by_role("status")).to_contain_text("Snoozed until Mon 15 Mar")
    page.get_by_role("button", name="Undo").click()
    expect(row(page, "drawings")).to_be_focused()
    page.get_by_role("region", name="Closed by itself").get_by_role("button", name="Reopen").click()
    expect(page.get_by_role("region", name="Needs you")).to_contain_text("leave")
    assert sorted(statuses(home).values()) == ["done", "open", "open"]

    page.get_by_role("region", name="Changed since").get_by_role("link", name="Elm Wharf").click()
    line = page.locator(".line").filter(has_text="17 May")
    line.get_by_text("Edit").click()
    line.get_by_label("In your words").fill("The handover is on 24 May.")
    page.keyboard.press("Enter")
    expect(page.locator(".timeline li").first).to_contain_text("24 May")

    page.get_by_role("link", name="Ask", exact=True).click()
    page.get_by_label("Your question").fill("When is the Elm Wharf handover?")
    page.keyboard.press("Enter")
    expect(page.get_by_role("region", name="Answer")).to_contain_text("24 May")
    page.locator(".line a").first.click()
    expect(page.locator("#cited")).to_contain_text("24 May")
    page.go_back()
    expect(page.get_by_role("region", name="Answer")).to_contain_text("24 May")


def test_a_morning_with_the_keyboard_loses_no_key_however_fast(home, open_page):
    requests(home, "One.", "Two.", "Three.", "Four.", "Five.")
    page = open_page(still_clock=True)
    page.keyboard.type("jdisjp")
    expect(page.get_by_role("status")).to_contain_text("Pinned high Five.")
    assert statuses(home) == {"One.": "done", "Two.": "ignored", "Three.": "snoozed", "Four.": "open", "Five.": "open"}
    expect(page.locator("[data-item]").first).to_be_focused()
    page.keyboard.type("uuuuu")
    expect(page.get_by_role("alert")).to_have_text("Nothing to undo.")
    assert [(item.status, item.pinned) for item in list_items(home, everything=True)] == [("open", False)] * 5

    page.keyboard.type("jo")
    expect(page.locator("mark")).to_have_text("Two.")
    page.wait_for_load_state()
    page.keyboard.type("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.wait_for_load_state()
    page.keyboard.type("disgu")
    expect(page.get_by_role("searchbox")).to_have_value("disgu")
    page.keyboard.press("Escape")
    page.keyboard.type("gl")
    expect(page.get_by_role("heading", level=1)).to_have_text("All items")


def test_the_maybe_pile_is_cleared_by_key_and_a_key_with_no_item_says_so(home, open_page):
    for number, text in enumerate(("One.", "Two.", "Three.")):
        raise_item(home, text, sender=f"p{number}@firm.example", item={"maybe": True, "due": f"2027-04-0{number + 1}"})
    page = open_page(still_clock=True)
    page.goto(page.url + "maybe")
    first, second, third = page.locator("[data-item] h3").all_inner_texts()
    page.keyboard.type("y")
    expect(page.get_by_role("alert")).to_contain_text("Nothing is selected")
    page.keyboard.type("jynd")
    expect(page.locator("main")).to_contain_text("Nothing is in doubt")
    assert statuses(home) == {first: "open", second: "ignored", third: "done"}


def test_the_keys_are_explained_and_can_be_turned_off(home, open_page):
    requests(home, "One.")
    page = open_page()
    expect(page.locator(".key-bar")).to_contain_text("snooze")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Pin high")
    with page.expect_navigation():
        page.get_by_label("Use these keys").click()
    page.keyboard.type("jd")
    row(page, "One.").get_by_role("button", name="Ignore").click()
    expect(page.get_by_role("status")).to_contain_text("Ignored")


def test_a_refused_form_keeps_what_was_typed_and_an_outage_is_said(open_page):
    page = open_page()
    page.get_by_role("link", name="Priorities").click()
    page.get_by_label("The work").fill("Harbour budget")
    page.get_by_label("People in it").fill("nobody")
    page.get_by_role("button", name="Add").click()
    expect(page.locator(".notice.failed")).to_contain_text("nobody")
    expect(page.get_by_label("The work")).to_have_value("Harbour budget")
    page.context.set_offline(True)
    page.get_by_role("button", name="Add").click()
    expect(page.locator(".notice.failed")).to_contain_text("not answering")


def test_triage_works_without_javascript_in_a_narrow_window(home, open_page):
    requests(home, "One.", "Two.")
    page = open_page(java_script_enabled=False, viewport={"width": 340, "height": 700}, reduced_motion="reduce")
    row(page, "Two.").get_by_label("More corrections").click()
    page.get_by_role("button", name="Pin high").click()
    row(page, "One.").get_by_role("button", name="Done").click()
    expect(page.locator("[data-item] .tier")).to_have_text(["high"])
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("[data-item] h3")).to_have_text(["Two.", "One."])


def test_hostile_subjects_and_names_stay_text_and_load_nothing(home, open_page, neighbour):
    attack = f"\"'></title><script>alert(1)</script><img src={neighbour.url}/a onerror=alert(2)>{{{{7*7}}}}"
    sender, name = "eve@firm.example", f"\u202e&lt;b&gt;{'W' * 100}<img src={neighbour.url}/n>"
    text = f"Please open {attack} ![x]({neighbour.url}/m) <link rel=prefetch href={neighbour.url}/p> " + "W" * 300
    store(home, "Hello.", sender=ME, addressees=(Addressee(sender, name),), subject=attack, hours_ago=9)
    raise_item(home, text, sender=sender, sender_name=name, subject=attack, rest=attack, ref=f"mail:{attack}")
    add_priority(home, attack)
    read_the_mail(home)
    with page_files.correcting(home):
        (person,) = catalogue.entries(home, "person")
        corrections.add_claim(home, person, attack)
        corrections.add_note(home, person, attack)
    for words in (attack, text):
        agent(home)("remember", text=words, name="w" * 60, source=attack, projects=["<img src=x>" + "W" * 40])
    agent(home)("notes/question", name="w" * 60, text=attack + "W" * 200)

    # The policy is set aside, so that escaping alone has to hold.
    page = open_page(viewport={"width": 340, "height": 700}, bypass_csp=True)
    base, loaded = page.url, []
    page.on("request", lambda request: loaded.append(request.url))
    source = base + page.locator("blockquote a").get_attribute("href").split("/", 3)[3]
    showing = ("", "list", "items/1", "priorities", f"memory/{person.name}", "search?q=open")
    showing += (f"person?party={sender}", "items/1/draft", "about?subject=item:1")
    of_notes = ("notes", f"source?ref=note:{'w' * 60}")
    for address in (*(base + path for path in (*showing, "people", "memory", *of_notes)), source):
        page.goto(address)
        shown = page.locator("main").inner_text()
        literal = "&lt;b&gt;" if address.endswith(("people", "memory")) else "<img"  # A name is cut at a bracket.
        assert literal in shown and "\u202e" not in shown, address
        expect(page.locator("main :is(script, img, link), main [onerror], a[href^=http]")).to_have_count(0)
        assert page.evaluate(OVERFLOW) == 0, address
    expect(page.get_by_role("heading", level=1)).to_have_text(attack)
    page.keyboard.type("d")
    expect(page.get_by_role("status")).to_contain_text("<script>alert(1)</script>")
    assert not neighbour.asked
    assert all(each.startswith(base.split("/web/")[0] + "/web/") for each in loaded)


def test_the_policy_stops_markup_that_escaping_might_miss(open_page, neighbour):
    page = open_page().context.new_page()
    page.goto(page.context.pages[0].url)
    stopped = page.evaluate(
        """(address) => new Promise((resolve) => {
          const stopped = [];
          addEventListener("securitypolicyviolation", (event) => {
            if (stopped.push(event.effectiveDirective) === 2) resolve(stopped.sort());
          });
          document.querySelector("main").innerHTML = `<img src="${address}" onerror="document.title = 'ran'">`;
        })""",
        neighbour.url,
    )
    assert stopped == ["img-src", "script-src-attr"] and page.title() != "ran" and not neighbour.asked


def test_another_port_gets_no_cookie_and_the_front_page_finds_the_way_back(open_page, neighbour, service):
    page = open_page()
    for path in ("/", "/web/"):
        page.goto(neighbour.url + path)
    assert neighbour.asked and {cookie for _, cookie in neighbour.asked} == {None}
    page.goto(f"http://127.0.0.1:{service.port}/", wait_until="commit")
    expect(page.get_by_role("heading", level=1)).to_have_text("Wednesday 10 March")


# What an action lands on


def test_undo_names_its_action_across_a_failure_a_restart_and_a_reload(home, service, open_page):
    requests(home, "One.", "Two.", "Three.")
    page = open_page(still_clock=True)
    page.keyboard.type("jdi")
    expect(page.get_by_role("status")).to_contain_text("Ignored Two.")
    service.stop()
    page.keyboard.type("u")
    expect(page.get_by_role("alert")).to_contain_text("not answering")
    page.clock.run_for(3000)
    expect(page.locator(".out-of-date")).to_contain_text("not answering")
    service.start()
    page.keyboard.type("u")
    expect(page.get_by_role("status")).to_contain_text("Undone Two.")
    assert statuses(home) == {"One.": "done", "Two.": "open", "Three.": "open"}
    expect(page.locator(".out-of-date")).to_have_count(0)
    page.reload()
    page.keyboard.type("u")
    expect(page.get_by_role("status")).to_contain_text("Undone One.")


def test_a_hung_service_is_said_and_neither_repeats_a_key_nor_drops_a_click(home, service, open_page):
    requests(home, "One.", "Two.", "Three.", "Four.")
    page = open_page(still_clock=True)
    service.hang()
    page.keyboard.type("jdddi")
    page.clock.run_for(2500)
    expect(page.get_by_role("alert")).to_contain_text("not saved yet")
    expect(page.get_by_role("alert")).to_contain_text("keys that you pressed meanwhile did nothing")
    row(page, "Four.").get_by_role("button", name="Snooze", exact=True).click()
    page.clock.run_for(1)
    service.resume()
    expect(page.get_by_role("status")).to_contain_text("Four.")
    assert statuses(home) == {"One.": "done", "Two.": "open", "Three.": "open", "Four.": "snoozed"}
    assert service.posts == 2


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_slow_double_click_finishes_one_item_and_a_tap_on_the_notice_none(home, open_page):
    requests(home, *(f"Request {number}." for number in range(8)))
    page = open_page(still_clock=True, viewport={"width": 700, "height": 800})
    spot = centre(row(page, "Request 0").get_by_role("button", name="Done"))
    page.mouse.click(*spot)
    page.clock.run_for(600)
    expect(row(page, "Request 0")).to_have_count(0)
    page.mouse.click(*spot)
    expect(page.get_by_role("alert")).to_contain_text("changed nothing")
    under = "([x, y]) => document.elementFromPoint(x, y).closest('.notice') !== null"
    assert page.evaluate(under, centre(page.locator("#notice p")))
    assert list(statuses(home).values()).count("done") == 1


def test_a_slow_double_click_does_one_thing_on_buttons_outside_a_list_of_items(home, service, open_page):
    requests(home, "One.")
    for text in ("Elm Wharf", "Oak Yard"):
        add_priority(home, text)
    page = open_page(still_clock=True)
    base = page.url
    for posts, (path, label, said) in enumerate(
        (("items/1", "Done", "Done"), ("priorities", "Drop", "No longer"), ("list", "Take back", "Undone")), 1
    ):
        page.goto(base + path)
        page.mouse.click(*(spot := centre(page.get_by_role("button", name=label).first)))
        page.clock.run_for(600)
        expect(page.get_by_role("status")).to_contain_text(said)
        page.mouse.click(*spot)
        expect(page.get_by_role("alert")).to_contain_text("changed nothing")
        assert service.posts == posts


def test_a_slow_double_click_without_javascript_finishes_one_item(home, service, open_page):
    requests(home, "One.", "Two.")
    page = open_page(java_script_enabled=False)
    page.context.new_cdp_session(page).send("Animation.setPlaybackRate", {"playbackRate": 0})
    spot = centre(row(page, "One.").get_by_role("button", name="Done"))
    page.mouse.click(*spot)
    expect(row(page, "One.")).to_have_count(0)
    page.wait_for_load_state()
    assert centre(row(page, "Two.").get_by_role("button", name="Done")) == pytest.approx(spot, abs=2)
    page.mouse.click(*spot)
    page.get_by_role("link", name="All items").click()
    expect(row(page, "Two.")).to_be_visible()
    assert service.posts == 1

    page.mouse.click(*centre(page.get_by_role("button", name="Take back")))
    expect(page.get_by_role("status")).to_contain_text("Undone")
    expect(page.get_by_role("button", name="Sign out")).to_have_css("pointer-events", "none")


# Keeping up, and keeping the place


def test_an_open_tab_shows_new_items_without_moving_what_is_under_the_hand(home, open_page):
    requests(home, "One.", "Two.")
    page = open_page(still_clock=True)
    button = row(page, "Two.").get_by_role("button", name="Done")
    page.mouse.move(*(spot := centre(button)))
    raise_item(home, "Urgent.", item={"due": "2027-03-10"})
    store(home, "Not read yet.")
    page.clock.run_for(3000)
    expect(row(page, "Urgent.")).to_contain_text("New")
    expect(page.locator("#state")).to_contain_text("Judging recent messages: 1 to do")
    assert centre(button) == pytest.approx(spot, abs=1)

    # The click that brings a tab back also makes it catch up.
    page.mouse.down()
    raise_item(home, "Later.")
    with page.expect_response(page.url) as response:
        page.evaluate("() => dispatchEvent(new Event('focus'))")
    response.value.finished()
    page.mouse.up()
    page.clock.run_for(1)
    expect(page.get_by_role("status")).to_contain_text("Done Two.")


def test_a_warning_that_appears_does_not_move_the_form_under_the_hand(home, open_page):
    requests(home, "One.")
    page = open_page(still_clock=True)
    page.goto(page.url + "add")
    button = page.get_by_role("button", name="Add", exact=True)
    page.mouse.move(*(spot := centre(button)))
    store(home, "Not read yet.")
    page.clock.run_for(3000)
    expect(page.locator("#state")).to_contain_text("Not judged yet")
    assert centre(button) == pytest.approx(spot, abs=1)


def test_the_place_is_kept_through_a_source_a_pin_and_an_added_item(home, open_page):
    requests(home, *(f"Request {number}." for number in range(12)))
    page = open_page(viewport={"width": 1000, "height": 500})
    page.goto(page.url + "list")
    page.keyboard.type("j" * 10)
    scrolled = page.evaluate("scrollY")
    assert scrolled > 500
    page.keyboard.type("o")
    expect(page.locator("mark")).to_have_text("Request 9.")
    page.go_back()
    expect(row(page, "Request 9")).to_be_focused()
    assert page.evaluate("scrollY") == scrolled
    page.keyboard.type("p")
    expect(row(page, "Request 10")).to_be_focused()
    assert page.evaluate("scrollY") == pytest.approx(scrolled, abs=200)  # At most a row.

    page.keyboard.type("xjxi")
    expect(page.get_by_role("status")).to_contain_text("Ignored 2 items")
    page.keyboard.type("a")
    page.get_by_label("What is to be done").fill("Call the surveyor")
    page.get_by_label("Person").fill("person3")
    page.keyboard.press("Enter")
    expect(row(page, "Call the surveyor")).to_be_focused()
    assert page.url.endswith("/list")


def test_each_paragraph_has_its_own_direction(home, open_page):
    message = store(home, "Hello there\nשלום לכולם")
    page = open_page()
    page.goto(f"{page.url}source?ref={message.ref}")
    starts = """(text) => {
      const range = new Range();
      range.selectNodeContents(text);
      const box = text.getBoundingClientRect();
      const lines = [...range.getClientRects()].filter((each) => each.width);
      return [lines[0].left - box.left, box.right - lines.at(-1).right];
    }"""
    assert page.locator(".text").evaluate(starts) == pytest.approx([0, 0], abs=1)


def test_no_page_has_a_serious_finding_in_either_theme_or_is_hard_to_use_on_a_phone(
    home, service, open_page, steward, tmp_path
):
    need(AXE.exists(), "axe-core is not installed. Run scripts/fetch-axe.")
    wharf(home)
    raise_item(home, "Perhaps see to the gate.", item={"maybe": True})
    steward("remember", "The gate sticks.", "--name", "gate")
    message = store(home, "Not read yet.", attachments=("terms.txt",))
    site_walk(home, tmp_path)
    page = open_page(viewport={"width": 340, "height": 700})
    page.context.add_init_script(path=AXE)
    base = page.url

    def check(name):
        assert page.evaluate(OVERFLOW) == 0 and page.evaluate(SMALL_TARGETS) == [], name
        backgrounds = set()
        for theme, width in (("light", 340), ("dark", 1200)):
            page.emulate_media(color_scheme=theme)
            page.set_viewport_size({"width": width, "height": 700})
            assert page.evaluate(SERIOUS_FINDINGS) == [], (name, theme)
            backgrounds.add(page.evaluate("() => getComputedStyle(document.body).backgroundColor"))
        assert len(backgrounds) == 2
        page.set_viewport_size({"width": 340, "height": 700})

    within = ("items/1", "items/1/draft", f"memory/{WHARF}", "search?q=handover", f"person?party={CARA}", "nowhere")
    sources = (f"source?ref={message.ref}&item=1", "source?ref=note:gate", "source?ref=claim:1")
    sources += (f"attachment?ref={message.ref}&file=terms.txt",)
    for path in (*PAGES, *within, *sources, "about?subject=Elm+Wharf", f"operator/arrival?ref={message.ref}", "ask"):
        page.goto(base + path)
        check(path)
    page.get_by_label("Your question").fill("What do I owe?")
    page.keyboard.press("Enter")
    expect(page.get_by_role("region", name="Answer")).to_be_visible()
    check("an answer")
    page.goto(base + "list")
    service.hang()
    page.keyboard.type("jp")
    expect(page.locator("[data-item][aria-busy]")).to_be_visible()
    check("an item being saved")
    service.resume()
    expect(page.get_by_role("status")).to_contain_text("Pinned")
    page.keyboard.type("x?")
    check("the guide to the keys")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading")).to_have_text("Sign in to Steward")
    check("signed out")
