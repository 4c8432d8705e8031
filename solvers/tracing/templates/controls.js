// The searches move together. `at` may run past a short search's end, so that going back
// keeps them in step.
const panes = [...document.querySelectorAll(".search")].map((section, k) => {
  const replay = new Replay(trace.searches[k]), find = name => section.querySelector(name);
  return { section, find, replay, tree: new Tree(find(".tree"), replay), slider: find("input"), at: 0 };
});
const byId = id => document.getElementById(id);
const shownIndex = pane => Math.min(Math.max(pane.at, 0), pane.replay.last);
const finished = () => panes.every(pane => pane.at >= pane.replay.last);
let timer = null, zoom = 1;

function show(pane) {
  const step = pane.replay.steps[shownIndex(pane)];
  drawBoard(pane.find(".board"), step, pane.replay.position(step));
  pane.tree.show(step);
  pane.slider.value = step.index;
  Object.assign(pane.find(".sentence"), { textContent: step.sentence, className: "sentence " + step.kind });
  for (const row of pane.section.querySelectorAll("[data-count]")) {
    row.querySelector(".now").textContent = step.counts[row.dataset.count]?.toLocaleString("en") ?? "";
  }
}

function go(where) {
  for (const pane of panes) pane.at = where(pane);
  panes.forEach(show);
}

// The other searches go to the same queens, or to where they gave up on them.
function follow(leader, index) {
  const { queens } = leader.replay.position(leader.replay.steps[index]);
  const ended = index === leader.replay.last;
  go(pane => pane === leader ? index : ended ? pane.replay.last : pane.replay.closest(queens).settled);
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
  for (const pane of panes) pane.find(".sentence").ariaLive = on ? "off" : "polite";
}

const moves = {
  start: () => go(() => 0),
  end: () => go(pane => pane.replay.last),
  forward: () => finished() || go(pane => pane.at + 1),
  back: () => panes.every(pane => pane.at <= 0) || go(pane => pane.at - 1),
  "next-node": () => go(pane => pane.replay.nextNode(shownIndex(pane))),
  "previous-node": () => go(pane => pane.replay.previousNode(shownIndex(pane))),
};
for (const [id, move] of Object.entries(moves)) byId(id).onclick = () => { play(false); move(); };
byId("play").onclick = () => play(timer === null);
byId("speed").onchange = () => play(timer !== null);
byId("zoom-in").onclick = () => layOut(2);
byId("zoom-out").onclick = () => layOut(0.5);
for (const pane of panes) {
  pane.slider.max = pane.replay.last;
  pane.slider.oninput = () => { play(false); follow(pane, pane.slider.valueAsNumber); };
  pane.tree.svg.onclick = event => { play(false); follow(pane, pane.tree.nodeAt(event).settled); };
}

// Page Up and Page Down are what a presenter's remote control sends.
const KEYS = {
  ArrowRight: "forward", PageDown: "forward", ArrowLeft: "back", PageUp: "back",
  ArrowDown: "next-node", ArrowUp: "previous-node", Home: "start", End: "end",
  " ": "play", "+": "zoom-in", "=": "zoom-in", "-": "zoom-out",
};
addEventListener("keydown", event => {
  const choosingSpeed = event.target === byId("speed") && /^Arrow(Up|Down)/.test(event.key);
  if (!KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey || choosingSpeed) return;
  event.preventDefault();
  byId(KEYS[event.key]).click();
});
addEventListener("keyup", event => event.key === " " && event.preventDefault());
layOut();
const resizing = new ResizeObserver(() => requestAnimationFrame(() => layOut()));
for (const pane of panes) resizing.observe(pane.tree.frame);
