// Python, away from the page, so that the page can stop it. session.py answers the requests.
import { address, fetched, outline } from "./book.js";
import createPyodideModule from "./runtime/pyodide.asm.js";
import { loadPyodide } from "./runtime/pyodide.js";

async function load() {
  const book = await outline();
  const bytes = async (path) => (await fetched(path)).arrayBuffer();
  const [pyodide, numpy, kit] = await Promise.all([
    loadPyodide({ indexURL: address("editor/runtime/"), createPyodideModule }),
    bytes(book.numpy),
    bytes(book.kit),
  ]);
  // Nobody can type to a worker: input() meets the end of the file.
  pyodide.setStdin({ stdin: () => null });
  pyodide.unpackArchive(numpy, "zip");
  pyodide.unpackArchive(kit, "zip");
  for (const [path, text] of Object.entries(book.python)) {
    pyodide.FS.mkdirTree(`${pyodide.FS.cwd()}/${path.slice(0, path.lastIndexOf("/"))}`);
    pyodide.FS.writeFile(path, text);
  }
  return pyodide.pyimport("autograder.publish.editor.session").respond;
}

let respond;

// The first message, which is empty, asks for Python to be loaded.
onmessage = async ({ data }) => {
  try {
    respond ??= await load();
    postMessage({ value: data && JSON.parse(respond(JSON.stringify(data))) });
  } catch (error) {
    postMessage({ error: String(error.message ?? error).trim().split("\n").at(-1) });
  }
};
