// Scrolls the source to the evidence, and keeps the reader's place when more of it is shown.

class Pane {
  constructor(root) {
    this.root = root;
    this.element = root.querySelector('[data-part="source"]');
    root.querySelector(".search").addEventListener("focus", () => this.enlarge());
  }

  enlarge(wanted = true) {
    this.root.classList.toggle("at-source", wanted);
  }

  // Call this before the text is replaced, and what it returns afterwards.
  keepPlace() {
    const top = this.element.getBoundingClientRect().top;
    const block = [...this.element.querySelectorAll(".text")].find((each) => each.getBoundingClientRect().bottom > top);
    if (!block) return () => {};
    const mark = { start: Number(block.dataset.start), end: Number(block.dataset.start) + 1 };
    const heightOfMark = () => {
      const [place] = [...this.element.querySelectorAll(`.text[data-source="${block.dataset.source}"]`)].flatMap((each) => rangesOf(mark, each));
      const range = new Range();
      range.setStart(place.startContainer, place.startOffset);
      range.setEnd(place.endContainer, place.endOffset);
      return range.getBoundingClientRect().top;
    };
    const before = heightOfMark();
    return () => (this.element.scrollTop += heightOfMark() - before);
  }

  showEvidence() {
    this.jumpTo(this.element.querySelector(".hit") ? ".hit" : "mark.seat0, mark.seat1, mark.evidence, mark.nearest");
  }

  pointAt(selector) {
    this.enlarge();
    for (const mark of this.element.querySelectorAll(".pointed")) mark.classList.remove("pointed");
    for (const mark of this.element.querySelectorAll(selector)) mark.classList.add("pointed");
    this.jumpTo(selector);
  }

  jumpTo(selector) {
    const [pane, mark] = [this.element, this.element.querySelector(selector)];
    pane.scrollTo(0, 0);
    if (!mark) return;
    const [box, frame] = [mark.getBoundingClientRect(), pane.getBoundingClientRect()];
    pane.scrollTo(box.right > frame.right ? box.left - frame.left - frame.width / 2 : 0, box.top - frame.top - frame.height / 3);
  }
}
