// The draft or the list of claims: which claim is open, and which are picked to be given one reason.

class Story {
  constructor(root) {
    this.root = root;
    this.element = root.querySelector(".story");
    this.picked = new Set();
    this.open = [];
    this.holds = ""; // the id of the last update
  }

  // False if the update builds on one that never arrived.
  update({ id, after, whole, changes }) {
    if (id === this.holds) return true;
    if (after && after !== this.holds) return false;
    if (!after && whole !== this.whole) this.element.innerHTML = whole;
    this.whole = whole;
    for (const [claim, pieces] of Object.entries(changes)) {
      this.pieces(claim).forEach((piece, at) => (piece.outerHTML = pieces[at]));
    }
    this.holds = id;
    this.pick([...this.picked].filter((claim) => this.pieces(claim).length));
    return true;
  }

  pieces(claim) {
    return [...this.element.querySelectorAll(`[data-claim="${claim}"]`)];
  }

  get order() {
    return [...new Set([...this.element.querySelectorAll("[data-claim]")].map((piece) => piece.dataset.claim))];
  }

  beside(step) {
    const order = this.order;
    return order[order.indexOf(this.open[0]) + step];
  }

  // A claim that was added under a sentence is open together with that sentence.
  show(open, moved) {
    this.open = open.map(String);
    this.mark("selected", this.open);
    const piece = moved && this.pieces(this.open.at(-1))[0];
    if (!piece) return;
    const [box, frame] = [piece.getBoundingClientRect(), this.element.getBoundingClientRect()];
    if (box.top < frame.top || box.bottom > frame.bottom) this.element.scrollTop += box.top - frame.top - frame.height / 3;
  }

  toggle(claim) {
    this.pick(this.picked.has(claim) ? [...this.picked].filter((other) => other !== claim) : [...this.picked, claim]);
  }

  // Of a stretch of the text, only what is not cleared needs a reason.
  pickUpTo(claim) {
    const order = this.order;
    const [first, last] = [this.open[0], claim].map((end) => order.indexOf(end)).sort((a, b) => a - b);
    const needsOne = (each) => this.pieces(each)[0].matches(".contradicted, .no_evidence, .open");
    this.pick([...this.picked, ...order.slice(first, last + 1).filter(needsOne)]);
  }

  pick(claims) {
    this.picked = new Set(claims);
    this.mark("is-picked", claims);
    this.root.classList.toggle("picking", claims.length > 0);
    this.root.querySelector(".picked").hidden = !claims.length;
    this.root.querySelector(".picked b").textContent = say("picked", { count: this.picked.size });
  }

  mark(name, claims) {
    for (const piece of this.element.querySelectorAll(`.${name}`)) piece.classList.remove(name);
    for (const piece of claims.flatMap((claim) => this.pieces(claim))) piece.classList.add(name);
  }
}
