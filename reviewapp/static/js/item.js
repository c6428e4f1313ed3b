// The page on which an item is decided.
import { draftOf } from "./draft.js";
import { on } from "./events.js";
import { selectedSpan, spanOfWords } from "./selection.js";

const byId = (id) => document.getElementById(id);
const form = byId("decision");
const { text: editor, missed_words: wordsField } = form.elements;
const answer = byId("answer");
const characters = [...answer.textContent];
const draft = draftOf(form);
const plain = (text) => text.replace(/\r\n?/g, "\n");

// The edit follows the findings, until the reviewer has written something of their own.

function suggestion() {
  const text = [...characters];
  const findings = [...form.querySelectorAll("[data-finding]")].sort((a, b) => b.dataset.start - a.dataset.start);
  for (const finding of findings.filter((f) => !f.querySelector("[value=dismissed]:checked"))) {
    const { start, end } = finding.dataset;
    const fix = finding.querySelector("[data-fix]");
    if (fix) text.splice(start, end - start, ...fix.value);
  }
  return plain(text.join(""));
}

function showChanges() {
  const changed = editor.value !== plain(answer.textContent);
  byId("changes").hidden = !changed;
  byId("send-edit").classList.toggle("primary", changed);
  htmx.trigger("#diff", "edited");
}

let suggested = suggestion();
on("change", "[data-finding]", () => {
  const untouched = editor.value === suggested;
  suggested = suggestion();
  if (untouched) editor.value = suggested;
  showChanges();
  draft.save();
});
editor.addEventListener("input", showChanges);

on("focusin", "main", (_, { target }) => {
  const position = target.closest("[data-finding]")?.dataset.finding;
  for (const mark of answer.children) mark.classList.toggle("current", mark.dataset.findings.split(" ").includes(position));
});
on("click", "#answer mark", (mark) => {
  if (getSelection().isCollapsed) form.querySelector(`[data-finding="${parseInt(mark.dataset.findings)}"]`).focus();
});

// Words that were selected, or typed by somebody with no mouse.

let selected = null;
document.addEventListener("selectionchange", () => {
  const span = selectedSpan(answer);
  if (span) byId("marking").open = true;
  if (span || !byId("marking").contains(document.activeElement)) selected = span;
});

function withChosenWords(use) {
  const span = wordsField.value ? spanOfWords(answer, wordsField.value.trim()) : selected;
  byId("marking").open = true;
  if (!span) return wordsField.focus();
  [wordsField.value, selected] = ["", null];
  getSelection().removeAllRanges();
  use(span);
}

function addMissed(span) {
  const chip = byId("missed-template").content.cloneNode(true);
  chip.querySelector("input").value = span.join(":");
  chip.querySelector("q").textContent = characters.slice(...span).join("");
  byId("missed").append(chip);
}

on("click", "#mark-missed", () => withChosenWords((span) => (addMissed(span), draft.save())));
on("click", "#add-term", () =>
  withChosenWords((span) => {
    byId("term").elements.term.value = characters.slice(...span).join("");
    draft.save();
    byId("term").submit();
  }),
);

on("click", "#all-repeats", () => {
  const boxes = [...form.querySelectorAll("[name=repeats]")];
  const all = boxes.every((box) => box.checked);
  for (const box of boxes) box.checked = !all;
});

on("htmx:afterSwap", "#feedback", (feedback) => byId(feedback.querySelector("[data-about]")?.dataset.about)?.focus());

// The draft

for (const [name, value] of draft.entries()) {
  if (name === "missed") addMissed(value.split(":").map(Number));
  else if (form.elements[name]) form.elements[name].value = value;
}
if (draft.entries().length) {
  byId("draft-restored").hidden = false;
  byId("marking").open = Boolean(wordsField.value);
  suggested = suggestion();
  htmx.process(form);
  showChanges();
}
form.addEventListener("input", ({ target }) => target.form === form && draft.save());
form.addEventListener("decided", draft.discard);
on("click", "#discard-draft", () => (draft.discard(), location.replace(location.href)));

// The lease is renewed only while somebody is at the page, and is given up when they leave it.

let active = false;
for (const type of ["keydown", "pointerdown", "pointermove", "scroll"]) addEventListener(type, () => (active = true));
setInterval(() => {
  if (active) htmx.trigger("#lease", "renew");
  active = false;
}, 60_000);

addEventListener("pagehide", () => {
  const body = new URLSearchParams({ csrfmiddlewaretoken: form.elements.csrfmiddlewaretoken.value, leaving: "yes" });
  navigator.sendBeacon(byId("lease").getAttribute("hx-post"), body);
});
