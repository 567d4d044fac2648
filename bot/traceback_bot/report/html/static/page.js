// What every page does. The scripts are joined into one module, so they share their functions.
// Text only ever enters the page through `append` and `textContent`, never as markup.

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// Storage is refused to a file in some viewers, and the page must work there too.
function remembered(key, value) {
  try {
    if (value !== undefined) localStorage.setItem(key, value);
    return localStorage.getItem(key);
  } catch {
    return value ?? null;
  }
}

const PYTHON = new RegExp(
  [
    /(#.*)/,
    /("""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')/,
    /\b(and|as|assert|async|await|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|try|while|with|yield)\b/,
    /\b(True|False|None|\d[\w.]*)\b/,
  ].map((part) => part.source).join("|"),
  "g",
);

// Each line as a list of [text, class]. A string may span lines, so the whole text is scanned.
function colouredLines(text) {
  const lines = [[]];
  const add = (piece, kind) =>
    piece.split("\n").forEach((part, index) => {
      if (index) lines.push([]);
      if (part) lines.at(-1).push([part, kind]);
    });
  let position = 0;
  for (const match of text.matchAll(PYTHON)) {
    add(text.slice(position, match.index), "");
    add(match[0], ["comment", "string", "keyword", "literal"].find((_, group) => match[group + 1]));
    position = match.index + match[0].length;
  }
  add(text.slice(position), "");
  return lines;
}

function colouredNodes(line = []) {
  return line.map(([text, kind]) => (kind ? element("span", kind, text) : text));
}

function enhance() {
  for (const code of document.querySelectorAll("[data-python]")) {
    const lines = colouredLines(code.textContent);
    code.replaceChildren();
    lines.forEach((line, index) => code.append(index ? "\n" : "", ...colouredNodes(line)));
  }
  for (const time of document.querySelectorAll("time")) {
    const style = { dateStyle: "medium", timeStyle: "short" };
    time.textContent = new Date(time.dateTime).toLocaleString(undefined, style);
  }
  drawFunctions();
  document.querySelectorAll(".file[open]").forEach(drawSource);
}

const root = document.documentElement;
root.dataset.theme = remembered("theme") ?? "";
document.getElementById("theme").addEventListener("click", () => {
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (root.dataset.theme || preferred) === "dark" ? "light" : "dark";
  root.dataset.theme = remembered("theme", next === preferred ? "" : next);
});
queueMicrotask(enhance); // once the scripts that follow have defined their part
addEventListener("pageshow", () => setTimeout(enhance)); // Back restores the filter, with no event
