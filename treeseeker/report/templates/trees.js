{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const slider = document.getElementById("moment");
  if (slider && slider.max > 0) {
    const play = document.getElementById("play");
    let timer = null;

    const show = (moment, isMoved = true) => {
      slider.value = moment;
      const { label: name, dataset } = slider.list.options[moment];
      document.getElementById("what-changed").textContent = dataset.changes;
      slider.setAttribute("aria-valuetext", name);
      document.querySelector("#replay output").textContent = name;
      for (const element of all("[data-since]")) {
        const { since, until = Infinity, struck = Infinity } = element.dataset;
        element.hidden = moment < Number(since) || moment >= Number(until);
        element.classList.toggle("struck", moment >= Number(struck));
        const isChanged = [since, struck].some((at) => Number(at) === moment);
        element.classList.toggle("just-changed", isMoved && isChanged && !element.hidden);
      }
    };
    // In the order in which the caption names them.
    const reveal = () => {
      const kinds = [".notice", ".find.struck", ".tag", ".find", ".step", "h3"];
      const found = kinds.map((kind) => all(`${kind}.just-changed`).find((e) => e.offsetParent));
      const first = found.find(Boolean);
      (first?.querySelector(".move") ?? first)?.scrollIntoView({ block: "nearest" });
    };
    const pause = () => {
      clearInterval(timer);
      timer = null;
      play.textContent = "Replay";
    };
    const advance = () => {
      show(slider.valueAsNumber + 1);
      reveal();
      if (slider.value === slider.max) pause();
    };

    slider.addEventListener("input", () => {
      pause();
      show(slider.valueAsNumber);
    });
    // Not while it is dragged, or the slider would move from under the pointer.
    slider.addEventListener("change", reveal);
    play.addEventListener("click", () => {
      if (timer) return pause();
      if (slider.value === slider.max) show(0);
      reveal();
      play.textContent = "Pause";
      timer = setInterval(advance, 1100);
    });
    addEventListener("beforeprint", () => {
      pause();
      show(Number(slider.max), false);
    });
    show(Number(slider.max), false);
    document.getElementById("replay").hidden = false;
    // Were the page to shrink with the trees, the slider would move from under the pointer.
    const search = document.getElementById("search");
    search.style.minHeight = `${search.offsetHeight}px`;
  }
}
