// The searches move together, and each stays within its own steps.
const panes = [...document.querySelectorAll(".search")].map((section, k) => {
  const replay = new (trace.local ? Walk : Replay)(trace.searches[k]), find = name => section.querySelector(name);
  const tree = new (trace.local ? Curve : Tree)(find(".tree"), replay);
  return { section, find, replay, tree, slider: find("input"), at: 0, aside: "" };
});
const byId = id => document.getElementById(id);
const finished = () => panes.every(pane => pane.at >= pane.replay.last);
let timer = null, zoom = 1;

function show(pane) {
  const step = pane.replay.steps[pane.at], { frame, em } = pane.tree;
  pane.replay.draw(pane.find(".board"), step);
  const x = pane.tree.show(step), half = frame.clientWidth / 2;
  if (Math.abs(x - frame.scrollLeft - half) > half - em) frame.scrollLeft = x - half;
  pane.slider.value = step.index;
  pane.find(".aside").textContent = pane.aside;
  Object.assign(pane.find(".sentence"), { textContent: step.sentence, className: "sentence " + step.kind });
  for (const row of pane.section.querySelectorAll("[data-count]")) {
    row.querySelector(".now").textContent = step.counts[row.dataset.count]?.toLocaleString("en") ?? "";
  }
}

// `where` gives each search's step, alone or with a remark.
function go(where) {
  panes.map(pane => [pane, ...[where(pane)].flat()]).forEach(([pane, at, aside = ""]) =>
    Object.assign(pane, { at: Math.min(Math.max(at, 0), pane.replay.last), aside }));
  panes.forEach(show);
  remember();
}

// Browsers limit how often an address may change, so in a long burst only the last step is kept.
let changes = 0, pending = null;
setInterval(() => changes = 0, 30000);
function remember() {
  const link = byId("link").href = "#step=" + panes.map(pane => pane.at);
  const write = () => history.replaceState(null, "", link);
  clearTimeout(pending);
  if (changes++ < 40) write();
  else pending = setTimeout(write, 600);
}

function recall() {
  const steps = /^#step=([0-9,]+)$/.exec(location.hash)?.[1].split(",");
  if (steps) go(pane => Number(steps[panes.indexOf(pane)] ?? 0));
}

function follow(leader, index) {
  play(false);
  go(pane => pane === leader ? index : pane.replay.follow(leader.replay, index));
}

function layOut(factor = 1) {
  if (factor > 1 && panes.every(pane => pane.tree.roomy)) return;
  zoom = Math.max(1, zoom * factor);
  for (const pane of panes) pane.tree.layOut(zoom);
  panes.forEach(show);
}

function play(on) {
  const [unit, delay] = byId("speed").value.split(" ");
  clearInterval(timer);
  if (on && finished()) moves.start();
  timer = !on ? null : setInterval(() => {
    moves[unit === "node" ? "next-node" : "forward"]();
    if (finished()) play(false);
  }, delay);
  byId("play").textContent = on ? "Pause" : "Play";
  for (const pane of panes) pane.find(".words").ariaLive = on ? "off" : "polite";
}

const moves = {
  start: () => go(() => 0),
  end: () => go(pane => pane.replay.last),
  forward: () => go(pane => pane.at + 1),
  back: () => go(pane => pane.at - 1),
  "next-node": () => go(pane => pane.replay.nextNode(pane.at)),
  "previous-node": () => go(pane => pane.replay.previousNode(pane.at)),
  "next-solution": () => go(({ replay, at }) =>
    replay.steps.find(step => step.index > at && step.kind === "solution")?.index ?? replay.last),
};
for (const [id, move] of Object.entries(moves)) byId(id).onclick = () => { play(false); move(); };
byId("play").onclick = () => play(timer === null);
byId("speed").onchange = () => play(timer !== null);
byId("theme").onclick = () => {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
};
byId("zoom-in").onclick = () => layOut(2);
byId("zoom-out").onclick = () => layOut(0.5);
for (const pane of panes) {
  pane.slider.max = pane.replay.last;
  pane.slider.oninput = () => follow(pane, pane.slider.valueAsNumber);
  pane.tree.svg.onclick = event => follow(pane, pane.tree.stepAt(event));
}

// Page Up and Page Down are what a presenter's remote control sends.
const KEYS = {
  ArrowRight: "forward", PageDown: "forward", ArrowLeft: "back", PageUp: "back",
  ArrowDown: "next-node", ArrowUp: "previous-node", Home: "start", End: "end",
  " ": "play", s: "next-solution", S: "next-solution", "+": "zoom-in", "=": "zoom-in", "-": "zoom-out",
};
addEventListener("keydown", event => {
  const choosingSpeed = event.target === byId("speed") && /^Arrow(Up|Down)/.test(event.key);
  const pressing = event.key === " " && event.target.matches("button, select");
  if (!KEYS[event.key] || pressing || event.ctrlKey || event.metaKey || event.altKey || choosingSpeed) return;
  event.preventDefault();
  byId(KEYS[event.key]).click();
});
addEventListener("hashchange", recall);
layOut();
recall();
const resizing = new ResizeObserver(() => requestAnimationFrame(() => layOut()));
for (const pane of panes) resizing.observe(pane.tree.frame);
