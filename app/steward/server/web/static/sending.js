// Sending forms without a reload, one at a time. What a form says is fixed when its button is pressed.
import { all, handIsOff, load, one, showResult, tell, wasAimedAtAnotherButton } from "./page.js";

const SLOW_AFTER = 2000;
const NO_ANSWER =
  "Steward is not answering, so that is not saved, unless it got through first. " +
  "Check that steward serve is running. Trying again cannot do it twice.";

const waiting = [];
let sentSoFar = 0;
let settle = () => {};
let outcome = Promise.resolve(true);

export const isSaving = () => waiting.length > 0;
export const countSent = () => sentSoFar;
// Whether all that is on its way was saved promptly.
export const savedPromptly = () => (isSaving() ? outcome : Promise.resolve(true));

function enqueue(request) {
  if (waiting.some((each) => each.subject === request.subject)) return tell("That is still being saved.", "waiting");
  waiting.push(request);
  sentSoFar += 1;
  markWaiting();
  if (waiting.length === 1) sendAll();
}

function markWaiting() {
  for (const node of all("main, [data-item]")) {
    const isWaiting = node.matches("main") ? isSaving() : waiting.some((each) => each.subject === node.dataset.item);
    if (isWaiting) node.setAttribute("aria-busy", "true");
    else node.removeAttribute("aria-busy");
  }
}

async function sendAll() {
  one("#trouble").replaceChildren();
  outcome = new Promise((resolve) => (settle = resolve));
  let allSaved = true;
  while (isSaving()) {
    allSaved = (await send(waiting[0])) && allSaved;
    waiting.shift();
    markWaiting();
  }
  settle(allSaved);
}

async function send(request) {
  const { address, body, form } = request;
  if (form.dataset.busy) tell(form.dataset.busy, "waiting");
  const slow = setTimeout(() => {
    settle(false);
    if (!form.dataset.busy) tell("Steward is slow to answer, so that is not saved yet. Still trying.", "waiting");
  }, SLOW_AFTER);
  const answer = await load(address, { method: "POST", body }).catch(() => null);
  clearTimeout(slow);
  one("#trouble .waiting")?.remove();
  if (answer?.ok) {
    await handIsOff();
    showResult(answer, form);
    return true;
  }
  one("#notice").replaceChildren();
  if (answer) tell(one("[data-problem]", answer.page)?.textContent ?? "Steward refused that. Nothing was saved.", "failed");
  else tell(NO_ANSWER, "failed", () => enqueue(request));
  return false;
}

function onSubmit(event) {
  const { target: form, submitter } = event;
  if (form.method !== "post" || "leave" in form.dataset) return;
  event.preventDefault();
  const fields = new FormData(form, submitter);
  const address = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  const subject = form.closest("[data-item]")?.dataset.item ?? form;
  enqueue({ address, form, subject, body: one("[type=file]", form) ? fields : new URLSearchParams(fields) });
}

function onClick(event) {
  if (!event.target.closest("form[method=post] button") || !wasAimedAtAnotherButton(event)) return;
  event.preventDefault();
  tell("The page had just changed under the pointer, so that click changed nothing.");
}

export function sendForms() {
  document.addEventListener("submit", onSubmit);
  document.addEventListener("click", onClick);
  addEventListener("beforeunload", (event) => waiting.length > 1 && event.preventDefault());
}
