// Time left on holds, and word of new ones.
import { on } from "./events.js";

const deadlines = new WeakMap();

setInterval(() => {
  for (const clock of document.querySelectorAll("[data-seconds-left]")) {
    if (!deadlines.has(clock)) deadlines.set(clock, Date.now() + 1000 * clock.dataset.secondsLeft);
    const left = Math.max(0, Math.round((deadlines.get(clock) - Date.now()) / 1000));
    clock.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  }
}, 1000);

const title = document.title;

on("htmx:afterSwap", "#pulse", (pulse) => {
  const held = pulse.querySelector("[data-newest-hold]");
  document.title = held ? `(${parseInt(held.textContent)}) ${title}` : title;
  const newest = Number(held?.dataset.newestHold ?? 0);
  const seen = sessionStorage.getItem("newest hold");
  if (seen !== null && newest > seen) announce(held.dataset.message);
  sessionStorage.setItem("newest hold", Math.max(newest, seen));
});

function announce(message) {
  const toast = Object.assign(document.getElementById("news"), { textContent: message, hidden: false });
  setTimeout(() => (toast.hidden = true), 6000);
  if (window.Notification?.permission === "granted" && !document.hasFocus()) {
    new Notification("Anchorwatch", { body: message, tag: "hold" }).onclick = () => window.focus();
  }
}

const ask = document.querySelector("[data-ask-to-notify]");
if (ask && window.Notification?.permission === "default") {
  ask.hidden = false;
  ask.addEventListener("click", () => Notification.requestPermission().then(() => (ask.hidden = true)));
}
