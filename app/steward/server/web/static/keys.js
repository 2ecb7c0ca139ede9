// The keys. Each presses a button or follows a link that the page already has.
import { all, one, rows, select, selected, tell } from "./page.js";
import { isSaving, savedPromptly } from "./sending.js";

const keysAreOn = () => localStorage.keys !== "off";

let typedAhead = []; // Keys pressed during a save are for the page that it brings.
let previous = "";
let going = false;

function move(step) {
  const list = rows();
  const at = list.indexOf(selected());
  select(at < 0 ? list.find((row) => row.getBoundingClientRect().top >= 0) : list[at + step]);
}

function press(key) {
  const isDestination = going;
  going = key === "g" && !isDestination;
  if (isDestination) one(`[data-go="${key}"]`)?.click();
  else if (key === "j" || key === "k") move(key === "j" ? 1 : -1);
  else if (key === "u") undo();
  else if (key === "a") one("[data-add]").click();
  else if (key === "b") history.back();
  else if (key === "/") one("[data-search]") ? one("[data-search]").select() : one("[data-go=s]").click();
  else act(`[data-key~="${key}"]`);
}

function act(control) {
  const found = (one("[form=ticked]:checked") && one(`#ticked ${control}`)) ?? selected()?.querySelector(control);
  if (found) found.click();
  else if (one(control)) tell(selected() ? "That key does nothing to this item." : "Nothing is selected. Press j to select an item.");
}

function undo() {
  if (isSaving()) tell("The last change is still being saved, so nothing was undone.", "waiting");
  else if (one("[data-undo]")) one("[data-undo]").click();
  else tell("Nothing to undo.");
}

// If the save is slow or fails, the owner cannot have known what these keys would land on.
async function pressTypedAhead() {
  while (typedAhead.length) {
    if (isSaving() && !(await savedPromptly())) {
      typedAhead = [];
      one("#trouble p")?.append(" The keys that you pressed meanwhile did nothing.");
    } else {
      press(typedAhead.shift());
    }
  }
}

function take(key) {
  const isRepeat = key === previous && !"jku".includes(key);
  previous = key;
  if (!isSaving() && !typedAhead.length) press(key);
  else if (isRepeat) tell("That is still being saved, so the repeated key did nothing.", "waiting");
  else if (typedAhead.push(key) === 1) pressTypedAhead();
}

function onKey(event) {
  const { key, target } = event;
  if (key === "Escape") {
    target.closest(".menu")?.querySelector("summary").focus();
    for (const menu of all(".menu[open]")) menu.open = false;
    for (const notice of all(".notice")) notice.remove();
    if (target.matches("input")) target.blur();
  }
  const isTyping = target.closest("input:not([type=checkbox]), select, textarea, dialog");
  if (event.ctrlKey || event.metaKey || event.altKey || isTyping) return;
  if (!keysAreOn() || (event.repeat && !"jk".includes(key))) return;
  if (key === "?") return one("#keys").showModal();
  if (!/^[a-z/]$/.test(key) && !(key === "Enter" && target.matches("[data-item]"))) return;
  event.preventDefault();
  take(key);
}

export function listenForKeys() {
  one(".key-bar").hidden = false;
  document.body.classList.toggle("has-keys", keysAreOn());
  one("[data-guide]").addEventListener("click", () => one("#keys").showModal());
  one("#keys-on").checked = keysAreOn();
  one("#keys-on").addEventListener("change", ({ target }) => {
    localStorage.keys = target.checked ? "on" : "off";
    location.reload();
  });
  document.addEventListener("keydown", onKey);
}
