// The page's side of the worker: start it on first use, ask one thing at a time, stop it.
import { address } from "./book.js";

// The judge stops most endless loops by counting lines. This is for those inside one line.
const SECONDS_ALLOWED = 20;

let running = null;
let queue = Promise.resolve();

/** Start loading Python, if that has not been done. Resolves to its worker. */
export function start() {
  if (!running) {
    const worker = new Worker(address("editor/worker.js"), { type: "module" });
    const ready = exchange(worker, null).then(() => worker);
    running = { worker, ready };
    ready.catch(() => discard(worker));
  }
  return running.ready;
}

/**
 * Send a request to session.py. `onStart` is called once Python is loaded and free, with a
 * function that stops it. A failure's message is written for the reader.
 */
export function ask(request, onStart = () => {}) {
  const reply = queue.then(() => run(request, onStart));
  queue = reply.catch(() => {});
  return reply;
}

async function run(request, onStart) {
  const worker = await start().catch((error) => {
    throw new Error(`Python did not load: ${error.message}. Check your connection and try again.`);
  });
  let timer;
  try {
    return await new Promise((resolve, reject) => {
      const stop = (why) => reject(new Error(`${why} Is there a loop that never ends?`));
      timer = setTimeout(stop, SECONDS_ALLOWED * 1000, `Stopped after ${SECONDS_ALLOWED} seconds.`);
      onStart(() => stop("Stopped."));
      exchange(worker, request).then(resolve, (error) =>
        reject(new Error(`Python broke down while it ran your code: ${error.message}`)),
      );
    });
  } catch (error) {
    discard(worker);
    start();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

function exchange(worker, request) {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => {
      if ("error" in data) reject(new Error(data.error));
      else resolve(data.value);
    };
    worker.onerror = (event) => reject(new Error(event.message ?? "a file could not be fetched"));
    worker.postMessage(request);
  });
}

function discard(worker) {
  worker.terminate();
  running = null;
}
