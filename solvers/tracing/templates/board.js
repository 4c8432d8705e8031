// The board at one step. A cell is row * width + column, and is 40 units wide.
const n = trace.n, width = trace.files.length;
const rowOf = cell => Math.floor(cell / width);
const cellName = cell => trace.files[cell % width] + (n - rowOf(cell));
const corner = cell => [40 * (cell % width), 40 * rowOf(cell)];
const centre = cell => corner(cell).map(at => at + 20);
const range = length => [...Array(length).keys()];
const blocked = new Set(trace.blocked);

const escaped = text => String(text).replace(/[&<]/g, each => `&#${each.charCodeAt(0)};`);
const path = (name, outlines, more = "") => `<path class="${name}" d="${[...outlines].join("")}"${more}/>`;
const label = (x, y, text, name = "") => `<text class="${name}" x="${x}" y="${y}">${escaped(text)}</text>`;
const box = (x, y, across, down) => `M${x} ${y}h${across}v${down}h${-across}z`;
const square = cell => box(...corner(cell), 40, 40);
const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const cross = (x, y, r) => `M${x - r} ${y - r}l${2 * r} ${2 * r}m0 ${-2 * r}l${-2 * r} ${2 * r}`;
const stamp = (outline, x, y, scale) =>
  "M" + outline.map(([dx, dy]) => `${x + dx * scale} ${y + dy * scale}`).join("L") + "z";
const piece = cell => trace.stars ? stamp(trace.star, ...centre(cell), 16)
  : stamp(trace.queen, ...corner(cell).map(at => at + 3), 0.85);
const stroke = (from, to) => `M${centre(from)}L${centre(to)}`;

function inLine(a, b) {
  const down = Math.abs(rowOf(a) - rowOf(b)), across = Math.abs(a % width - b % width);
  return !down || !across || down === across;
}

// One outline round some cells.
function outline(cells) {
  const inside = new Set(cells);
  return cells.map(cell => {
    const [x, y] = corner(cell), column = cell % width;
    return (inside.has(cell - width) ? "" : `M${x} ${y}h40`) + (inside.has(cell + width) ? "" : `M${x} ${y + 40}h40`)
      + (column && inside.has(cell - 1) ? "" : `M${x} ${y}v40`)
      + (column + 1 < width && inside.has(cell + 1) ? "" : `M${x + 40} ${y}v40`);
  }).join("");
}

// What never changes, with a step's own layers under the lines and over the queens.
function drawBoard(svg, queens, under, over, solved) {
  const margin = Math.max(24, 40 * Math.max(n, width) / 13), right = trace.classic && !trace.local ? margin : 4;
  svg.setAttribute("viewBox", `${-margin} -4 ${40 * width + margin + right} ${40 * n + margin + 4}`);
  svg.style.fontSize = Math.min(margin * 0.72, 30) + "px";
  svg.innerHTML = [
    ...trace.regions.map(([, colour, cells]) => path("region", cells.map(square), ` style="fill:${colour}"`)),
    ...under,
    path(trace.walls ? "wall" : "blocked", trace.blocked.map(square)),
    path("mortar", (trace.walls ? trace.blocked : []).map(cell => `M${corner(cell)}m1 13h38m-38 14h38m-19 0v12m0-38v12m-10 0v14m20 0v-14`)),
    path("given", trace.givens.map(square)),
    path("grid", [...range(n).map(k => box(0, 40 * k, 40 * width, 40)), ...range(width).map(k => box(40 * k, 0, 40, 40 * n))]),
    path("border", trace.regions.map(([, , cells]) => outline(cells))),
    path("queen", queens.map(piece)),
    path("given-queen", trace.givens.map(piece)),
    ...over(margin),
    ...trace.regions.map(([name, , cells]) => label(corner(cells[0])[0] + 3, corner(cells[0])[1] + 9, name, "region-name")),
    path("solved", solved ? [box(0, 0, 40 * width, 40 * n)] : []),
    ...range(n).map(k => label(-margin * 0.55, 40 * k + 20, n - k)),
    ...trace.files.map((file, k) => label(40 * k + 20, 40 * n + margin * 0.55, file)),
  ].join("");
}

function drawNode(svg, step, { queens, gone, here }) {
  // Under the classic rules a queen's own row is not pruned: it is simply done.
  const filled = new Set(trace.classic ? [...queens, ...trace.givens].map(rowOf) : []);
  const rowCells = row => range(width).map(column => row * width + column);
  const crossed = step.kind === "prune" || step.kind === "reject" ? step.cells : [];
  const causes = step.kind === "jump" ? step.cells : step.causes.filter(cell => !gone.has(cell));
  const rays = step.rule === "clash" ? causes.slice(1).map(to => stroke(causes[0], to))
    : !["attack", "support", "last-cell"].includes(step.rule) ? []
    : causes.flatMap(from => crossed.filter(to => inLine(from, to)).map(to => stroke(from, to)));
  const outlines = step.lines.map(([, cells]) => outline(cells));
  const band = ([kind, cells]) => kind === "region" ? "" : stroke(cells[0], cells.at(-1));
  const rings = causes.map(cell => ring(...centre(cell), 18));
  const sizes = margin => range(n).filter(row => trace.classic && !filled.has(row)).map(row => {
    const live = rowCells(row).filter(cell => !gone.has(cell) && !blocked.has(cell)).length;
    return label(40 * width + margin * 0.6, 40 * row + 20, live, live ? "size" : "size empty");
  });
  drawBoard(svg, queens, [
    path("gone", [...new Set([...gone, ...[...filled].flatMap(rowCells)])].map(square)),
    path("crossed", here.map(square)),
    path("shared", step.shared.map(band)),
    path("shared-region", step.shared.filter(([kind]) => kind === "region").flatMap(([, cells]) => cells.map(square))),
  ], margin => [
    path("ray", rays),
    path("small-cross", here.map(cell => cross(...centre(cell), 4))),
    path("cross", crossed.map(cell => cross(...centre(cell), 9))),
    path("concerned", step.kind !== "failure" && (step.shared.length || !trace.classic) ? outlines : []),
    path("halo", rings),
    path("cause", rings),
    path("placed", step.kind === "place" ? step.cells.map(square) : []),
    path("failed", step.kind === "failure" ? outlines : []),
    ...sizes(margin),
  ], step.kind === "solution");
}

// Each open cell has the conflicts that would be left if its row's queen moved there.
function drawState(svg, { columns, conflicts, move }) {
  const queens = columns.map((column, row) => row * width + column), fixed = new Set(trace.givens.map(rowOf));
  const attackers = cell => queens.filter(queen => rowOf(queen) !== rowOf(cell) && inLine(queen, cell));
  const own = queens.map(queen => attackers(queen).length);
  const left = range(n * width)
    .filter(cell => !fixed.has(rowOf(cell)) && !blocked.has(cell) && queens[rowOf(cell)] !== cell)
    .map(cell => [cell, conflicts - own[rowOf(cell)] + attackers(cell).length]);
  const fewest = Math.min(...left.map(([, count]) => count)), to = move && move[0] * width + move[1];
  drawBoard(svg, queens, [
    path("best", left.filter(([, count]) => conflicts && count === fewest).map(([cell]) => square(cell))),
    path("conflict", queens.flatMap(queen => attackers(queen).filter(other => other > queen).map(other => stroke(queen, other)))),
  ], () => [
    ...left.map(([cell, count]) => label(...centre(cell), count, "left")),
    path("cause", move ? [ring(...centre(to), 17), square(queens[move[0]])] : []),
  ], !conflicts);
}
