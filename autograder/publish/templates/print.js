// Make the single-page book ready to print.
async () => {
  for (const folded of document.querySelectorAll("details.sd-dropdown")) folded.open = true;
  // The page is served from this machine only while it prints, so links have to stay inside it.
  for (const link of document.querySelectorAll("a[href]")) {
    if (link.origin !== location.origin) continue;
    const anchor = link.hash.slice(link.hash.lastIndexOf("#"));
    if (anchor) link.setAttribute("href", anchor);
    else link.removeAttribute("href");
  }
  await MathJax.startup.promise;
  await document.fonts.ready;
}
