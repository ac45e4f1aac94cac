// Keys, selections and scrolling for the desk. Its HTML comes, escaped, from Python.

const BROWSING = new Set(["skip", "back", "select", "search", "more", "pdf", "reword", "rule"]);
const NEEDS_NOTE = {
  waived: "the reason for the waiver",
  removed: "the reason for the removal",
  referred: "a note for the expert",
  noted: "your note",
};
// A decision needs a claim that has been on screen, and a pause since the last press: no double key decides.
const SEEN_MS = 200;
const PAUSE_MS = 350;
const ANSWER_MS = 6000;

// The marks, with the part of `selected` that lies in `block` in place of any that it touches.
function withSelected(marks, block, selected) {
  const [range, lead] = [new Range(), new Range()];
  range.selectNodeContents(block);
  if (block.contains(selected.startContainer)) range.setStart(selected.startContainer, selected.startOffset);
  if (block.contains(selected.endContainer)) range.setEnd(selected.endContainer, selected.endOffset);
  lead.setStart(block, 0);
  lead.setEnd(range.startContainer, range.startOffset);
  // Spreading a string counts code points, as the stored offsets do.
  const start = Number(block.dataset.start ?? 0) + [...lead.toString(), ...range.toString().match(/^\s*/)[0]].length;
  const words = range.toString().trim();
  const mark = { source_hash: block.dataset.source, start, end: start + [...words].length, range, words };
  const apart = (other) => other.source_hash !== mark.source_hash || other.end < mark.start || other.start > mark.end;
  return words ? [...marks.filter(apart), mark] : marks;
}

