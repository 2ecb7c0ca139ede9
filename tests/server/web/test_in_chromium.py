import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from steward.evidence.message import Addressee
from steward.ledger.linking import add_priority
from steward.ledger.listing import list_items
from steward.memory import catalogue, corrections, page_files
from tests.callers import agent
from tests.judging import raise_item
from tests.memory.office import WHARF
from tests.server.web.scenes import PAGES, read_the_mail, requests, statuses, wharf
from tests.world import ME, store

pytestmark = pytest.mark.browser

# Each text's contrast against the first solid background behind it, by WCAG's formula.
LOW_CONTRAST = """() => {
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const light = (colour) => channels(colour).slice(0, 3).map((c) => c / 255)
    .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4))
    .reduce((sum, c, at) => sum + c * [0.2126, 0.7152, 0.0722][at], 0.05);
  const behind = (node) => {
    const colour = getComputedStyle(node).backgroundColor;
    return channels(colour).length === 3 ? colour : behind(node.parentElement);
  };
  return [...document.body.querySelectorAll(":not(svg, svg *)")].filter((node) => {
    const ratio = light(getComputedStyle(node).color) / light(behind(node));
    return node.textContent.trim() && Math.max(ratio, 1 / ratio) < 4.5;
  }).map((node) => node.outerHTML.slice(0, 80));
}"""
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


def test_a_morning_with_the_keyboard_loses_no_key_however_fast(home, open_page):
    requests(home, "One.", "Two.", "Three.", "Four.", "Five.")
    page = open_page()
    page.keyboard.type("jdisjp")
    expect(page.get_by_role("status")).to_contain_text("Pinned high Five.")
    assert statuses(home) == {"One.": "done", "Two.": "ignored", "Three.": "snoozed", "Four.": "open", "Five.": "open"}
    expect(page.locator("[data-item]").first).to_be_focused()
    page.keyboard.type("uuuuu")
    expect(page.get_by_role("status")).to_have_text("Nothing to undo on this page.")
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


def test_a_double_click_finishes_one_item(home, open_page):
    requests(home, "One.", "Two.")
    page = open_page()
    row(page, "One.").get_by_role("button", name="Done").click()
    expect(row(page, "One.")).to_have_count(0)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.keyboard.type("p")
    expect(page.get_by_role("status")).to_contain_text("Pinned high Two.")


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


def test_a_tab_left_open_catches_up(home, open_page):
    page = open_page()
    page.clock.install()
    requests(home, "One.")
    page.clock.fast_forward("08:00:00")
    page.evaluate("() => dispatchEvent(new Event('focus'))")
    expect(row(page, "One.")).to_be_visible()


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
    sender, name = "eve@firm.example", f"\u202e<img src={neighbour.url}/n>" + "W" * 150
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
    of_notes = ("notes", f"source?ref=note:{'w' * 60}")
    for address in (*(base + path for path in (*showing, "people", "memory", *of_notes)), source):
        page.goto(address)
        shown = page.locator("main").inner_text()
        assert "<img" in shown and "\u202e" not in shown, address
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


def test_another_port_gets_no_cookie_and_the_front_page_finds_the_way_back(open_page, neighbour, port):
    page = open_page()
    for path in ("/", "/web/"):
        page.goto(neighbour.url + path)
    assert neighbour.asked and {cookie for _, cookie in neighbour.asked} == {None}
    page.goto(f"http://127.0.0.1:{port}/", wait_until="commit")
    expect(page.get_by_role("heading", level=1)).to_have_text("Wednesday 10 March")


def test_every_page_is_legible_in_both_themes_and_fits_a_narrow_window(home, open_page):
    wharf(home)
    page = open_page(viewport={"width": 340, "height": 700})
    base = page.url
    for path in (*PAGES, "items/1", f"memory/{WHARF}", "search?q=handover"):
        page.goto(base + path)
        assert page.evaluate(OVERFLOW) == 0, path
        backgrounds = set()
        for theme in ("light", "dark"):
            page.emulate_media(color_scheme=theme)
            assert page.evaluate(LOW_CONTRAST) == [], (path, theme)
            backgrounds.add(page.evaluate("() => getComputedStyle(document.body).backgroundColor"))
        assert len(backgrounds) == 2
