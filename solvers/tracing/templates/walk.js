// A local search, and its curve of conflicts. They answer the same calls as Replay and Tree.
class Walk {
  constructor({ visits }) {
    let steps = 0, restarts = 0;
    this.steps = visits.map(([arrival, sentence, conflicts, columns, move], index) => {
      if (arrival === "restart") restarts++;
      else if (index) steps++;
      const kind = conflicts ? "state" : "solution", counts = { steps, restarts, solutions: +!conflicts };
      return { index, kind, arrival, sentence, conflicts, columns, move, counts };
    });
    this.last = visits.length - 1;
    this.starts = this.steps.filter(step => step.arrival.endsWith("start")).map(step => step.index);
  }

  draw(svg, step) { drawState(svg, step); }
  nextNode(index) { return this.starts.find(start => start > index) ?? this.last; }
  previousNode(index) { return this.starts.findLast(start => start < index) ?? 0; }
  follow(leader, index) { return [index]; }
}

class Curve {
  constructor(frame, walk) {
    Object.assign(this, { frame, walk, svg: frame.firstElementChild });
  }

  layOut(zoom) {
    const { steps, last } = this.walk, em = parseFloat(getComputedStyle(this.frame).fontSize);
    const width = this.frame.clientWidth * zoom, height = this.frame.clientHeight, floor = height - 0.8 * em;
    // Searches that stand side by side share a vertical scale.
    const most = trace.searches.flatMap(each => each.visits).reduce((high, visit) => Math.max(high, visit[2]), 1);
    const pitch = (width - 3 * em) / Math.max(last, 1), level = conflicts => floor - conflicts * (floor - 1.6 * em) / most;
    const spot = index => [2 * em + index * pitch, level(steps[index].conflicts)];
    const into = test => steps.slice(1).filter(test).map(({ index }) => `M${spot(index - 1)}L${spot(index)}`);
    this.svg.setAttribute("width", width);
    this.svg.setAttribute("height", height);
    this.svg.innerHTML = [
      path("axes", [`M${2 * em} ${1.2 * em}V${floor}H${width - em}`]),
      path("restart", this.walk.starts.slice(1).map(index => `M${spot(index)[0] - pitch / 2} ${1.2 * em}V${floor}`)),
      path("plateau", into(step => step.arrival === "sideways" || step.arrival === "stay")),
      path("curve", into(step => step.arrival !== "restart")),
      path("solutions", steps[last].conflicts ? [] : [stamp(trace.star, ...spot(last), 0.6 * em)]),
      path("here", []),
      label(2 * em, 0.5 * em, "conflicts"), label(em, level(most), most), label(em, floor, 0),
    ].join("");
    Object.assign(this, { em, pitch, spot, roomy: pitch >= em });
  }

  show({ index }) {
    this.svg.querySelector(".here").setAttribute("d", ring(...this.spot(index), 0.4 * this.em));
    return this.spot(index)[0];
  }

  stepAt({ clientX }) {
    return Math.round((clientX - this.svg.getBoundingClientRect().left - 2 * this.em) / this.pitch);
  }
}
