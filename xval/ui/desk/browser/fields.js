// The fields of the decision bar. An action that needs words asks for them here, with the evidence still in view.

const AT_REST = ["note", "moves"];

class Fields {
  // What is `typed` is kept by claim, so that looking at another loses nothing.
  constructor(root, typed) {
    Object.assign(this, { root, typed });
    this.all = Object.fromEntries([...root.querySelectorAll("[data-field]")].map((field) => [field.dataset.field, field]));
    this.close();
  }

  get values() {
    return Object.fromEntries(["name", "note", "wording", "how", "colleague"].map((name) => [name, this.all[name].value]));
  }

  get own() {
    return this.typed.of(this.screen.typedAt);
  }

  remember(field) {
    if (field === this.all.note) this.typed.set(this.screen.typedAt, { note: field.value });
    if (field === this.all.wording) this.typed.set(this.screen.typedAt, { [this.action.do]: field.value });
  }

  show(screen, moved) {
    this.screen = screen;
    if (moved) this.close();
    if (this.all.note.value !== (this.own.note ?? "")) this.all.note.value = this.own.note ?? "";
    this.all.note.placeholder = screen.keptNote ? say("noteStays", { note: screen.keptNote }) : say("noteHint");
    this.all.colleague.placeholder = say(screen.confidential ? "viewerHint" : "expertHint");
  }

  // What a saved event carried. A new wording leaves the note where it is.
  forget(event) {
    this.typed.set(event.typedAt, { [event.fields === "wording" ? event.do : "note"]: "" });
    if (event.typedAt === this.screen.typedAt) this.close();
  }

  // `question` has the words to `ask`, the `fields` to show, and those of them that it `needs` filled.
  ask(action, question = action) {
    const names = question.fields?.split(" ") ?? [];
    Object.assign(this, { action, question });
    this.reveal([...names, "confirm", "cancel"], question.ask);
    if (names.includes("wording")) this.offerWording(action);
    if (action.do === "reword") this.root.querySelector('[data-part="evidence"]').scrollIntoView({ block: "nearest" });
    (this.missing(question) ?? this.all[names[0]] ?? this.root).focus();
  }

  // The disputed words are selected, so that typing replaces them.
  offerWording(action) {
    const [field, claim] = [this.all.wording, this.root.querySelector(".claim")];
    const start = action.do === "reword" ? claim.textContent : "";
    field.value = this.own[action.do] ?? start;
    const disputed = field.value === claim.textContent && claim.querySelector(".disputed");
    if (!disputed) return;
    const lead = new Range();
    lead.setStart(claim, 0);
    lead.setEndBefore(disputed);
    field.setSelectionRange(lead.toString().length, lead.toString().length + disputed.textContent.length);
  }

  missing(question) {
    return question.needs?.split(" ").map((name) => this.all[name]).find((field) => !field.value.trim());
  }

  close() {
    if (document.activeElement?.closest(".xval-desk .fields")) this.root.focus({ preventScroll: true });
    this.action = this.question = null;
    this.all.colleague.value = "";
    this.all.how.selectedIndex = 0;
    this.reveal(AT_REST, "");
  }

  reveal(names, prompt) {
    for (const [name, field] of Object.entries(this.all)) field.hidden = !names.includes(name);
    this.root.classList.toggle("asking", names.includes("confirm") && Boolean(this.question.fields));
    this.root.querySelector(".prompt").textContent = prompt;
  }
}
