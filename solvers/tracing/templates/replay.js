// One search, and what was true at each of its steps.
class Replay {
  constructor(search) {
    Object.assign(this, search);
    this.nodes = search.nodes.map(([parent, cell, depth, across, jump], number) => (
      { number, parent, cell, depth, across, jump, children: [], steps: [] }));
    for (const node of this.nodes.slice(1, this.visited)) this.nodes[node.parent].children.push(node);
    const counts = { nodes: 1, failures: 0, prunings: 0, solutions: 0 };
    this.steps = search.steps.map(([move, number, checks], index) => {
      const [kind, sentence, cells, rule, own, others, causes] = search.moves[move];
      const [lines, shared] = [own, others].map(numbers => numbers.map(k => search.lines[k]));
      const node = this.nodes[number];
      if (kind === "place") counts.nodes++;
      if (kind === "failure") counts.failures++;
      if (kind === "solution") counts.solutions++;
      if (kind === "prune") counts.prunings += cells.length;
      if (kind === "failure" || kind === "solution") node.ending = kind;
      if (number === counts.nodes - 1) node.settled = index;  // the last step before it branches
      const step = { index, kind, sentence, cells, rule, lines, shared, causes, node, counts: { ...counts, checks } };
      node.steps.push(step);
      return step;
    });
    this.last = this.steps.length;
    this.steps.push({
      index: this.last, kind: "end", sentence: this.verdict, cells: [], lines: [], shared: [], causes: [],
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

  draw(svg, step) {
    drawNode(svg, step, this.position(step));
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

  // The step that has the leader's queens. Failing that, the step that kept this search from
  // them, and a sentence that says so.
  follow(leader, index) {
    if (index === leader.last) return [this.last];
    const { queens } = leader.position(leader.steps[index]);
    let node = this.nodes[0];
    for (let child; (child = node.children.find(each => queens.includes(each.cell)));) node = child;
    const path = this.path(node), missing = queens.filter(cell => !path.some(each => each.cell === cell));
    if (!missing.length) return [node.settled];
    const never = "This search never reaches that node:";
    const removal = path.flatMap(each => each.steps).find(step =>
      (step.kind === "prune" || step.kind === "reject") && step.cells.some(cell => missing.includes(cell)));
    if (removal) {
      const name = cellName(missing.find(cell => removal.cells.includes(cell)));
      return [removal.index, `${never} ${name} was ${removal.kind === "prune" ? "pruned" : "rejected"} here.`];
    }
    if (node.ending === "failure") return [node.settled, `${never} it was cut off by this failure.`];
    const jump = this.steps.find(step => step.kind === "jump" && this.path(step.node).includes(node)
      && this.nodes[step.node.jump].depth <= node.depth);
    if (jump) return [jump.index, `${never} it was cut off by this jump.`];
    const stopped = this.nodes.slice(this.visited).some(rest => rest.parent === node.number);
    return [node.settled, `${never} ${stopped ? "it stopped before it got there" : "it branches another way here"}.`];
  }
}
