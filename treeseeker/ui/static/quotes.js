// What the page adds to the report's quotes. The report's own script has selected them by now.
let origin = null;

// The controls are in the cards, which Tab would reach only after the whole report.
function enter(from) {
  const card = document.querySelector("figure.pointed") ?? document.querySelector("figure.chosen");
  if (!card) return;
  origin = from;
  card.tabIndex = -1;
  card.focus({ preventScroll: true });
}

function showRows() {
  for (const rows of document.querySelectorAll("figure.chosen details")) rows.open = true;
}

document.addEventListener("click", (event) => {
  if (!event.target.closest("[data-evidence]")) return;
  showRows();
  if (event.target.matches("a.mark") && !event.detail) enter(event.target);
});

document.addEventListener("keydown", (event) => {
  if (event.target.matches(".sentence.selected") && ["Enter", " "].includes(event.key)) {
    showRows();
    enter(event.target);
  } else if (event.key === "Escape") {
    origin?.focus({ preventScroll: true });
    origin = null;
  }
});

// A scan, or a file that has changed, has no marked lines to show.
for (const picture of document.querySelectorAll(".detail img")) {
  const drop = () => {
    picture.nextElementSibling.textContent = "See the page";
    picture.remove();
  };
  if (picture.complete && !picture.naturalWidth) drop();
  else picture.addEventListener("error", drop);
}
