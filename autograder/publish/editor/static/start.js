// A classic script, because a page opened from a file may load neither modules nor workers.
if (location.protocol === "file:") {
  for (const exercise of document.querySelectorAll(".exercise[data-exercise]")) {
    exercise.insertAdjacentHTML(
      "beforeend",
      `<p class="answer-note">To answer here, the book has to come from a web server.
       Run <code>course serve</code>, or <code>python -m http.server</code> in its folder.</p>`,
    );
  }
} else {
  import("./page.js");
}
