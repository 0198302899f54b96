"use strict";
// In a block, so that no name clashes with those of a page that extends the report.
{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const quotes = document.getElementById("quotes");

  function select(claim) {
    const ids = claim ? claim.dataset.evidence.split(" ") : [];
    all(".selected").forEach((other) => other.classList.remove("selected"));
    claim?.classList.add("selected");
    all("#quotes figure").forEach((quote) => quote.classList.toggle("chosen", ids.includes(quote.id)));
    quotes.classList.toggle("narrowed", Boolean(claim));
    quotes.scrollTop = 0;
    document.getElementById("all").hidden = !claim;
  }

  if (quotes) {
    document.querySelector("main").addEventListener("click", (event) => {
      const claim = event.target.closest("[data-evidence]");
      if (!claim || event.target.closest("a:not(.mark), .controls, summary")) return;
      event.preventDefault();
      select(claim.classList.contains("selected") ? null : claim);
    });
    document.getElementById("all").addEventListener("click", () => select(null));
    document.addEventListener("keydown", (event) => event.key === "Escape" && select(null));
  }

  const slider = document.getElementById("moment");
  if (slider && slider.max > 0) {
    const play = document.getElementById("play");
    let timer = null;

    const show = (moment) => {
      slider.value = moment;
      const name = slider.list.options[moment].label;
      slider.setAttribute("aria-valuetext", name);
      document.querySelector("#replay output").textContent = name;
      for (const element of all("[data-since]")) {
        const { since, until = Infinity, struck = Infinity } = element.dataset;
        element.hidden = moment < Number(since) || moment >= Number(until);
        element.classList.toggle("struck", moment >= Number(struck));
      }
    };
    const pause = () => {
      clearInterval(timer);
      timer = null;
      play.textContent = "Replay";
    };
    const advance = () => {
      show(slider.valueAsNumber + 1);
      if (slider.value === slider.max) pause();
    };

    slider.addEventListener("input", () => {
      pause();
      show(slider.valueAsNumber);
    });
    play.addEventListener("click", () => {
      if (timer) return pause();
      if (slider.value === slider.max) show(0);
      play.textContent = "Pause";
      timer = setInterval(advance, 1100);
    });
    addEventListener("beforeprint", () => {
      pause();
      show(Number(slider.max));
    });
    show(Number(slider.max));
    document.getElementById("replay").hidden = false;
    // Were the page to shrink with the trees, the slider would move from under the pointer.
    const search = document.getElementById("search");
    search.style.minHeight = `${search.offsetHeight}px`;
  }
}
