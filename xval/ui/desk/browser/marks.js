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
  const start = Number(block.dataset.start ?? 0) + length(lead.toString() + range.toString().match(/^[\s|]*/)[0]);
  const words = range.toString().match(/[^\s|](?:.*[^\s|])?/s)?.[0] ?? ""; // without the unseen bars of a table
  const mark = { source_hash: block.dataset.source, start, end: start + length(words), words: [...words].slice(0, 140).join("") };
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
  constructor(root, byCase) {
    Object.assign(this, { root, byCase });
  }

  get own() {
    return { marks: [], disputed: [], ...this.byCase.of(this.screen.case) };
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
    this.byCase.set(this.screen.case, own);
    this.show(this.screen);
  }

  clear(kind) {
    getSelection().removeAllRanges();
    this.byCase.set(this.screen.case, { [kind]: [] });
    this.show(this.screen);
  }

  forget(caseId) {
    if (getSelection().anchorNode?.parentElement?.closest(".xval-desk :is(.claim, .text)")) getSelection().removeAllRanges();
    this.byCase.set(caseId, { marks: [], disputed: [] });
  }

  show(screen) {
    this.screen = screen;
    const { marks, disputed } = this.own;
    const inSource = marks.flatMap((mark) => this.blocks(`.text[data-source="${mark.source_hash}"]`).flatMap((block) => rangesOf(mark, block)));
    const inClaim = disputed.flatMap((mark) => this.blocks(".claim").flatMap((block) => rangesOf(mark, block)));
    this.paint("xval-evidence", inSource);
    this.paint("xval-disputed", inClaim);
    this.tell(".marks", "evidence", marks);
    this.tell(".words", "wrongWords", disputed);
    for (const button of this.blocks("[data-for-marks]")) {
      button.hidden = !marks.some((mark) => button.dataset.forMarks.includes(mark.source_hash));
    }
  }

  paint(name, ranges) {
    if (ranges.length) CSS.highlights?.set(name, new Highlight(...ranges));
    else CSS.highlights?.delete(name);
  }

  tell(selector, message, marks) {
    const line = this.root.querySelector(selector);
    line.hidden = !marks.length;
    line.firstChild.textContent = marks.length ? say(message, { words: marks.map((mark) => `“${mark.words}”`).join(", ") }) : "";
  }
}
