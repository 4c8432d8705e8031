// The search tree. Nodes are numbered in the order of the search, so the part of a layer that
// has been visited is a prefix of its path, and a step only cuts that at another place.
class Tree {
  constructor(frame, replay) {
    Object.assign(this, { frame, replay, svg: frame.firstElementChild });
  }

  layOut(zoom) {
    const { nodes, leaves, gaps, visited } = this.replay;
    const em = parseFloat(getComputedStyle(this.frame).fontSize);
    const width = this.frame.clientWidth * zoom, height = this.frame.clientHeight;
    const pitch = (width - 2 * em) / leaves;
    const drop = Math.min((height - 3.9 * em) / Math.max(gaps.length - 1, 1), 7 * em);
    const disc = Math.min(em * (n > 9 ? 1.05 : 0.85), drop * 0.45);
    const named = gaps.map((_, depth) => disc >= 0.65 * em && Math.min(...gaps.slice(0, depth + 1)) * pitch >= 2.1 * disc);
    const mark = Math.min(Math.max(pitch * 0.3, 1.6), 0.35 * em);
    for (const node of nodes) {
      node.x = Math.round(10 * (em + node.across * pitch)) / 10;
      node.y = Math.round(1.3 * em + node.depth * drop);
      node.radius = named[node.depth] ? disc : 0;
    }
    const edge = node => node.parent === null ? "" : `M${nodes[node.parent].x} ${nodes[node.parent].y}L${node.x} ${node.y}`;
    const below = node => node.radius ? node.y + node.radius + 0.7 * em : node.y;
    const arrow = (from, to) => {
      const bend = Math.max(from.x, to.x) + disc + Math.min(pitch, 1.5 * em), tip = Math.min(mark * 1.6, 6);
      return `M${from.x + from.radius} ${from.y}C${bend} ${from.y} ${bend} ${to.y} ${to.x + to.radius} ${to.y}`
        + `l${tip} ${-tip}m${-tip} ${tip}l${tip} ${tip}`;
    };
    const shapes = {
      edges: edge,
      jumps: node => node.jump === null ? "" : arrow(node, nodes[node.jump]),
      discs: node => node.radius ? ring(node.x, node.y, disc) : "",
      failures: node => node.ending === "failure" ? cross(node.x, below(node), mark) : "",
      solutions: node => node.ending === "solution" ? stamp(trace.star, node.x, below(node), Math.max(1.9 * mark, 0.3 * em)) : "",
    };
    const searched = nodes.slice(0, visited), rest = nodes.slice(visited);
    this.layers = Object.entries(shapes).map(([name, shape]) => {
      const outlines = searched.map(shape), ends = [0];
      outlines.forEach((outline, k) => ends.push(ends[k] + outline.length));
      return { name, whole: outlines.join(""), ends };
    });
    this.svg.setAttribute("width", width);
    this.svg.setAttribute("height", height);
    this.svg.style.setProperty("--thin", Math.min(Math.max(pitch / 8, 0.6), em / 10) + "px");
    const [edges, ...marks] = this.layers.map(({ name, whole }) =>
      `<g class="ahead">${path(name, [whole])}</g>${path(name + " behind", [])}`);
    this.svg.innerHTML = [
      edges, path("rest", rest.map(edge)), path("trail", []), ...marks, path("here", []),
      ...searched.filter(node => node.radius).map(node => label(node.x, node.y, node.number ? cellName(node.cell) : "•")),
      ...rest.map(node => label(node.x, node.y + 0.7 * em, "?", "unknown")),
    ].join("");
    Object.assign(this, { edge, em, roomy: pitch >= 2.5 * em });
  }

  show(step) {
    const draw = (name, outline) => this.svg.querySelector(name).setAttribute("d", outline);
    const reached = step.counts.nodes, { node } = step;
    const decided = step.index >= this.replay.nodes[reached - 1].settled ? reached : reached - 1;
    for (const { name, whole, ends } of this.layers) {
      draw(`.${name}.behind`, whole.slice(0, ends[name === "edges" || name === "discs" ? reached : decided]));
    }
    draw(".trail", this.replay.path(node).map(this.edge).join(""));
    draw(".here", ring(node.x, node.y, node.radius || 0.5 * this.em));
    return node.x;
  }

  stepAt({ clientX, clientY }) {
    const { left, top } = this.svg.getBoundingClientRect();
    const distance = node => Math.hypot(left + node.x - clientX, top + node.y - clientY);
    return this.replay.nodes.slice(0, this.replay.visited).reduce((a, b) => distance(b) < distance(a) ? b : a).settled;
  }
}
