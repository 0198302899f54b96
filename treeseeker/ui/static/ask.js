// The first page: its four modes, and the files that are dropped or chosen.
const form = document.getElementById("ask");
const problem = form.querySelector(".problem");
const fields = form.elements;
const chosen = { files: [], draft: [] };
const mode = () => form.querySelector("[name=mode]:checked");
const sent = () => (mode().value === "draft" ? ["files", "draft"] : ["files"]);

function update() {
  const { value, dataset } = mode();
  document.getElementById("prompt").textContent = dataset.prompt;
  fields.text.placeholder = dataset.example;
  fields.start.textContent = dataset.verb;
  for (const part of form.querySelectorAll("[data-modes]")) {
    part.hidden = !part.dataset.modes.split(" ").includes(value);
  }
  const hasOwn = chosen.files.length || form.querySelector("[name=folder]:checked");
  document.getElementById("leak").hidden = !(hasOwn && fields.web?.checked && value !== "table");
}

function list(part) {
  const chips = chosen[part].map((file) => {
    const chip = document.createElement("li");
    const remove = document.createElement("button");
    Object.assign(remove, { type: "button", textContent: "×", ariaLabel: `Remove ${file.name}` });
    remove.addEventListener("click", () => {
      chosen[part] = chosen[part].filter((other) => other !== file);
      list(part);
      fields[part].focus();
    });
    chip.append(file.name, remove);
    return chip;
  });
  document.getElementById(`${part}-chosen`).replaceChildren(...chips);
  update();
}

function add(part, files) {
  const types = fields[part].accept.split(",");
  const isReadable = (file) => types.some((type) => file.name.toLowerCase().endsWith(type));
  const isNew = (file) =>
    !chosen[part].some((old) => ["name", "size", "lastModified"].every((k) => old[k] === file[k]));
  const readable = files.filter(isReadable);
  const next = part === "draft" ? readable.slice(0, 1) : [...chosen.files, ...readable.filter(isNew)];
  const all = Object.values({ ...chosen, [part]: next }).flat();
  const bytes = all.reduce((sum, file) => sum + file.size, 0);
  if (all.length > form.dataset.files || bytes > form.dataset.megabytes * 1e6) {
    problem.textContent = form.dataset.tooMuch;
    return;
  }
  const others = files.filter((file) => !isReadable(file)).map((file) => `“${file.name}”`);
  problem.textContent = others.length
    ? `Left out: ${others.join(", ")}. Add files, not folders, and save other types as PDF, Word, Excel or text.`
    : "";
  if (!readable.length) return;
  // Whoever adds files means those files, and their words must not reach an engine unasked.
  if (part === "files" && !chosen.files.length) {
    for (const box of form.querySelectorAll("[name=web], [name=folder]")) box.checked = false;
  }
  chosen[part] = next;
  list(part);
}

for (const part of Object.keys(chosen)) {
  fields[part].addEventListener("change", ({ target }) => {
    add(part, [...target.files]);
    target.value = "";
  });
}

const hasFiles = (event) => event.dataTransfer.types.includes("Files");
document.addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  form.classList.add("dragging");
});
document.addEventListener("dragleave", () => form.classList.remove("dragging"));
document.addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  form.classList.remove("dragging");
  const isDraft = mode().value === "draft" && event.target.closest("div.part:not(.options)");
  add(isDraft ? "draft" : "files", [...event.dataTransfer.files]);
});

form.addEventListener("change", update);
form.addEventListener("formdata", ({ formData }) => {
  for (const part of sent()) for (const file of chosen[part]) formData.append(part, file);
});
fields.text.addEventListener("keydown", (event) => {
  const isOneLine = ["question", "brief"].includes(mode().value) && !event.shiftKey;
  if (event.key !== "Enter" || event.isComposing) return;
  if (!(isOneLine || event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  form.requestSubmit();
});
addEventListener("pageshow", update);
update();