class Desk {
  constructor(root) {
    this.root = root;
    this.html = {};
    this.marks = [];
    this.disputed = [];
    this.data = {};
    this.pressedAt = this.shownAt = -Infinity;
    this.onKey = (event) => this.key(event);
    document.addEventListener("keydown", this.onKey, true);
    root.addEventListener("click", (event) => this.click(event));
    root.addEventListener("mouseup", () => setTimeout(() => this.markSelection()));
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  part(name) {
    return this.find(`[data-part="${name}"]`);
  }

  render(data, send) {
    const before = this.data;
    if (data.drawn < before.drawn) return; // while this file loads, Streamlit can deliver screens out of order
    const moved = data.case !== before.case;
    Object.assign(this, { data, send });
    if (data.token !== before.token) this.shownAt = performance.now();
    if (moved || data.saved !== before.saved) this.clearFields(moved);
    if (this.awaited === data.answered) this.awaited = null;
    if (!this.awaited && (data.answered !== before.answered || String(data.message) !== String(before.message))) {
      this.say(...data.message);
    }

    if (moved) this.find("dialog").close();
    if (data.pages && data.answered !== before.answered) this.showPages(data.pages);

    const changed = {};
    const belowView = this.part("source").scrollHeight - this.part("source").scrollTop;
    for (const element of this.root.querySelectorAll("[data-part]")) {
      const name = element.dataset.part;
      const html = data.parts[name] ?? "";
      changed[name] = html !== this.html[name];
      if (changed[name]) element.innerHTML = this.html[name] = html;
    }
    (data.colours ?? []).forEach((colour, seat) => this.root.style.setProperty(`--seat${seat}`, colour.join(" ")));
    this.root.classList.toggle("empty", !data.token);
    this.root.dataset.case = data.case ?? "";
    this.find(".share").hidden = !data.confidential;
    this.find(".note").placeholder = data.keptNote ? `Your note stays: ${data.keptNote}` : "Note or reason (N)";
    this.fitToWindow();
    this.updateNavigation(data.navigation);

    for (const element of this.part("listing").querySelectorAll(".selected")) element.classList.remove("selected");
    for (const id of data.selected ?? []) {
      for (const element of this.part("listing").querySelectorAll(`[data-claim="${id}"]`)) {
        element.classList.add("selected");
        if (moved) element.scrollIntoView({ block: "nearest" });
      }
    }
    if (changed.source && this.openedEarlier) this.part("source").scrollTop = this.part("source").scrollHeight - belowView;
    if (moved) this.find(".reading").scrollTop = 0;
    if (moved || (changed.source && this.lastDone !== "more")) this.jumpTo(this.part("source").querySelector(".hit") ? ".hit" : "mark.seat0, mark.seat1, mark.evidence, mark.nearest");
  }

  showPages(html) {
    this.find(".pages").innerHTML = html;
    this.find("dialog").showModal();
    this.find("dialog").scrollTop = 0;
  }

  // Only the desk is redrawn after a key press, so the count in the navigation is kept up from here.
  updateNavigation(title) {
    const link = document.querySelector('header a[href*="/review"]');
    const texts = link && document.createTreeWalker(link, NodeFilter.SHOW_TEXT);
    while (texts?.nextNode()) {
      if (texts.currentNode.data.startsWith("Review") && texts.currentNode.data !== title) texts.currentNode.data = title;
    }
  }

  fitToWindow() {
    const scrolled = this.root.closest('[data-testid="stMain"]')?.scrollTop ?? 0;
    this.root.style.setProperty("--top", `${this.root.getBoundingClientRect().top + scrolled}px`);
  }

  jumpTo(selector) {
    const pane = this.part("source");
    const mark = pane.querySelector(selector);
    const offset = mark && mark.getBoundingClientRect().top - pane.getBoundingClientRect().top;
    pane.scrollTop = mark ? pane.scrollTop + offset - pane.clientHeight / 3 : 0;
  }

  pointAt(selector) {
    const pane = this.part("source");
    for (const mark of pane.querySelectorAll(".pointed")) mark.classList.remove("pointed");
    for (const mark of pane.querySelectorAll(selector)) mark.classList.add("pointed");
    this.jumpTo(selector);
  }

  say(message, kind) {
    const line = this.find(".message");
    line.textContent = message;
    line.className = `message xval-notice ${kind}`;
  }

  clearFields(moved) {
    for (const input of this.root.querySelectorAll(moved ? "input" : ".note, .share")) {
      input.value = "";
      input.blur();
    }
    this.afterNote = null;
    this.deselect();
    this.setMarks([]);
    this.setDisputed([]);
  }

  key(event) {
    // Not in Streamlit's clean-up, which it also calls for an overtaken screen of a desk that stays.
    if (!this.root.isConnected) return document.removeEventListener("keydown", this.onKey, true);
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector('[role="dialog"], dialog[open]')) return;
    const field = event.target.closest?.("input, textarea, select, [contenteditable]");
    if (field && field.type !== "checkbox" && field.type !== "radio") return this.keyInField(event, field);
    if (event.repeat && this.root.contains(event.target) && ["Enter", "Space"].includes(event.code)) event.preventDefault();

    // The key's place counts, not its letter, so that a Hangul keyboard works too.
    const name = /^(?:Key|Digit|Numpad)(\w)$/.exec(event.code)?.[1];
    const input = { N: ".note", F: ".search" }[name];
    const button = name && this.find(`button[data-key="${name}"]:enabled`);
    if (!input && !button) return;
    event.preventDefault();
    event.stopPropagation();
    if (input) this.find(input).focus();
    else if (!event.repeat) this.act(button.dataset);
  }

  keyInField(event, field) {
    if (!this.root.contains(field) || event.isComposing || event.repeat) return;
    if (event.key === "Enter" && field.matches(".search")) this.act({ do: "search", search: field.value });
    else if (event.key === "Enter" && this.afterNote) this.act({ do: this.afterNote }, true);
    else if (event.key === "Enter" || event.key === "Escape") field.blur();
    if (event.key === "Escape") this.afterNote = null;
  }

