// Draws source with its mutants: the gaps of each function, weakest first, and each whole file.
// It draws a screenful at a time, so that a large audit opens at once.

const CONTEXT_LINES = 3;
const ROWS_AT_A_TIME = 400;
const FUNCTIONS_AT_A_TIME = 50;
const DEFINITION = /^\s*(?:async\s+)?(?:def|class)\s+([\p{L}\p{N}_]+)/u;

const fileData = new WeakMap();

function dataOf(file) {
  if (!fileData.has(file)) {
    const data = JSON.parse(file.querySelector("script").textContent);
    data.coloured = colouredLines(data.lines.join("\n"));
    data.defined = data.lines.map((line) => DEFINITION.exec(line)?.[1]);
    fileData.set(file, data);
  }
  return fileData.get(file);
}

// `near` holds the lines that are never folded: those around a wanted mutant, and definitions.
function viewOf(data, mutants, wanted) {
  const view = { data, wanted, mutants: new Map(), near: new Set() };
  data.defined.forEach((name, index) => name && view.near.add(index + 1));
  for (const mutant of mutants) {
    if (!view.mutants.has(mutant.line)) view.mutants.set(mutant.line, []);
    view.mutants.get(mutant.line).push(mutant);
    for (let step = -CONTEXT_LINES; step <= CONTEXT_LINES && wanted(mutant); step++) {
      view.near.add(mutant.line + step);
    }
  }
  return view;
}

function drawSource(file) {
  const shown = document.querySelector("[name=shown]:checked").value;
  if (file.dataset.drawn === shown) return;
  file.dataset.drawn = shown;
  const data = dataOf(file);
  const view = viewOf(data, data.mutants, (mutant) => shown === "all" || mutant.tone !== "good");
  const last = Math.max(data.lines.length, data.mutants.at(-1).line);
  file.querySelector(".source").replaceChildren(...sourceRows(view, 1, last, true));
}

function drawFunction(details) {
  if (details.querySelector(".source")) return;
  const { file, name } = details.weak;
  const data = dataOf(document.getElementById(`file-${file}`));
  const mutants = data.mutants.filter((mutant) => mutant.function === name);
  const gaps = mutants.filter((mutant) => mutant.tone === "bad");
  gaps.forEach((gap, index) => (gap.place = index));
  const view = viewOf(data, mutants, (mutant) => mutant.tone === "bad");
  const [first, last] = extent(data, name.split(".").at(-1), gaps[0].line, gaps.at(-1).line);
  details.append(element("div", "source", ...sourceRows(view, first, last, true)));
}

// From the function's `def` to a little below its last gap, and never into the next function.
function extent(data, name, firstGap, lastGap) {
  const isInADecorator = data.lines[firstGap - 1]?.trimStart().startsWith("@");
  const definition = name && !isInADecorator ? data.defined.lastIndexOf(name, firstGap - 1) + 1 : 0;
  const isPlain = (number) => data.lines[number - 1]?.trim() && !data.defined[number - 1];
  let last = lastGap;
  while (last < lastGap + CONTEXT_LINES && isPlain(last + 1)) last++;
  return [definition || firstGap, last];
}

