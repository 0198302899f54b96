// A removed step stays in the form, empty, so that the others keep their numbers.
const steps = document.getElementById("steps");

steps.addEventListener("click", (event) => {
  const step = event.target.closest("button")?.closest("li");
  if (!step) return;
  step.querySelector("textarea").value = "";
  step.hidden = true;
  document.getElementById("add").focus();
});

document.getElementById("add").addEventListener("click", () => {
  const step = steps.lastElementChild.cloneNode(true);
  const number = steps.children.length + 1;
  const text = step.querySelector("textarea");
  step.hidden = false;
  step.querySelector(".number").textContent = number;
  step.querySelector("button").ariaLabel = `Remove step ${number}`;
  step.querySelectorAll(".small").forEach((note) => note.remove());
  text.value = "";
  text.ariaLabel = `Step ${number}`;
  steps.append(step);
  text.focus();
});
