// Keys, and forms that send without a reload. Every page also works without this file.
"use strict";

const STALE_AFTER = 5 * 60 * 1000;
const NOTICE_STAYS = 12 * 1000;
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const rows = () => all("[data-item]:not([data-only])");
const selected = () => one("[data-only]") ?? document.activeElement?.closest("[data-item]");
const keysAreOn = () => localStorage.keys !== "off";

const corrections = []; // Those made on this page, for u.
let queue = Promise.resolve(); // A key pressed while a form is on its way acts on the page that comes back.
let sending = null;
let going = false;
let shownAt = Date.now();

function select(row) {
  row?.focus({ preventScroll: true });
  row?.scrollIntoView({ block: "nearest" });
}

function move(step) {
  const list = rows();
  const at = list.indexOf(selected());
  select(at < 0 ? list.find((row) => row.getBoundingClientRect().top >= 0) : list[at + step]);
}

function tell(words, kind = "") {
  const notice = Object.assign(document.createElement("div"), { className: `notice ${kind}` });
  notice.append(Object.assign(document.createElement("p"), { textContent: words }));
  one("#notice").replaceChildren(notice);
}

async function load(address, options) {
  const response = await fetch(address, options);
  return [response.ok, new DOMParser().parseFromString(await response.text(), "text/html")];
}

// Focus stays with the item. If that left its list, it goes to the one that followed, so a second d goes on.
function show(page) {
  const before = rows().map((row) => row.dataset.item);
  const at = before.indexOf(selected()?.dataset.item);
  one("main").replaceChildren(...one("main", page).childNodes);
  one("#notice").replaceChildren(...one("#notice", page).childNodes);
  const wanted = [one("[data-select]")?.dataset.select];
  if (at >= 0) wanted.push(...before.slice(at), ...before.slice(0, at).reverse());
  const after = new Map(rows().map((row) => [row.dataset.item, row]));
  const next = one("[data-result]") ?? wanted.map((id) => after.get(id)).find(Boolean);
  if (next) select(next);
  else one("main").focus({ preventScroll: true });
  arrived();
}

function arrived() {
  const correction = one("#notice [name=correction]")?.value;
  if (correction) corrections.push(correction);
  one(".key-bar").classList.toggle("for-items", Boolean(one("[data-key=d], [data-key=r]")) && keysAreOn());
  const notice = one(".notice");
  setTimeout(() => notice?.matches(":hover, :focus-within") || notice?.remove(), NOTICE_STAYS);
  shownAt = Date.now();
}

async function send(address, fields, busy) {
  if (busy) tell(busy);
  one("main").setAttribute("aria-busy", "true");
  if (corrections.at(-1) === fields.get("correction")) corrections.pop();
  try {
    const [ok, page] = await load(address, { method: "POST", body: fields });
    if (ok) show(page);
    else tell(one("[data-problem]", page)?.textContent ?? "Steward refused that. Reload the page.", "failed");
  } catch {
    tell("Steward is not answering. Check that steward serve is running, then try again.", "failed");
  } finally {
    one("main").removeAttribute("aria-busy");
    sending = null;
  }
}

function undo() {
  if (!corrections.length) return tell("Nothing to undo on this page.");
  const back = location.pathname.slice(document.body.dataset.base.length) + location.search;
  const fields = new URLSearchParams({ csrf: one("[name=csrf]").value, back, correction: corrections.at(-1) });
  sending = send(`${document.body.dataset.base}undo`, fields);
}

function press(key) {
  const isDestination = going;
  going = key === "g" && !isDestination;
  if (isDestination) one(`[data-go="${key}"]`)?.click();
  else if (key === "j" || key === "k") move(key === "j" ? 1 : -1);
  else if (key === "u") undo();
  else if (key === "/") one("[name=q]") ? one("[name=q]").select() : one("[data-go=s]").click();
  else selected()?.querySelector(`[data-key~="${key}"]`)?.click();
}

function onKey(event) {
  const { key, target } = event;
  if (key === "Escape") {
    target.closest(".menu")?.querySelector("summary").focus();
    closeMenus();
    one(".notice")?.remove();
    if (target.matches("input")) target.blur();
  }
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest("input, select, textarea, dialog")) return;
  if (!keysAreOn() || (event.repeat && !"jk".includes(key))) return;
  if (key === "?") return one("#keys").showModal();
  if (!/^[a-z/]$/.test(key) && !(key === "Enter" && target.matches("[data-item]"))) return;
  event.preventDefault();
  queue = queue.then(() => sending).then(() => press(key));
}

function onSubmit(event) {
  const { target: form, submitter } = event;
  if (form.method !== "post" || "leave" in form.dataset) return;
  event.preventDefault();
  if (sending) return;
  const fields = new URLSearchParams(new FormData(form, submitter));
  sending = send(submitter?.getAttribute("formaction") ?? form.action, fields, form.dataset.busy);
}

function onClick(event) {
  // By the second click of a double click, the next item's button may be under the pointer.
  if (event.detail > 1 && event.target.closest("main button")) event.preventDefault();
  closeMenus(event.target.closest(".menu"));
}

function closeMenus(except) {
  for (const menu of all(".menu[open]")) menu.open = menu === except;
}

// A tab left open overnight shows this morning's list, unless something is being typed in it.
async function freshen() {
  const isTyping = () => all("main input:not([type=hidden])").some((input) => input.value !== input.defaultValue);
  if (document.hidden || Date.now() - shownAt < STALE_AFTER || !one("[data-key=d], .fresh") || isTyping()) return;
  const since = shownAt;
  const [ok, page] = await load(location.href).catch(() => [false]);
  if (sending || shownAt !== since) return;
  if (ok) show(page);
  else tell("This page is out of date, and Steward did not send a new one. Reload it.", "failed");
}

function start() {
  localStorage.base = document.body.dataset.base; // Unlike a cookie, this is kept from other ports.
  one(".key-bar").hidden = false;
  one("[data-guide]").addEventListener("click", () => one("#keys").showModal());
  one("#keys-on").checked = keysAreOn();
  one("#keys-on").addEventListener("change", ({ target }) => {
    localStorage.keys = target.checked ? "on" : "off";
    location.reload();
  });
  document.addEventListener("keydown", onKey);
  document.addEventListener("submit", onSubmit);
  document.addEventListener("click", onClick);
  document.addEventListener("visibilitychange", freshen);
  window.addEventListener("focus", freshen);
  arrived();
}

if (document.body.dataset.base) start();
else if ("front" in document.body.dataset && localStorage.base?.startsWith("/web/")) location.replace(localStorage.base);