function sourceRows(view, first, last, folding) {
  const rows = [];
  let weight = 0;
  for (let number = first; number <= last; number++) {
    if (weight >= ROWS_AT_A_TIME) {
      const rest = () => sourceRows(view, number, last, folding);
      return [...rows, fold(`Go on from line ${number}`, rest, "rest")];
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

function fold(label, makeRows, kind = "") {
  const button = element("button", `bare fold ${kind}`, label);
  button.addEventListener("click", () => {
    const rows = makeRows();
    button.replaceWith(...rows);
    const first = rows[0].querySelector(":scope > summary") ?? rows[0];
    if (first.tagName === "DIV") first.tabIndex = -1;
    first.focus({ preventScroll: true }); // or the keyboard would start again from the top
  });
  return button;
}

function sourceLine(view, number) {
  const code = element("code", "", ...colouredNodes(view.data.coloured[number - 1]));
  const line = element("div", "line", element("span", "number", number), code);
  const mutants = view.mutants.get(number);
  if (!mutants) return line;

  // The badge counts the mutants of its own colour, so a red one counts only gaps.
  const tone = ["bad", "quiet", "good"].find((tone) => mutants.some((mutant) => mutant.tone === tone));
  const count = mutants.filter((mutant) => mutant.tone === tone).length;
  const toggle = element("button", "badge", count);
  const list = element("ul", "mutants");
  const show = (some) => {
    list.replaceChildren(...some.map((mutant) => mutantRow(mutant, view.data.tests)));
    list.hidden = !some.length;
    toggle.ariaExpanded = some.length > 0;
  };
  const fate = { bad: "missed", quiet: "neither killed nor a gap", good: "killed" }[tone];
  toggle.ariaLabel = toggle.title = `Mutants on line ${number}: ${count} of ${mutants.length} ${fate}`;
  toggle.addEventListener("click", () => show(list.children.length < mutants.length ? mutants : []));
  show(mutants.filter(view.wanted));
  line.classList.add(tone);
  code.before(toggle);
  return element("div", "", line, list);
}

function mutantRow(mutant, tests) {
  const [lead, original, replacement, trail] = mutant.code;
  const row = element(
    "li",
    "",
    element("code", "", lead, element("del", "", original), element("ins", "", replacement), trail),
    element("span", `badge ${mutant.tone}`, mutant.fate),
    mutant.tests.length ? testsOf(mutant, tests) : element("small", "", mutant.note),
    element("small", "name", mutant.name),
  );
  row.tabIndex = -1;
  if (mutant.place !== undefined) row.dataset.gap = mutant.place;
  return row;
}

function testsOf(mutant, tests) {
  const details = element("details", "missed-by", element("summary", "", mutant.note));
  const fill = () => {
    const names = mutant.tests.map((index) => tests[index]);
    if (mutant.unnamed) names.push(`The names of ${mutant.unnamed} more were not kept.`);
    details.append(...names.map((name) => element("div", "", name)));
  };
  details.addEventListener("toggle", fill, { once: true });
  return details;
}

// The list of functions, and the steps from gap to gap.

let weakFunctions = [];
let currentGap = -1; // among all gaps, in the list's order

function drawFunctions() {
  const list = document.querySelector(".functions");
  if (!list || list.children.length) return;
  weakFunctions = JSON.parse(document.getElementById("weak-functions").textContent);
  let before = 0;
  for (const weak of weakFunctions) {
    weak.before = before;
    before += weak.gaps;
  }
  list.append(...functionRows(0));
  for (const details of list.querySelectorAll("details")) {
    details.open = details.weak.before + details.weak.gaps <= list.dataset.openGaps;
    if (details.open) drawFunction(details);
  }
}

function functionRows(start) {
  const end = start + FUNCTIONS_AT_A_TIME;
  const rows = weakFunctions.slice(start, end).map((weak, index) => {
    const [gaps, mutants] = weak.counts;
    const summary = element(
      "summary",
      "",
      element("code", "", element("strong", "", weak.title), " ", element("span", "aside", weak.place)),
      element("span", "aside", element("span", "state bad", gaps), mutants),
      element("span", "score", weak.score),
    );
    const id = `function-${start + index + 1}`;
    return Object.assign(element("details", "function", summary), { id, weak });
  });
  const left = weakFunctions.length - end;
  return left > 0 ? [...rows, fold(`Show more functions (${left} left)`, () => functionRows(end), "rest")] : rows;
}

function stepToGap(step) {
  const list = document.querySelector(".functions");
  if (!list) return;
  const total = weakFunctions.at(-1).before + weakFunctions.at(-1).gaps;
  const wanted = currentGap < 0 && step < 0 ? total - 1 : (currentGap + step + total) % total;
  const index = weakFunctions.findLastIndex((weak) => weak.before <= wanted);
  const details = drawnIn(list, `#function-${index + 1}`);
  const selector = `[data-gap="${wanted - details.weak.before}"]`;
  details.open = true;
  drawFunction(details);
  if (!drawnIn(details, selector)) {
    details.querySelector(".source").remove(); // its line's badge has hidden it
    drawFunction(details);
  }
  const row = drawnIn(details, selector);
  row.focus({ preventScroll: true });
  row.scrollIntoView({ block: "center" });
  currentGap = wanted;
  document.getElementById("gap-place").textContent = `${wanted + 1} of ${total}`;
}

// Draws more of the parent until the element is there, or all of it is drawn.
function drawnIn(parent, selector) {
  const rest = () => parent.querySelector(":scope > .rest, :scope.function > .source > .rest");
  while (!parent.querySelector(selector) && rest()) rest().click();
  return parent.querySelector(selector);
}

document.addEventListener("toggle", ({ target }) => {
  if (target.matches(".file[open]")) drawSource(target);
  if (target.matches(".function[open]")) drawFunction(target);
}, true);
document.addEventListener("change", ({ target }) => {
  if (target.name === "shown") document.querySelectorAll(".file[open]").forEach(drawSource);
});
document.addEventListener("focusin", ({ target }) => {
  const row = target.closest(".function [data-gap]");
  if (row) currentGap = row.closest(".function").weak.before + Number(row.dataset.gap);
});
document.addEventListener("click", ({ target }) => {
  const button = target.closest("#next-gap, #previous-gap");
  if (button) stepToGap(button.id === "next-gap" ? 1 : -1);
});
document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  const step = { n: 1, p: -1 }[event.key];
  if (step && !isTyping && !event.ctrlKey && !event.metaKey && !event.altKey) stepToGap(step);
});
