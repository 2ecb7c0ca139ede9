// Showing a newer copy of the page, with the selection, the scroll and what was typed left as they are.
const NOTICE_STAYS = 12_000;
const DOUBLE_CLICK = 1000;
const SAME_SPOT = 8;
const ROW = "[data-item]:not([data-only])";
const FORM = "#content form";
const MARKS = "[type=hidden]:not([name=once], [name=back])";

export const one = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const rows = () => all(ROW);
export const selected = () => one("[data-only]") ?? document.activeElement?.closest("[data-item]");
const rowOf = (id) => rows().find((row) => row.dataset.item === id);
const topOf = (row) => row.getBoundingClientRect().top;
const isInView = (row) => row.getBoundingClientRect().bottom > 0 && topOf(row) < innerHeight;

let pointer = null;
let released = Promise.resolve();
let shift = null; // When and where another button last came to lie under the pointer.
let shown = location.pathname + location.search;

const underPointer = (selector) => pointer && document.elementFromPoint(pointer.x, pointer.y)?.closest(selector);

// The names by which a form, a field or a row is known again in a newer copy of the page.
const formName = (form) => [form.getAttribute("action"), ...all(MARKS, form).map((each) => each.value)].join(" ");
const fieldName = (field) => [formName(field.form), field.name, /checkbox|submit/.test(field.type) && field.value].join(" ");
const anchorName = (anchor) => anchor.dataset.item ?? formName(anchor);

export function watchHand() {
  let release;
  const follow = (event) => (pointer = { x: event.clientX, y: event.clientY });
  document.addEventListener("pointermove", follow);
  document.documentElement.addEventListener("mouseleave", () => (pointer = null));
  document.addEventListener("pointerdown", (event) => {
    follow(event);
    release?.();
    if (event.button === 0 && !event.target.closest("select")) released = new Promise((done) => (release = done));
  });
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => setTimeout(release));
}

// A button that is replaced between press and release gets no click.
export const handIsOff = () => released;

export function wasAimedAtAnotherButton(click) {
  const isSameSpot = shift && Math.hypot(click.clientX - shift.x, click.clientY - shift.y) < SAME_SPOT;
  return click.detail > 0 && isSameSpot && (click.detail > 1 || Date.now() - shift.at < DOUBLE_CLICK);
}

export function select(row) {
  row?.focus({ preventScroll: true });
  row?.scrollIntoView({ block: "nearest" });
}

// What the script itself has to say. It stays until the next action.
export function tell(words, kind = "", retry = null) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const notice = make("div", { className: `notice ${kind}` });
  notice.append(make("p", { textContent: words }));
  if (retry) notice.append(make("button", { textContent: "Try again", onclick: retry }));
  one("#trouble").replaceChildren(notice);
  if (!kind) expire(notice);
}

function expire(notice) {
  setTimeout(() => notice?.matches(":hover, :focus-within") || notice?.remove(), NOTICE_STAYS);
}

export async function load(address, options) {
  const response = await fetch(address, options);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return { ok: response.ok, status: response.status, url: new URL(response.url), page };
}

function notingShift(change) {
  const aim = () => underPointer("form button") && fieldName(underPointer("form button"));
  const before = aim();
  change();
  if (aim() !== before) shift = { ...pointer, at: Date.now() };
}

function scrollAfter(change, anchors) {
  const main = one("main");
  const places = anchors.filter((each) => each && isInView(each)).map((each) => [anchorName(each), topOf(each)]);
  const scrolled = scrollY;
  change();
  main.style.marginTop = "";
  const found = new Map(all(`${ROW}, ${FORM}`).map((each) => [anchorName(each), each]));
  const [name, top] = places.find(([name]) => found.has(name)) ?? [];
  const wanted = name ? scrollY + topOf(found.get(name)) - top : scrolled;
  if (wanted < 0) main.style.marginTop = `${-wanted}px`;
  document.body.style.minHeight = `${wanted + innerHeight}px`;
  scrollTo(0, wanted);
}

// Makes a change, and then puts the row or form under the hand back where it was on the screen.
export function holdingStill(change) {
  const anchors = [underPointer(ROW), underPointer(FORM), selected(), scrollY > 0 && rows().find(isInView)];
  notingShift(() => scrollAfter(change, anchors));
}

function isChanged(field) {
  if (field.type === "checkbox") return field.checked;
  if (field.options) return field.selectedIndex > 0 && !field.selectedOptions[0].defaultSelected;
  return field.value !== field.defaultValue;
}

// `sent` is the form whose fields have just been saved, and so start afresh.
function replaceContent(page, sent) {
  const fields = () => all("#content :is(input:not([type=hidden]), select)");
  const typed = new Map(fields().filter((each) => each.form !== sent && isChanged(each)).map((each) => [fieldName(each), each]));
  for (const part of ["#state", "#content", "#tools"]) one(part).replaceWith(one(part, page));
  for (const field of fields()) {
    const before = typed.get(fieldName(field));
    const property = { checkbox: "checked", file: "files" }[field.type] ?? "value";
    if (before) field[property] = before[property];
    if (before) field.closest("details")?.setAttribute("open", "");
  }
}

// Nobody asked for this change, so the selection never passes to another item.
export function showUpdate(page) {
  const id = selected()?.dataset.item;
  const focused = document.activeElement.outerHTML;
  holdingStill(() => replaceContent(page));
  const controls = id && !rowOf(id) ? [] : all("a, button, summary, input", rowOf(id));
  (controls.find((each) => each.outerHTML === focused) ?? rowOf(id))?.focus({ preventScroll: true });
}

export const showResult = (answer, sent) => notingShift(() => replacePage(answer, sent));

// The selection stays with its item. If that has left the list or the screen, it goes to the one that followed.
function replacePage({ page, url }, sent) {
  const order = rows().map((row) => row.dataset.item);
  const id = selected()?.dataset.item;
  if (url.pathname + url.search !== shown) {
    remember();
    history.pushState(null, "", url);
    shown = url.pathname + url.search;
    document.title = page.title;
    one(".side nav").replaceWith(one(".side nav", page));
    scrollTo(0, 0);
  }
  scrollAfter(() => replaceContent(page, sent), []);
  one("#notice").replaceChildren(...one("#notice", page).childNodes);
  expire(one("#notice .notice"));
  const named = one("[data-result]") ?? rowOf(one("[data-select]")?.dataset.select);
  const next = named ?? [id, ...neighbours(order, id)].map(rowOf).find((row) => row && (row.dataset.item !== id || isInView(row)));
  if (next) select(next);
  else one("main").focus({ preventScroll: true });
}

function neighbours(order, id) {
  const at = order.indexOf(id);
  return at < 0 ? [] : [...order.slice(at + 1), ...order.slice(0, at).reverse()];
}

function remember() {
  const order = rows().map((row) => row.dataset.item);
  sessionStorage[shown] = JSON.stringify({ order, id: selected()?.dataset.item, scrolled: scrollY });
}

// Nothing is cached, so Back fetches the page again, and the place in it is put back by hand.
export function keepPlace() {
  addEventListener("pagehide", remember);
  addEventListener("popstate", () => location.pathname + location.search === shown || location.reload());
  expire(one("#notice .notice"));
  select(rowOf(one("[data-select]")?.dataset.select));
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate" || !sessionStorage[shown]) return;
  const { order, id, scrolled } = JSON.parse(sessionStorage[shown]);
  scrollTo(0, scrolled);
  [id, ...neighbours(order, id)].map(rowOf).find(Boolean)?.focus({ preventScroll: true });
}
