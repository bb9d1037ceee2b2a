// One exercise in the page: its editor, its buttons and its verdict.
import { createEditor } from "./editor.js";
import * as python from "./python.js";
import * as store from "./store.js";

// Most checks end sooner than this, and a button that flickers is worse than none.
const STOP_APPEARS_MS = 1500;

/** `request(defLine)` gives what Python needs in order to judge this exercise. */
export function enliven(box, template, exercise, request) {
  const { name, stub } = exercise;
  box.querySelector(".highlight-python").replaceWith(template.content.cloneNode(true));
  const part = (role) => box.querySelector(`.answer-${role}`);
  const say = (text) => (part("message").textContent = text);
  const attempts = () =>
    (store.read("attempts", name) ?? []).filter((attempt) => attempt !== store.codeOf(exercise));
  let busy = false;
  let stop = null;
  let shown = null;

  box.id ||= `answer-${name}`;
  box.role = "group";
  box.ariaLabel = `Exercise ${name}`;
  part("keys").id = `answer-keys-${name}`;
  const editor = createEditor(part("editor"), {
    name,
    code: store.codeOf(exercise),
    describedBy: part("keys").id,
    onCheck: check,
    onFocus: python.start,
    onEdit: (code) => store.write("code", name, code === stub ? null : code),
  });
  part("check").onclick = () => (stop ? stop() : check());
  part("reset").onclick = reset;
  part("restore").onclick = restore;
  store.watch(render);

  async function check() {
    if (busy) return;
    busy = true;
    const code = store.codeOf(exercise);
    let timer;
    box.classList.add("answer-busy");
    say("Loading Python. The first time, that is a download of about 20 MB.");
    try {
      const result = await python.ask(request(editor.defLine()), (stopPython) => {
        say("");
        timer = setTimeout(offerStop, STOP_APPEARS_MS, stopPython);
      });
      say("");
      // The time makes the same verdict a new one, which a screen reader announces again.
      store.write("result", name, { ...result, code, time: Date.now() });
    } catch (error) {
      if (!store.currentResult(exercise)) store.write("result", name, null);
      say(error.message);
    } finally {
      clearTimeout(timer);
      [busy, stop] = [false, null];
      part("check").textContent = "Check";
      box.classList.remove("answer-busy");
    }
  }

  function offerStop(stopPython) {
    stop = stopPython;
    part("check").textContent = "Stop";
    say("Still running.");
  }

  // Neither button loses anything. Attempts wait in a ring, and each comes round in its turn.
  function reset() {
    replaceCode(null, [...attempts(), store.codeOf(exercise)]);
    part("restore").focus();
  }

  function restore() {
    replaceCode(attempts().at(-1), [store.codeOf(exercise), ...attempts().slice(0, -1)]);
    if (part("restore").hidden) part("reset").focus();
  }

  function replaceCode(code, setAside) {
    store.write("attempts", name, [...new Set(setAside)].filter((attempt) => attempt !== stub));
    store.write("code", name, code);
    say("");
  }

  function render() {
    const code = store.codeOf(exercise);
    const untouched = code === stub;
    const current = store.currentResult(exercise);
    const result = untouched ? current : store.read("result", name);
    editor.setCode(code);
    part("printed").textContent = code;
    part("reset").hidden = untouched;
    part("restore").hidden = attempts().length === 0;
    part("unsaved").hidden = store.isSaved(name);
    part("stale").hidden = !result || Boolean(current);
    box.dataset.status = current?.status ?? "";
    if (result?.time === shown?.time) return;
    shown = result;
    // The kit made this HTML, and has escaped whatever came from the reader.
    part("verdict").innerHTML = result?.html ?? "";
    part("error").textContent = result?.error ?? "";
    part("output").textContent = result?.output ?? "";
    part("quiet").hidden = !(result?.code.includes("print(") && !result.output && !result.error);
    editor.mark(current?.line);
  }
}
