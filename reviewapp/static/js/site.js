// What every page does. Markup asks for behaviour with data attributes, as the content security policy allows no inline script.
import { on } from "./events.js";
import "./holds.js";
import "./keys.js";

on("click", "[data-switch-theme]", () => {
  const root = document.documentElement;
  const { theme } = root.dataset;
  const dark = theme === "system" ? matchMedia("(prefers-color-scheme: dark)").matches : theme === "dark";
  root.dataset.theme = dark ? "light" : "dark";
  localStorage.setItem("theme", root.dataset.theme);
});

on("click", "[data-confirm]", (button, event) => confirm(button.dataset.confirm) || event.preventDefault());
on("click", "[data-print]", () => print());
on("click", "[data-copy]", (button) => {
  const source = document.getElementById(button.dataset.copy);
  getSelection().selectAllChildren(source);
  navigator.clipboard?.writeText(source.textContent);
});

// On a low screen, an admin's side bar scrolls. The current section should be whole in it.
const section = document.querySelector("#menu details:has([aria-current])");
const bottomOf = (element) => element.getBoundingClientRect().bottom;
section?.parentElement.scrollBy(0, bottomOf(section) - bottomOf(section.parentElement));

// A list that refreshes itself rests while its tab is hidden.
on("htmx:beforeRequest", "[data-refreshes]", (_, event) => document.hidden && event.preventDefault());

// Signing in again in another tab changes the token.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  if (token && detail.verb === "post") detail.parameters.csrfmiddlewaretoken = token;
});

const showTrouble = (shown) => (document.getElementById("trouble").hidden = !shown);
document.addEventListener("htmx:beforeOnLoad", ({ detail }) => showTrouble(detail.xhr.status >= 400));
document.addEventListener("htmx:sendError", () => showTrouble(true));
