// Bring a page of the book to life. Only a page with exercises loads the editor.
import { address, fetched, outline } from "./book.js";
import { addPanel, markSidebar } from "./progress.js";
import { ask } from "./python.js";
import * as store from "./store.js";

const boxOf = ({ name }) => document.querySelector(`.exercise[data-exercise="${name}"]`);
const book = await outline();
const chapter = book.chapters.find(({ exercises }) => exercises.some(boxOf));

/** As in a notebook: the chapter's cells up to `last`, after what was answered in earlier ones. */
function answersUpTo(last) {
  const all = book.chapters.flatMap(({ number, exercises }) =>
    exercises
      .filter(({ name }) => number === chapter.number || store.read("code", name) !== null)
      .map((exercise) => ({ name: exercise.name, chapter: number, code: store.codeOf(exercise) })),
  );
  return all.slice(0, all.findIndex(({ name }) => name === last.name) + 1);
}

function checkRequest(exercise, defLine) {
  const pages = Object.entries(book.pages).map(([stem, path]) => [stem, address(path)]);
  return {
    action: "check",
    answers: answersUpTo(exercise),
    helpers: chapter.helpers,
    def_line: defLine,
    pages: Object.fromEntries(pages),
  };
}

async function notebook() {
  return ask({
    action: "notebook",
    answers: answersUpTo(chapter.exercises.at(-1)),
    helpers: chapter.helpers,
    chapter: chapter.number,
    blank: await (await fetched(chapter.notebook)).text(),
  });
}

markSidebar(book, chapter);
if (chapter) {
  const [{ enliven }, html] = await Promise.all([
    import("./exercise.js"),
    fetched("editor/parts.html").then((response) => response.text()),
  ]);
  const parts = new DOMParser().parseFromString(html, "text/html");
  for (const exercise of chapter.exercises) {
    const request = (defLine) => checkRequest(exercise, defLine);
    enliven(boxOf(exercise), parts.getElementById("answer"), exercise, request);
  }
  addPanel(parts.getElementById("progress"), chapter, notebook);
}
