// The board at one step. A cell is 40 units wide, as the queen's outline expects.
const n = trace.n, side = 40 * n;
const rowOf = cell => Math.floor(cell / n);
const cellName = cell => trace.files[cell % n] + (n - rowOf(cell));
const centre = cell => [40 * (cell % n) + 20, 40 * rowOf(cell) + 20];

const path = (name, outlines) => `<path class="${name}" d="${[...outlines].join("")}"/>`;
const label = (x, y, text, name = "") => `<text class="${name}" x="${x}" y="${y}">${text}</text>`;
const box = (x, y, width, height) => `M${x} ${y}h${width}v${height}h${-width}z`;
const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const cross = (x, y, r) => `M${x - r} ${y - r}l${2 * r} ${2 * r}m0 ${-2 * r}l${-2 * r} ${2 * r}`;
const stamp = (outline, x, y, scale) =>
  "M" + outline.map(([dx, dy]) => `${x + dx * scale} ${y + dy * scale}`).join("L") + "z";

function drawBoard(svg, step, { queens, gone, here }) {
  const square = cell => box(40 * (cell % n), 40 * rowOf(cell), 40, 40);
  const queen = cell => stamp(trace.queen, 40 * (cell % n) + 3, 40 * rowOf(cell) + 3, 0.85);
  const line = ([axis, k]) => axis === "row" ? box(0, 40 * k, side, 40) : box(40 * k, 0, 40, side);
  const filled = new Set([...queens, ...trace.givens].map(rowOf));
  const indices = [...trace.files.keys()], blocked = new Set(trace.blocked);
  const crossed = step.kind === "prune" || step.kind === "reject" ? step.cells : [];
  const failed = step.kind === "failure" ? step.lines : [];
  const attacks = (a, b) => a % n === b % n || Math.abs(a % n - b % n) === Math.abs(rowOf(a) - rowOf(b));
  const rays = step.lines.length !== 1 ? [] : step.causes.flatMap(from =>
    crossed.filter(to => attacks(from, to)).map(to => `M${centre(from)}L${centre(to)}`));
  const margin = Math.max(24, side / 14);
  const sizes = indices.filter(row => !filled.has(row)).map(row => {
    const live = indices.filter(column => !gone.has(row * n + column) && !blocked.has(row * n + column));
    return label(side + margin * 0.6, 40 * row + 20, live.length, live.length ? "" : "empty");
  });
  svg.setAttribute("viewBox", `${-margin} -4 ${side + 2 * margin} ${side + margin + 4}`);
  svg.style.fontSize = Math.min(margin * 0.66, 28) + "px";
  svg.innerHTML = [
    path("gone", [...[...gone].map(square), ...[...filled].map(row => line(["row", row]))]),
    path("crossed", here.map(square)),
    path("blocked", trace.blocked.map(square)),
    path("given", trace.givens.map(square)),
    path("grid", indices.flatMap(k => [line(["row", k]), line(["column", k])])),
    path("ray", rays),
    path("queen", queens.map(queen)),
    path("given-queen", trace.givens.map(queen)),
    path("small-cross", here.map(cell => cross(...centre(cell), 4))),
    path("cross", crossed.map(cell => cross(...centre(cell), 9))),
    path("cause", step.causes.filter(cell => !gone.has(cell)).map(cell => ring(...centre(cell), 18))),
    path("placed", step.kind === "place" ? step.cells.map(square) : []),
    path("failed", failed.map(line)),
    path("solved", step.kind === "solution" ? [box(0, 0, side, side)] : []),
    ...indices.map(k => label(-margin * 0.55, 40 * k + 20, n - k)),
    ...indices.map(k => label(40 * k + 20, side + margin * 0.55, trace.files[k])),
    `<g font-style="italic">${sizes.join("")}</g>`,
  ].join("");
}
