// Adds keys, forms that send without a reload, and pages that keep up. Every page also works without it.
import { listenForKeys } from "./keys.js";
import { keepUp } from "./live.js";
import { all, keepPlace, one, tell, watchHand } from "./page.js";
import { sendForms } from "./sending.js";

function onClick({ target }) {
  for (const menu of all(".menu[open]")) menu.open = menu.contains(target);
  if (target.dataset.copy) {
    navigator.clipboard.writeText(one(target.dataset.copy).textContent).then(
      () => tell("Copied."),
      () => tell("The browser would not copy it. Select the text instead."),
    );
  }
}

// The box for all items and the rows' own boxes never disagree.
function onChange({ target }) {
  if (target.form?.id !== "ticked") return;
  if ("every" in target.dataset) for (const box of all("[form=ticked]")) box.checked = target.checked;
  else one("[data-every]").checked = false;
}

// A file may be dropped anywhere on the page that takes one.
function onDrag(event) {
  const input = one("[type=file]");
  if (!input || !event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  if (event.type !== "drop") return;
  input.files = event.dataTransfer.files;
  input.form.requestSubmit();
}

if (document.body.dataset.base) {
  localStorage.base = document.body.dataset.base; // Unlike a cookie, this is kept from other ports.
  document.body.classList.add("has-script");
  document.addEventListener("click", onClick);
  document.addEventListener("change", onChange);
  document.addEventListener("dragover", onDrag);
  document.addEventListener("drop", onDrag);
  watchHand();
  keepPlace();
  sendForms();
  listenForKeys();
  keepUp();
} else if ("front" in document.body.dataset && localStorage.base?.startsWith("/web/")) {
  location.replace(localStorage.base);
}
