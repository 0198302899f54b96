// While work goes on, the parts marked `data-live` follow the page as the server now renders it.
import { OFFLINE } from "./forms.js";

const state = document.querySelector("main").dataset.state;

async function follow() {
  const offline = document.getElementById("offline");
  let fresh = null;
  try {
    const response = await fetch(location.pathname);
    if (response.status !== 403) {
      fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    }
  } catch {
    // Said below, and tried again.
  }
  const message = fresh ? "" : OFFLINE;
  if (offline.textContent !== message) offline.textContent = message;
  document.querySelector(".status").classList.toggle("offline", !fresh);
  if (fresh && fresh.querySelector("main")?.dataset.state !== state) return location.reload();
  for (const part of fresh?.querySelectorAll("[data-live]") ?? []) {
    const shown = document.getElementById(part.id);
    if (shown.innerHTML === part.innerHTML) continue;
    const focused = shown.contains(document.activeElement) && document.activeElement.href;
    shown.replaceChildren(...part.childNodes);
    [...shown.querySelectorAll("a")].find((link) => link.href === focused)?.focus();
  }
  setTimeout(follow, fresh ? 700 : 3000);
}

if (state === "working" || state === "elsewhere") setTimeout(follow, 300);
