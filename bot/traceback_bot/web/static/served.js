// What the server adds to a page: forms that act, and parts that follow a run as it goes.

const byId = (id) => document.getElementById(id);

// The token is kept in storage, which belongs to this port alone. A cookie would go to every
// server on this machine.
let token = remembered("token");

function post(action, fields) {
  token = remembered("token") ?? token;
  const headers = { Authorization: `Bearer ${token}` };
  return fetch(action, { method: "POST", headers, body: new URLSearchParams(fields) });
}

async function takeToken() {
  const given = location.hash.match(/^#token=([\w-]+)/);
  if (given) {
    token = remembered("token", given[1]);
    history.replaceState(null, "", location.pathname + location.search);
  }
  const answer = await post("/token").catch(() => null);
  byId("read-only").hidden = answer?.status !== 403;
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  if (form.ariaBusy === "true") return;
  const output = form.querySelector("output");
  const say = (text, tone) => Object.assign(output, { textContent: text, className: tone });
  form.ariaBusy = true;
  say("", "");
  const slow = setTimeout(say, 1500, "Working…", "quiet");
  try {
    const response = await post(form.dataset.action, new FormData(form, event.submitter));
    const answer = await response.json();
    say(answer.message ?? "", response.ok ? "good" : "bad");
    if (answer.reveal) byId(answer.reveal)?.removeAttribute("hidden");
    if (answer.see && answer.see !== location.pathname) {
      output.append(" ", Object.assign(element("a", "", "Read that check."), { href: answer.see }));
    }
    if (answer.location) location.assign(answer.location);
    else if (response.ok) await follow();
  } catch {
    say("The server does not answer; start `traceback serve` again.", "bad");
  } finally {
    clearTimeout(slow);
    form.ariaBusy = false;
  }
});

// The goal looks like a one-line field, but keeps the lines of a report that is pasted into it.
const fitGoal = () => byId("goal")?.setAttribute("rows", Math.min(12, byId("goal").value.split("\n").length));
byId("goal")?.addEventListener("input", fitGoal);
byId("goal")?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  event.target.form.requestSubmit();
});

// Polling holds no connection open, so it picks up by itself when the server comes back.
async function follow() {
  const live = document.querySelector("[data-live]");
  const response = await fetch(live.dataset.live);
  if (!response.ok) return location.reload();
  const state = await response.json();
  if (state.version !== live.dataset.version) await redraw();
  if (byId("counted")) {
    const figures = [state.done, state.total].map((figure) => figure?.toLocaleString());
    byId("counted").textContent = state.total ? figures.join(" of ") : "";
    if (byId("progress")) byId("progress").value = state.total ? state.done / state.total : 0;
  }
}

async function redraw() {
  const text = await (await fetch(location.pathname + location.search)).text();
  const page = new DOMParser().parseFromString(text, "text/html");
  const [live, fresh] = [document, page].map((from) => from.querySelector("[data-live]"));
  if (!fresh) return location.reload();
  // A button that is replaced while it is pressed would lose the click.
  if (fresh.dataset.version === live.dataset.version || live.querySelector("button:active")) return;
  const opened = [...live.querySelectorAll("details[id][open]")].map((details) => details.id);
  const focused = live.contains(document.activeElement) && document.activeElement.id;
  const chosen = [...live.querySelectorAll("[type=radio]:checked")].filter((radio) => !radio.defaultChecked);
  live.replaceWith(fresh);
  for (const { name, value } of chosen) {
    const radio = fresh.querySelector(`[name="${name}"][value="${value}"]`);
    if (radio) radio.checked = true;
  }
  document.title = page.title;
  for (const id of opened) byId(id)?.setAttribute("open", "");
  if (focused) (byId(focused) ?? byId("main")).focus({ preventScroll: true });
  const heading = byId("status-title")?.textContent ?? "";
  if (byId("announcer").textContent !== heading) byId("announcer").textContent = heading;
  enhance();
}

async function keepFollowing() {
  for (let live; (live = document.querySelector("[data-live]")); ) {
    await new Promise((wake) => setTimeout(wake, document.hidden ? 5000 : live.dataset.pace));
    const reached = await follow().then(() => true, () => false);
    if (reached && !byId("offline").hidden) takeToken(); // a new server has a new token
    byId("offline").hidden = reached;
  }
}

addEventListener("pageshow", fitGoal);
addEventListener("hashchange", takeToken);
addEventListener("storage", takeToken);
takeToken();
keepFollowing();
