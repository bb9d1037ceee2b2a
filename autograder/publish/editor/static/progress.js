// How far the reader has come: in the sidebar, and in a panel at the end of the chapter.
import { address } from "./book.js";
import * as store from "./store.js";

const SIGNS = { passed: "✓", failed: "✗", missing: "○" };
const WORDS = { passed: "passed", failed: "not right yet", missing: "not checked" };

const statusOf = (exercise) => store.currentResult(exercise)?.status ?? "missing";
const passed = ({ exercises }) => exercises.filter((one) => statusOf(one) === "passed").length;
const total = (numbers) => Number(numbers.reduce((sum, number) => sum + number, 0).toFixed(2));

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function summary(chapter) {
  const score = total(chapter.exercises.map((one) => store.currentResult(one)?.score ?? 0));
  const points = total(chapter.exercises.map((one) => one.points));
  return `${passed(chapter)} of ${chapter.exercises.length} passed, ${score} of ${points} points`;
}

export function markSidebar(book, here) {
  const links = [...document.querySelectorAll(".bd-sidebar-primary nav a.reference")];
  for (const chapter of book.chapters) {
    // The link to the open page is only "#".
    const target = chapter === here ? "#" : address(book.pages[chapter.stem]);
    const link = links.find((one) => [one.href, one.getAttribute("href")].includes(target));
    const mark = element("span", { className: "sidebar-progress", role: "img" });
    link?.append(mark);
    store.watch(() => {
      const [done, all] = [passed(chapter), chapter.exercises.length];
      mark.hidden = done === 0;
      mark.textContent = done === all ? SIGNS.passed : `${done}/${all}`;
      mark.ariaLabel = `${done} of ${all} exercises passed`;
    });
  }
}

/** `notebook()` resolves to the text of the chapter's notebook, with the answers in it. */
export function addPanel(template, chapter, notebook) {
  const panel = template.content.firstElementChild.cloneNode(true);
  const part = (role) => panel.querySelector(`.chapter-${role}`);
  const message = panel.querySelector(".answer-message");
  const shortcut = element("a", { href: "#my-answers" });
  panel.id = "my-answers";
  part("licences").href = address("editor/runtime/LICENCES.txt");
  document.querySelector("article.bd-article").append(panel);
  document.querySelector(".chapter-download span")?.replaceChildren(shortcut);

  store.watch(() => {
    shortcut.textContent = `My answers: ${summary(chapter)}`;
    part("score").textContent = `Chapter ${chapter.number}: ${summary(chapter)}`;
    part("exercises").replaceChildren(...chapter.exercises.map(listed));
  });

  part("notebook").onclick = async () => {
    if (message.classList.contains("answer-busy")) return;
    const download = `${chapter.stem}.ipynb`;
    message.classList.add("answer-busy");
    message.textContent = "Putting your notebook together.";
    try {
      const file = new Blob([await notebook()], { type: "application/x-ipynb+json" });
      element("a", { href: URL.createObjectURL(file), download }).click();
      message.textContent = `${download} holds your answers. It is the file to hand in.`;
    } catch (error) {
      message.textContent = `No notebook was made. ${error.message}`;
    } finally {
      message.classList.remove("answer-busy");
    }
  };
}

function listed(exercise) {
  const status = statusOf(exercise);
  const sign = element("span", { role: "img", ariaLabel: WORDS[status] }, SIGNS[status]);
  const link = element("a", { href: `#answer-${exercise.name}` }, exercise.name);
  return element("li", { className: `exercise-${status}` }, sign, " ", link);
}
