// What fits a phone depends on its fonts, so it is measured. Without this script, both scroll.
addEventListener("DOMContentLoaded", () => {
  const isCut = (box) => box.scrollWidth > box.clientWidth + 1;
  const formulas = document.querySelectorAll(".math-wrapper");
  // Tables of numbers are for comparing down a column, so they keep their shape.
  const hasSentences = (box) =>
    [...box.querySelectorAll("td + td")].some((cell) => cell.textContent.length > 30);
  const tables = [...document.querySelectorAll(".table-wrapper:not(.lessons)")].filter(hasSentences);
  for (const box of tables) {
    const headings = box.querySelectorAll("thead th");
    for (const cell of box.querySelectorAll("td")) {
      cell.dataset.heading = headings[cell.cellIndex]?.textContent.trim() ?? "";
    }
  }

  let width = null;
  function fit() {
    if (width === innerWidth) return; // A phone also resizes when its address bar slides away.
    width = innerWidth;
    for (const box of formulas) {
      box.style.fontSize = "";
      for (let percent = 95; percent >= 70 && isCut(box); percent -= 5) {
        box.style.fontSize = `${percent}%`;
      }
    }
    for (const box of tables) {
      box.classList.remove("stacked");
      box.classList.toggle("stacked", isCut(box));
    }
  }
  fit();
  addEventListener("resize", fit);
});
