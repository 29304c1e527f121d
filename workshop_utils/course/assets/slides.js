const slides = [...document.querySelectorAll("body > section")];
const within = (number) => Math.min(Math.max(number, 1), slides.length);
const current = () => within(Number(location.hash.slice(1)) || 1);
let notesWindow = null;

// Smaller type first, but never under 18 px. Then the code goes, and then the end of the output.
function fit(article) {
  const tooTall = () => article.scrollHeight > article.clientHeight + 1;
  const tooWide = () => article.scrollWidth > article.clientWidth + 1;
  const wraps = () => [...article.querySelectorAll("pre")].some((pre) => {
    pre.style.whiteSpace = "pre";
    const isWider = pre.scrollWidth > pre.clientWidth + 1;
    // What fits stays unwrapped, even where print makes it a hair wider.
    if (isWider) pre.style.whiteSpace = "";
    return isWider;
  });
  const shrink = () => {
    article.style.fontSize = "";
    for (let size = 29; size >= 18 && (tooTall() || tooWide() || wraps()); size--) {
      article.style.fontSize = `${size}px`;
    }
  };
  shrink();
  const code = article.querySelector(".highlight");
  const output = article.querySelector(".output");
  if (code && output && tooTall()) {
    code.hidden = true;
    shrink();
  }
  if (!output || !(tooTall() || tooWide()) || article.querySelector("details")) return;
  article.lastElementChild.classList.add("cut");
  const rows = [...article.querySelectorAll("tr")];
  while (tooWide() && rows[0]?.cells.length > 2) rows.forEach((row) => row.deleteCell(-1));
  while (tooTall() && rows.length > 2) rows.pop().remove();
  const text = article.querySelector(".output:last-child > pre");
  while (tooTall() && text?.textContent.includes("\n")) {
    text.textContent = text.textContent.replace(/\n.*$/, "");
  }
}

function show() {
  slides.forEach((slide, index) => slide.classList.toggle("current", index + 1 === current()));
  document.body.style.setProperty("--scale", Math.min(innerWidth / 1280, innerHeight / 720));
  if (!notesWindow || notesWindow.closed) return;
  const [headline, , notes] = slides[current() - 1].children;
  const next = document.createElement("h3");
  next.textContent = `Next: ${slides[current()]?.firstElementChild.textContent ?? "the end"}`;
  const copies = [headline, ...notes.children].map((part) => part.cloneNode(true));
  notesWindow.document.body.replaceChildren(...copies, next);
  notesWindow.scrollTo(0, 0);
}

function openNotes() {
  notesWindow = open("", "notes", "width=640,height=720");
  if (!notesWindow) return;
  notesWindow.document.title = `Notes: ${document.title}`;
  notesWindow.document.body.style.cssText = "font: 19px/1.5 system-ui, sans-serif; margin: 1.5em";
  notesWindow.onkeydown = onKey;
  show();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Enter" && event.target.closest("summary, a")) return;
  const forward = ["ArrowRight", "ArrowDown", "PageDown", " ", "Enter"].includes(event.key);
  const back = ["ArrowLeft", "ArrowUp", "PageUp", "Backspace"].includes(event.key);
  const step = back || event.shiftKey ? -1 : 1;
  const target = forward || back ? current() + step : { Home: 1, End: slides.length }[event.key];
  if (target !== undefined) {
    event.preventDefault();
    location.hash = within(target);
  }
  if (event.key.toLowerCase() === "n") openNotes();
  if (event.key.toLowerCase() === "f") {
    if (document.fullscreenElement) document.exitFullscreen();
    else document.documentElement.requestFullscreen();
  }
}

slides.forEach((slide, index) => {
  // One explanation of a quiz is open at a time, so that it has room.
  for (const option of slide.querySelectorAll("details")) option.name = `quiz-${index}`;
});
addEventListener("load", () => slides.forEach((slide) => fit(slide.querySelector("article"))));
addEventListener("toggle", (event) => fit(event.target.closest("article")), true);
addEventListener("keydown", onKey);
// After a reload, or in the next deck, the window would go on showing this slide's notes.
addEventListener("pagehide", () => notesWindow?.close());
for (const name of ["load", "resize", "hashchange"]) addEventListener(name, show);
