// What the reader has chosen and answered. It never leaves the browser.
"use strict";

try {
  localStorage.setItem("mcmc:test", "");
  localStorage.removeItem("mcmc:test");
} catch {
  // Storage is blocked or full. This stand-in lasts as long as the page.
  const items = new Map();
  Object.defineProperty(window, "localStorage", {
    value: {
      getItem: (name) => items.get(name) ?? null,
      setItem: (name, value) => items.set(name, String(value)),
      removeItem: (name) => items.delete(name),
    },
  });
}

const memory = {
  get: (name) => localStorage.getItem(`mcmc:${name}`),
  set: (name, value) => localStorage.setItem(`mcmc:${name}`, value),
  remove: (name) => localStorage.removeItem(`mcmc:${name}`),
  // Move an answer from the name that the first release gave the same question.
  migrate({ id, formerly }) {
    for (const kind of formerly ? ["answer", "right"] : []) {
      const value = memory.get(`${kind}:${formerly}`);
      if (value !== null && memory.get(`${kind}:${id}`) === null) memory.set(`${kind}:${id}`, value);
      memory.remove(`${kind}:${formerly}`);
    }
  },
  forget(kind) {
    for (const name of Object.keys(localStorage)) {
      if (name.startsWith(`mcmc:${kind}:`)) localStorage.removeItem(name);
    }
  },
};
