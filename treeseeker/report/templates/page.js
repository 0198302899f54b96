"use strict";
// In a block, so that no name clashes with those of a page that extends the report.
{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const words = (text) => (text ? text.split(" ") : []);
  const quotes = document.getElementById("quotes");

  const select = (claim) => {
    const ids = words(claim?.dataset.evidence);
    const against = words(claim?.dataset.against);
    all(".selected").forEach((other) => other.classList.remove("selected"));
    claim?.classList.add("selected");
    for (const quote of all("#quotes figure")) {
      quote.classList.toggle("chosen", ids.includes(quote.id));
      quote.classList.toggle("against", against.includes(quote.id));
      quote.classList.remove("pointed");
      quote.style.setProperty("--place", ids.indexOf(quote.id) + 1);
    }
    quotes.classList.toggle("narrowed", Boolean(claim));
    quotes.scrollTop = 0;
    document.getElementById("all").hidden = !claim;
    document.getElementById("no-quotes").hidden = !claim || ids.length > 0;
  };

  const pointAt = (quote) => {
    quote.classList.add("pointed");
    const bar = quotes.querySelector(".bar").getBoundingClientRect();
    quotes.scrollTop += quote.getBoundingClientRect().top - bar.bottom;
  };

  // On a phone the quotes rise from the bottom. Beside the text, they may hang below the window.
  const makeRoom = (tapped, y) => {
    const edge = quotes.getBoundingClientRect();
    if (getComputedStyle(quotes).position === "fixed") {
      const { top, bottom } = tapped.getBoundingClientRect();
      const lowest = bottom - top < edge.top - 24 ? bottom : (y || top) + 24;
      scrollBy(0, Math.max(0, lowest + 12 - edge.top));
    } else {
      quotes.querySelector(".pointed")?.scrollIntoView({ block: "nearest" });
    }
  };

  const choose = (event) => {
    const claim = event.target.closest("[data-evidence]");
    if (!claim || event.target.closest("a:not(.mark), .controls, summary")) return;
    event.preventDefault();
    const mark = event.target.closest("a.mark");
    if (!mark && claim.classList.contains("selected")) return select(null);
    select(claim);
    if (mark) pointAt(document.getElementById(mark.hash.slice(1)));
    makeRoom(claim, event.clientY);
  };

  if (quotes) {
    const main = document.querySelector("main");
    main.addEventListener("click", choose);
    main.addEventListener("keydown", (event) => {
      if (event.target.matches(".sentence") && ["Enter", " "].includes(event.key)) choose(event);
    });
    document.getElementById("all").addEventListener("click", () => select(null));
    document.addEventListener("keydown", (event) => event.key === "Escape" && select(null));
    addEventListener("beforeprint", () => select(null));
  }
  addEventListener("beforeprint", () => all("details").forEach((folded) => (folded.open = true)));
}