  click(event) {
    const target = event.target.closest("[data-do], [data-claim], [data-jump], .clear, .clear-words");
    if (!target) return;
    if (target.matches(".clear, .clear-words")) this.deselect();
    if (target.matches(".clear")) this.setMarks([]);
    else if (target.matches(".clear-words")) this.setDisputed([]);
    else if (target.dataset.jump) this.pointAt(target.dataset.jump);
    else if (target.dataset.claim) this.act({ do: "select", claim: target.dataset.claim });
    else if (event.detail < 2 || BROWSING.has(target.dataset.do)) this.act(target.dataset, event.detail === 1);
  }

  // Enter after a note is aimed. So is a single click, which the browser tells from the second half of a double click.
  act(details, aimed = false) {
    const now = performance.now();
    const note = this.find(".note");
    if (details.do in NEEDS_NOTE && !note.value.trim()) {
      this.afterNote = details.do;
      this.say(`Type ${NEEDS_NOTE[details.do]}, then press Enter.`, "info");
      return note.focus();
    }
    if (!BROWSING.has(details.do)) {
      const hasty = !aimed && (now - this.pressedAt < PAUSE_MS || now - this.shownAt < SEEN_MS);
      this.pressedAt = now;
      if (hasty) return;
    }
    if (this.awaited) return;

    const id = (this.awaited = `${Date.now()}-${Math.random()}`);
    const marks = this.marks.map(({ source_hash, start, end }) => ({ source_hash, start, end }));
    this.lastDone = details.do;
    this.openedEarlier = details.side === "earlier";
    const disputed = this.disputed.map(({ start, end }) => ({ start, end }));
    this.send({ ...details, id, token: this.data.token, note: note.value, share: this.find(".share").value, marks, disputed });
    if (!BROWSING.has(details.do)) this.say("Saving…", "info");
    setTimeout(() => {
      if (this.awaited !== id) return;
      this.awaited = null;
      this.say("The server has not answered, so this may not be saved. Check that xval is running.", "error");
    }, ANSWER_MS);
  }

  // A selection in the source marks evidence, and one in the claim marks the words that are wrong.
  markSelection() {
    const selection = getSelection();
    if (selection.isCollapsed) return;
    const selected = selection.getRangeAt(0);
    const claim = this.find(".claim");
    if (claim?.contains(selection.anchorNode)) return this.setDisputed(withSelected(this.disputed, claim, selected));
    if (!this.part("source").contains(selection.anchorNode)) return;
    for (const block of this.part("source").querySelectorAll(".text")) {
      if (selected.intersectsNode(block)) this.setMarks(withSelected(this.marks, block, selected));
    }
  }

  // A selection outlives a click on a button, and would be marked again when the mouse is released.
  deselect() {
    if (getSelection().anchorNode?.parentElement?.closest(".xval-desk :is(.claim, .text)")) getSelection().removeAllRanges();
  }

  setDisputed(disputed) {
    this.disputed = disputed;
    CSS.highlights?.set("xval-disputed", new Highlight(...disputed.map((mark) => mark.range)));
    const line = this.find(".words");
    line.textContent = disputed.length ? `If you reject it, the wrong words saved are: ${disputed.map((mark) => `“${mark.words}”`).join(", ")} ` : "";
    if (disputed.length) line.insertAdjacentHTML("beforeend", '<button class="clear-words">Clear</button>');
  }

  setMarks(marks) {
    this.marks = marks;
    CSS.highlights?.set("xval-evidence", new Highlight(...marks.map((mark) => mark.range)));
    const line = this.find(".marks");
    const words = marks.map((mark) => mark.words).join(" … ");
    line.textContent = words ? `Your evidence: “${words.slice(0, 140)}” ` : "Select evidence in the source, or wrong words in the claim.";
    if (words) line.insertAdjacentHTML("beforeend", '<button class="clear">Clear</button>');
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".xval-desk");
  root.desk ??= new Desk(root);
  root.desk.render(data[0], (event) => setTriggerValue("event", event));
}
