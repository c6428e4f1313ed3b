// What a reviewer has typed and ticked is kept in the tab, so it outlives a reload, a lost lease and an expired
// login, and is gone from the machine when the tab is closed.

const NOT_THEIRS = ["csrfmiddlewaretoken", "run", "confirmed", "repeats"];

export function draftOf(form) {
  const key = `draft:${form.dataset.draft}`;
  return {
    save() {
      const entries = [...new FormData(form)].filter(([name]) => !NOT_THEIRS.includes(name));
      sessionStorage.setItem(key, JSON.stringify(entries));
    },
    entries: () => JSON.parse(sessionStorage.getItem(key)) ?? [],
    discard: () => sessionStorage.removeItem(key),
  };
}
