// Single keys. An element with data-key="a" is pressed or focused; J and K walk over the elements with data-step,
// and data-step-key works within the current one.

const TYPED_INTO = "textarea, select, input:not([type=checkbox], [type=radio])";

// An input method hides the character, and other alphabets change it, so those go by the key's place.
function keyOf(event) {
  if (/^[a-z/?]$/i.test(event.key)) return event.key.toLowerCase();
  if (event.code === "Slash") return event.shiftKey ? "?" : "/";
  return /^[ -~]$/.test(event.key) ? undefined : event.code.match(/^Key(.)$/)?.[1].toLowerCase();
}

const steps = () => [...document.querySelectorAll("[data-step]")];
const currentStep = () => document.activeElement.closest("[data-step]");

function walk(by) {
  const all = steps();
  all[Math.max(all.indexOf(currentStep()) + by, 0)]?.focus();
}

function press(element) {
  element.focus();
  if (!element.matches(TYPED_INTO)) element.click();
}

function whileTyping(event) {
  if (event.keyCode === 229) return; // The input method has this key: Enter and Escape belong to its candidates.
  if (event.key === "Escape") event.target.blur();
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) document.getElementById(event.target.dataset.sends)?.click();
}

document.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  if (event.target.matches(TYPED_INTO)) return whileTyping(event);
  const key = keyOf(event);
  if (!key || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "j" || key === "k") return walk(key === "j" ? 1 : -1);
  if (key !== "?" && document.querySelector("dialog:popover-open")) return;
  const inStep = (currentStep() ?? steps()[0])?.querySelector(`[data-step-key="${key}"]`);
  const target = inStep ?? document.querySelector(`[data-key="${key}"]`);
  if (!target) return;
  event.preventDefault();
  if (!event.repeat) press(target); // A key that is held down must not decide item after item.
});
