// An open tab asks every few seconds whether anything has changed, and says so when it gets no answer.
import { handIsOff, holdingStill, load, one, showUpdate } from "./page.js";
import { countSent, isSaving } from "./sending.js";

const EVERY = 3000;
const PATIENCE = 15_000;

let heardAt = new Date();
let isAsking = false;

const fetchUnasked = (address) => load(address, { headers: { "Steward-Unasked": "1" }, signal: AbortSignal.timeout(PATIENCE) });
const isInUse = () =>
  one("#content :is(.menu[open], :is(input:not([type=checkbox]), select):focus)") || !getSelection().isCollapsed;

async function catchUp() {
  const sent = countSent();
  const seen = one("#state").dataset.revision;
  const state = await fetchUnasked(`${document.body.dataset.base}state?seen=${seen}`);
  if (!state.ok) return warn(one("[data-problem]", state.page)?.textContent ?? "Steward refused to update it.");
  heardAt = new Date();
  if (state.status === 204) return;
  const isLive = Boolean(one("[data-live]"));
  const whole = isLive && !isInUse() ? await fetchUnasked(location.href) : null;
  await handIsOff();
  if (isSaving() || sent !== countSent()) return;
  if (whole?.ok && !isInUse()) return showUpdate(whole.page);
  if (isLive) one("#state", state.page).dataset.revision = ""; // The content is still to be fetched.
  holdingStill(() => one("#state").replaceWith(one("#state", state.page)));
}

function warn(reason) {
  const time = heardAt.toLocaleString([], { weekday: "short", hour: "2-digit", minute: "2-digit" });
  const warning = Object.assign(document.createElement("p"), { className: "warnings out-of-date" });
  warning.textContent = `This page shows how things stood on ${time}. ${reason}`;
  one("#state").dataset.revision = "";
  one(".out-of-date")?.remove();
  one("#state").append(warning);
}

async function ask() {
  if (document.hidden || isAsking || isSaving()) return;
  isAsking = true;
  await catchUp().catch(() => warn("Steward is not answering. Check that steward serve is running."));
  isAsking = false;
}

export function keepUp() {
  setInterval(ask, EVERY);
  document.addEventListener("visibilitychange", ask);
  addEventListener("focus", ask);
}
