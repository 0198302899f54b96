// Forms are sent from here, so that a refusal leaves what was typed and dropped in place.
export const OFFLINE =
  "TreeSeeker is not running under this address. Start `treeseeker ui` again and open the " +
  "address that it prints. Your runs are saved, and can be resumed from Earlier runs.";

async function replyTo(form) {
  try {
    const response = await fetch(form.action, { method: "POST", body: new FormData(form) });
    if (response.status === 403) return { error: OFFLINE };
    const isOurs = response.headers.get("content-type") === "application/json";
    return isOurs ? await response.json() : { error: "That failed. The terminal has the details." };
  } catch {
    const hasFiles = form.querySelector(".chips li");
    return { error: OFFLINE + (hasFiles ? " If it is running, add your files again." : "") };
  }
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post" || event.defaultPrevented) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  const problem = form.querySelector(".problem");
  problem.textContent = "";
  form.ariaBusy = "true";
  const { next, error } = await replyTo(form);
  if (next === location.pathname) return location.reload();
  if (next) return location.assign(next);
  form.ariaBusy = null;
  problem.textContent = error;
  problem.scrollIntoView({ block: "nearest" });
});

// The Back button may bring back a page as it was left.
addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
});
