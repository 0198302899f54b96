// Dialogs, the export menu, and the view of a quote in its file.
import { OFFLINE } from "./forms.js";

const viewer = document.getElementById("viewer");
const menu = document.querySelector(".menu");

function open(button) {
  const dialog = document.getElementById(button.dataset.open);
  dialog.querySelector("form").reset();
  dialog.querySelector(".problem").textContent = "";
  for (const slot of dialog.querySelectorAll("[data-filled]")) {
    const text = button.getAttribute(`data-fill-${slot.dataset.filled}`);
    slot[slot.matches("input") ? "value" : "textContent"] = text;
  }
  dialog.showModal();
}

async function view(link) {
  const body = viewer.querySelector("div");
  body.textContent = "Opening the file…";
  viewer.showModal();
  try {
    const text = await (await fetch(link.href)).text();
    const page = new DOMParser().parseFromString(text, "text/html");
    body.replaceChildren(...page.querySelector("main").childNodes);
  } catch {
    body.textContent = OFFLINE;
  }
  const quote = body.querySelector("[data-quote]");
  if (!quote) return;
  const top = quote.offsetTop + quote.offsetHeight * Number(quote.dataset.quote);
  viewer.scrollTop = top < viewer.clientHeight * 0.7 ? 0 : top - viewer.clientHeight / 2;
}

viewer?.addEventListener("close", () => viewer.querySelector("div").replaceChildren());

document.addEventListener("click", (event) => {
  const target = event.target.closest("[data-open], [data-close], a");
  if (menu && !event.target.closest(".menu summary")) menu.open = false;
  if (event.target === viewer) viewer.close();
  if (target?.matches("[data-open]")) open(target);
  else if (target?.matches("[data-close]")) target.closest("dialog").close();
  else if (viewer && target?.origin === location.origin && /\/quotes\/\w+$/.test(target.pathname)) {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    view(target);
  }
});

// Escape closes one thing at a time, so the report must not also let go of its claim.
addEventListener(
  "keydown",
  (event) => {
    if (event.key !== "Escape" || !(menu?.open || document.querySelector("dialog[open]"))) return;
    event.stopPropagation();
    if (!menu?.open) return;
    menu.open = false;
    menu.querySelector("summary").focus();
  },
  true,
);
