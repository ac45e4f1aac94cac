// Turns keys, clicks and selections into the desk's actions. Keys of an input method never arrive: see composing.js.

const STEPS = { ArrowDown: 1, KeyJ: 1, ArrowUp: -1, KeyK: -1 };
const DIALOG = '[role="dialog"], dialog[open]';

class Input {
  constructor(desk) {
    Object.assign(this, { desk, root: desk.root, fields: desk.fields, story: desk.story });
    const onDocument = (type, handle) => {
      // Not removed in Streamlit's clean-up, which it also calls for an overtaken screen of a desk that stays.
      const listener = (event) => (this.root.isConnected ? handle(event) : document.removeEventListener(type, listener, true));
      document.addEventListener(type, listener, true);
    };
    onDocument("keydown", (event) => this.key(event));
    onDocument("selectionchange", () => desk.marks.takeSelection());
    onDocument("pointerdown", (event) => this.pointerDown(event));
    onDocument("pointerup", () => this.pointerUp());
    onDocument("pointercancel", () => this.pointerUp());
    this.root.addEventListener("click", (event) => this.click(event));
    this.root.addEventListener("input", (event) => this.fields.remember(event.target));
  }

  key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector(DIALOG)) return;
    const field = event.target.closest?.("input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable]");
    const handled = field ? this.keyInField(event, field) : this.keyAtDesk(event);
    if (handled === false) return;
    event.preventDefault();
    event.stopPropagation();
  }

  keyAtDesk(event) {
    const { desk, fields, story } = this;
    if (!["Tab", "Shift", "Enter", " "].includes(event.key)) desk.find(".menu")?.removeAttribute("open");
    if (event.key === "Escape") return fields.action ? fields.close() : story.pick([]);
    if (["Enter", "Space"].includes(event.code)) {
      if (event.repeat && this.root.contains(event.target)) return;
      if (event.target.dataset?.claim) return desk.open(event.target.dataset.claim);
      return fields.action && event.code === "Enter" && !event.target.closest(".fields button, a") ? desk.confirm() : false;
    }
    if (event.code in STEPS && story.holds && !event.target.closest?.(".pane")) {
      const claim = story.beside(STEPS[event.code]);
      if (claim && event.shiftKey) story.pickUpTo(claim);
      return claim && desk.open(claim);
    }
    // The key's place counts, not its letter, so that a Hangul keyboard works too.
    const name = event.code === "Minus" ? "-" : /^(?:Key|Digit|Numpad)(\w)$/.exec(event.code)?.[1];
    if (name === "N") fields.close();
    const input = { N: ".note", F: ".search" }[name];
    if (input) return desk.find(input).focus();
    const button = name && desk.find(`button[data-key="${name}"]:enabled:not([hidden])`);
    if (!button) return false;
    if (!event.repeat && button.checkVisibility()) desk.act(button.dataset);
  }

  keyInField(event, field) {
    if (!this.root.contains(field)) {
      // Enter in the page's own fields, such as the name, hands the keys back to the desk.
      if (event.key === "Enter" && field.matches("input:not([role=combobox])")) setTimeout(() => field.blur());
      return false;
    }
    if (!["Enter", "Escape"].includes(event.key)) return false;
    if (event.repeat) return;
    if (event.key === "Enter" && field.matches(".search")) return this.desk.act({ do: "search", search: field.value });
    if (event.key === "Enter" && this.fields.action) return this.desk.confirm();
    this.fields.close();
    this.root.focus({ preventScroll: true });
  }

  // Selecting takes the focus from the field that is being typed in, and the next letters would then decide.
  // A finger's selection is left alone, since giving the focus back would take its handles away.
  pointerDown(event) {
    const selects = event.target.closest?.(".xval-desk :is(.reading, [data-part=source])");
    this.typingIn = selects && event.pointerType !== "touch" && document.activeElement?.closest(".xval-desk .fields :is(input, textarea)");
    this.root.classList.toggle("selecting", Boolean(selects?.matches("[data-part=source]")));
    const abandons = !selects && !event.target.closest?.(`.xval-desk :is(.bar, .pane, .story), ${DIALOG}`);
    if (abandons && this.fields.action) this.fields.close();
  }

  pointerUp() {
    this.root.classList.remove("selecting");
    if (!this.typingIn) return;
    this.desk.marks.takeSelection();
    this.typingIn.focus();
    this.typingIn = null;
  }

  click(event) {
    const { desk, story } = this;
    const target = event.target.closest("[data-do], [data-claim], [data-jump], [data-clear], button[data-field]");
    if (!event.target.closest("summary")) desk.find(".menu")?.removeAttribute("open");
    if (!target) return;
    const { claim, clear, jump, field } = target.dataset;
    if (field === "confirm") return desk.confirm();
    if (field === "cancel") return this.fields.close();
    if (clear) return clear === "picked" ? story.pick([]) : desk.marks.clear(clear);
    if (jump) return desk.pane.pointAt(jump);
    if (claim && event.shiftKey) {
      getSelection().removeAllRanges();
      return story.pickUpTo(claim);
    }
    if (claim && (event.ctrlKey || event.metaKey)) return story.toggle(claim);
    if (claim) return desk.open(claim);
    // A single click is aimed. The browser tells it from the second half of a double click.
    if (event.detail < 2 || !target.dataset.decides) desk.act(target.dataset, event.detail === 1);
  }
}
