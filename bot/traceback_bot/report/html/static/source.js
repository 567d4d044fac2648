// Draws a file with its mutants, a screenful at a time, so that a large audit opens at once.

const CONTEXT_LINES = 3;
const ROWS_AT_A_TIME = 400;

function drawSource(file) {
  const shown = document.querySelector("[name=shown]:checked").value;
  if (file.dataset.drawn === shown) return;
  file.dataset.drawn = shown;
  const data = JSON.parse(file.querySelector("script").textContent);
  const view = { lines: colouredLines(data.lines.join("\n")), mutants: new Map(), near: new Set() };
  view.wanted = (mutant) => shown === "all" || mutant.tone !== "good";
  let last = data.lines.length;
  for (const mutant of data.mutants) {
    if (!view.mutants.has(mutant.line)) view.mutants.set(mutant.line, []);
    view.mutants.get(mutant.line).push(mutant);
    last = Math.max(last, mutant.line);
    for (let step = -CONTEXT_LINES; step <= CONTEXT_LINES && view.wanted(mutant); step++) {
      view.near.add(mutant.line + step);
    }
  }
  file.querySelector(".source").replaceChildren(...sourceRows(view, 1, last, true));
}

function sourceRows(view, first, last, folding) {
  const rows = [];
  let weight = 0;
  for (let number = first; number <= last; number++) {
    if (weight >= ROWS_AT_A_TIME) {
      return [...rows, fold(`Go on from line ${number}`, () => sourceRows(view, number, last, folding))];
    }
    let end = number;
    while (folding && end <= last && !view.near.has(end)) end++;
    if (end - number > 1) {
      const start = number;
      rows.push(fold(`Show lines ${start} to ${end - 1}`, () => sourceRows(view, start, end - 1, false)));
      number = end - 1;
    } else {
      rows.push(sourceLine(view, number));
      weight += 1 + (view.mutants.get(number)?.filter(view.wanted).length ?? 0);
    }
  }
  return rows;
}

function fold(label, makeRows) {
  const button = element("button", "bare fold", label);
  button.addEventListener("click", () => {
    const rows = makeRows();
    button.replaceWith(...rows);
    if (rows[0].tagName !== "BUTTON") rows[0].tabIndex = -1;
    rows[0].focus({ preventScroll: true }); // or the keyboard would start again from the top
  });
  return button;
}

function sourceLine(view, number) {
  const code = element("code", "", ...colouredNodes(view.lines[number - 1]));
  const line = element("div", "line", element("span", "number", number), code);
  const mutants = view.mutants.get(number);
  if (!mutants) return line;

  const tone = ["bad", "quiet", "good"].find((tone) => mutants.some((mutant) => mutant.tone === tone));
  const toggle = element("button", "badge", mutants.length);
  const list = element("ul", "mutants");
  const show = (some) => {
    list.replaceChildren(...some.map(mutantRow));
    list.hidden = !some.length;
    toggle.ariaExpanded = some.length > 0;
  };
  toggle.ariaLabel = toggle.title = `Mutants on line ${number}: ${mutants.length}`;
  toggle.addEventListener("click", () => show(list.children.length < mutants.length ? mutants : []));
  show(mutants.filter(view.wanted));
  line.classList.add(tone);
  code.before(toggle);
  return element("div", "", line, list);
}

function mutantRow({ tone, fate, code: [lead, original, replacement, trail], note, name }) {
  return element(
    "li",
    "",
    element("code", "", lead, element("del", "", original), element("ins", "", replacement), trail),
    element("span", `badge ${tone}`, fate),
    element("small", "", note),
    element("small", "name", name),
  );
}

document.addEventListener("toggle", ({ target }) => target.matches(".file[open]") && drawSource(target), true);
document.addEventListener("change", ({ target }) => {
  if (target.name === "shown") document.querySelectorAll(".file[open]").forEach(drawSource);
});
