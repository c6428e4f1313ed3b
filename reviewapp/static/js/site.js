// What every page does. Markup asks for behaviour with data attributes, as the content security policy allows no inline script.

export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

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

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  const abandoned = detail.xhr.readyState === XMLHttpRequest.UNSENT;
  if (!abandoned) document.getElementById("trouble").hidden = Boolean(detail.successful);
});
