// The reader's work, in localStorage. Each exercise has keys of its own, so that two tabs
// never write over each other's answers to different exercises.
import { address } from "./book.js";

// Several books may share an origin, as on GitHub Pages.
const prefix = `course:${new URL(address("")).pathname}:`;
// What the browser refused to keep. It lasts until the page is left.
const unsaved = new Map();
const listeners = [];

export function read(kind, name) {
  const key = `${prefix}${kind}:${name}`;
  try {
    return unsaved.has(key) ? unsaved.get(key) : JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

/** Keep a value, or with null forget it. */
export function write(kind, name, value) {
  const key = `${prefix}${kind}:${name}`;
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
  notify();
}

export const isSaved = (name) => !unsaved.has(`${prefix}code:${name}`);

export const codeOf = (exercise) => read("code", exercise.name) ?? exercise.stub;

/** The last verdict, if it is about the code as it now stands. */
export function currentResult(exercise) {
  const result = read("result", exercise.name);
  return result?.code === codeOf(exercise) ? result : null;
}

/** Call `listener` now, and after every change in this tab or another. */
export function watch(listener) {
  listeners.push(listener);
  listener();
}

function notify() {
  for (const listener of listeners) listener();
}

addEventListener("storage", notify);
// A page that comes back from the browser's history has missed the events in between.
addEventListener("pageshow", notify);
