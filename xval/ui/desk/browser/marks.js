// What the person selects: evidence in the source, and wrong words in the claim. Offsets count code points.

const length = (text) => [...text].length;

// The marks, with the part of `selected` that lies in `block` in place of any that it touches.
function withSelected(marks, block, selected) {
  const [range, lead] = [new Range(), new Range()];
  range.selectNodeContents(block);
  if (block.contains(selected.startContainer)) range.setStart(selected.startContainer, selected.startOffset);
  if (block.contains(selected.endContainer)) range.setEnd(selected.endContainer, selected.endOffset);
  lead.setStart(block, 0);
  lead.setEnd(range.startContainer, range.startOffset);
  const start = Number(block.dataset.start ?? 0) + length(lead.toString() + range.toString().match(/^\s*/)[0]);
  const words = range.toString().trim();
  const mark = { source_hash: block.dataset.source, start, end: start + length(words), words };
  const apart = (other) => other.source_hash !== mark.source_hash || other.end < mark.start || other.start > mark.end;
  return words ? [...marks.filter(apart), mark] : marks;
}

// The parts of a mark that `block` shows.
function rangesOf(mark, block) {
  const [texts, ranges] = [document.createTreeWalker(block, NodeFilter.SHOW_TEXT), []];
  for (let at = Number(block.dataset.start ?? 0); at < mark.end && texts.nextNode(); ) {
    const [node, points] = [texts.currentNode, [...texts.currentNode.data]];
    const offset = (edge) => points.slice(0, Math.max(0, edge - at)).join("").length;
    ranges.push(new StaticRange({ startContainer: node, startOffset: offset(mark.start), endContainer: node, endOffset: offset(mark.end) }));
    at += points.length;
  }
  return ranges.filter((range) => !range.collapsed);
}

class Marks {
  constructor(root) {
    this.root = root;
    this.byCase = new Map();
  }

  get own() {
    if (!this.byCase.has(this.screen.case)) this.byCase.set(this.screen.case, { marks: [], disputed: [] });
    return this.byCase.get(this.screen.case);
  }

  blocks(selector) {
    return [...this.root.querySelectorAll(selector)];
  }

  // Called whenever the selection changes, so it serves mouse, touch and keyboard, wherever a drag ends.
  takeSelection() {
    const selection = getSelection();
    const from = selection.anchorNode?.parentElement?.closest(".xval-desk .claim, .xval-desk [data-part=source]");
    if (selection.isCollapsed || !from) return;
    const [selected, own] = [selection.getRangeAt(0), this.own];
    if (from.matches(".claim")) own.disputed = withSelected(own.disputed, from, selected);
    for (const block of from.querySelectorAll(".text")) {
      if (selected.intersectsNode(block)) own.marks = withSelected(own.marks, block, selected);
    }
    this.show(this.screen);
  }

  clear(kind) {
    getSelection().removeAllRanges();
    this.own[kind] = [];
    this.show(this.screen);
  }

  forget(caseId) {
    if (getSelection().anchorNode?.parentElement?.closest(".xval-desk :is(.claim, .text)")) getSelection().removeAllRanges();
    this.byCase.delete(caseId);
  }

  show(screen) {
    this.screen = screen;
    const { marks, disputed } = this.own;
    const inSource = marks.flatMap((mark) => this.blocks(`.text[data-source="${mark.source_hash}"]`).flatMap((block) => rangesOf(mark, block)));
    const inClaim = disputed.flatMap((mark) => this.blocks(".claim").flatMap((block) => rangesOf(mark, block)));
    this.paint("xval-evidence", inSource);
    this.paint("xval-disputed", inClaim);
    const quoted = (list) => list.map((mark) => `“${mark.words.slice(0, 140)}”`).join(", ");
    this.tell(".marks", "marks", marks.length && `Your evidence: ${quoted(marks)}`);
    this.tell(".words", "disputed", disputed.length && `If you reject it, the wrong words saved are: ${quoted(disputed)}`);
    for (const button of this.blocks("[data-for-marks]")) {
      button.hidden = !marks.some((mark) => button.dataset.forMarks.includes(mark.source_hash));
    }
  }

  paint(name, ranges) {
    if (ranges.length) CSS.highlights?.set(name, new Highlight(...ranges));
    else CSS.highlights?.delete(name);
  }

  tell(selector, kind, words) {
    const line = this.root.querySelector(selector);
    line.innerHTML = words ? `<span></span> <button data-clear="${kind}">Clear</button>` : "";
    if (words) line.firstChild.textContent = words;
  }
}
