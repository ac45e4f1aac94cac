// The fields of the decision bar. An action that needs words asks for them here, with the evidence still in view.

const AT_REST = ["note", "moves"];
const NAME_QUESTION = { ask: "Type your name. Your decisions are saved under it.", fields: "name", needs: "name" };

class Fields {
  constructor(root) {
    this.root = root;
    this.all = Object.fromEntries([...root.querySelectorAll("[data-field]")].map((field) => [field.dataset.field, field]));
    this.typed = new Map(); // by claim, so that looking at another loses nothing
    this.close();
  }

  get values() {
    return Object.fromEntries(["name", "note", "wording", "how", "colleague"].map((name) => [name, this.all[name].value]));
  }

  get own() {
    if (!this.typed.has(this.screen.place)) this.typed.set(this.screen.place, {});
    return this.typed.get(this.screen.place);
  }

  remember(field) {
    if (field === this.all.note) this.own.note = field.value;
    if (field === this.all.wording) this.own[this.action.do] = field.value;
  }

  show(screen, moved) {
    this.screen = screen;
    if (moved) this.close();
    if (this.all.note.value !== (this.own.note ?? "")) this.all.note.value = this.own.note ?? "";
    this.all.note.placeholder = screen.keptNote ? `Your note stays: ${screen.keptNote}` : "Note or reason (N)";
    this.all.colleague.placeholder = screen.confidential ? "Who may see it" : "Which expert (optional)";
  }

  // What a saved event carried. A new wording leaves the note where it is.
  forget(event) {
    delete this.typed.get(event.place)?.[event.fields === "wording" ? event.do : "note"];
    if (event.place === this.screen.place) this.close();
  }

  // `question` has the words to `ask`, the `fields` to show, and those of them that it `needs` filled.
  ask(action, question = action) {
    const names = question.fields?.split(" ") ?? [];
    Object.assign(this, { action, question });
    this.reveal([...names, "confirm", "cancel"], question.ask);
    if (names.includes("wording")) this.offerWording(action);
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
    this.reveal(AT_REST, "");
  }

  reveal(names, prompt) {
    for (const [name, field] of Object.entries(this.all)) field.hidden = !names.includes(name);
    this.root.classList.toggle("asking", names.includes("confirm") && Boolean(this.question.fields));
    this.root.querySelector(".prompt").textContent = prompt;
  }
}
