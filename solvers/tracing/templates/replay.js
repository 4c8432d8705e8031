// One search, and what was true at each of its steps. A cell is row * n + column.
class Replay {
  constructor(search) {
    Object.assign(this, search);
    this.nodes = search.nodes.map(([parent, cell, depth, across], number) => (
      { number, parent, cell, depth, across, children: [], steps: [] }));
    for (const node of this.nodes.slice(1, this.visited)) this.nodes[node.parent].children.push(node);
    const counts = { nodes: 1, failures: 0, prunings: 0, solutions: 0 };
    this.steps = search.steps.map(([move, number, checks], index) => {
      const [kind, sentence, cells, lines, causes] = search.moves[move];
      const node = this.nodes[number];
      if (kind === "place") counts.nodes++;
      if (kind === "failure") counts.failures++;
      if (kind === "solution") counts.solutions++;
      if (kind === "prune") counts.prunings += cells.length;
      if (kind === "failure" || kind === "solution") node.ending = kind;
      if (number === counts.nodes - 1) node.settled = index;  // the last step before it branches
      const step = { index, kind, sentence, cells, lines, causes, node, counts: { ...counts, checks } };
      node.steps.push(step);
      return step;
    });
    this.last = this.steps.length;
    this.steps.push({
      index: this.last, kind: "end", sentence: this.verdict, cells: [], lines: [], causes: [],
      node: this.steps[this.last - 1].node, counts: { ...counts, checks: this.checks },
    });
  }

  path(node) {
    return node.parent === null ? [node] : [...this.path(this.nodes[node.parent]), node];
  }

  // The queens placed, and the cells ruled out, up to and including a step.
  position(step) {
    const path = this.path(step.node), gone = new Set(), here = [];
    for (const earlier of path.flatMap(node => node.steps)) {
      const removes = earlier.kind === "prune" || earlier.kind === "reject" && earlier.node === step.node;
      if (!removes || earlier.index > step.index) continue;
      earlier.cells.forEach(cell => gone.add(cell));
      if (earlier.node === step.node) here.push(...earlier.cells);
    }
    return { queens: path.slice(1).map(node => node.cell), gone, here };
  }

  nextNode(index) {
    const newest = this.steps[index].counts.nodes - 1;
    if (index < this.nodes[newest].settled) return this.nodes[newest].settled;
    return newest + 1 < this.visited ? this.nodes[newest + 1].settled : this.last;
  }

  previousNode(index) {
    const newest = this.steps[index].counts.nodes - 1;
    if (index > this.nodes[newest].settled) return this.nodes[newest].settled;
    return newest ? this.nodes[newest - 1].settled : 0;
  }

  // The deepest node whose queens are all among these.
  closest(queens) {
    let node = this.nodes[0];
    for (let child; (child = node.children.find(each => queens.includes(each.cell)));) node = child;
    return node;
  }
}
