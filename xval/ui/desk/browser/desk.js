// Draws what Python sends, which is escaped HTML, and sends back what the person does.

// A decision needs a claim that has been on screen, and a pause since the last press: no double key decides.
const SEEN_MS = 200;
const PAUSE_MS = 350;

class Desk {
  constructor(root, owner) {
    Object.assign(this, { root, html: {}, data: {}, screen: {}, pressedAt: -Infinity, shownAt: -Infinity });
    this.courier = new Courier((event) => this.onSilence(event), () => this.tell(say("outOfDate"), "error"));
    this.story = new Story(root);
    this.pane = new Pane(root);
    this.marks = new Marks(root, new Unsaved("xval-marks", owner));
    this.fields = new Fields(root, new Unsaved("xval-typed", owner));
    new Input(this);
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  render(data, send) {
    const before = this.data;
    this.courier.send = send;
    if (data.drawn <= before.drawn) return; // while this file loads, Streamlit can deliver screens out of order
    this.data = data;
    takeWords(this.root, data.words);
    const event = this.courier.answeredBy(data);
    const inStep = !data.story || this.story.update(data.story);
    this.root.classList.toggle("with-story", Boolean(data.story));
    this.write(data.parts);
    if (data.named) this.fields.all.name.value = "";
    this.updateNavigation(data.navigation);
    this.fitToWindow();

    if (data.used === this.courier.sent.id && data.used !== before.used) this.forget(this.courier.sent);
    // Until an event is answered, the screen may be ahead of the server.
    if (!this.courier.busy) this.draw(data.screen, event);
    if ((event && event.do !== "refresh") || String(data.message) !== String(before.message)) this.tell(...data.message);
    if (event && data.pages) this.showPages(data.pages);
    this.courier.sendWaiting(this.screen, this.story.holds);
    this.refreshIn(inStep ? data.refreshMs : 1);
  }

  draw(screen, event) {
    const [before, moved] = [this.screen, screen.place !== this.screen.place];
    this.screen = screen;
    if (screen.token !== before.token) this.shownAt = performance.now();
    if (moved) {
      this.find("dialog").close();
      this.find(".search").value = "";
      this.pane.enlarge(false);
    }
    const restorePlace = event?.do === "more" && !moved && this.pane.keepPlace();
    const changed = this.write(screen.parts);
    screen.colours.forEach((colour, seat) => this.setVariable(`--seat${seat}`, colour.join(" ")));
    this.root.classList.toggle("empty", !screen.token);
    this.fields.show(screen, moved);
    this.marks.show(screen);
    this.story.show(screen.open, moved);
    if (moved) this.find(".reading").scrollTop = 0;
    if (restorePlace) restorePlace();
    else if (moved || changed.includes("source")) this.pane.showEvidence();
  }

  // What an event carried, once it is saved.
  forget(event) {
    this.fields.forget(event);
    this.marks.forget(event.case);
    if (event.picked.length) this.story.pick([]);
  }

  // Returns the names of the parts that changed.
  write(parts) {
    const changed = Object.keys(parts).filter((name) => parts[name] !== this.html[name]);
    for (const name of changed) this.find(`[data-part="${name}"]`).innerHTML = this.html[name] = parts[name];
    return changed;
  }

  open(claim) {
    this.act({ do: "select", claim });
  }

  // `action` is a button's data: see buttons.py.
  act(action, aimed = false) {
    const { fields } = this;
    if (action.do === "pick") {
      this.story.toggle(this.story.open[0]);
      return this.act({ do: "skip", leads: "skipping" });
    }
    if (action.decides) {
      const hasty = !aimed && this.isHasty();
      if (!action.fields) this.pressedAt = performance.now();
      if (hasty && (!action.fields || this.isComplete(action))) return;
    }
    if (fields.action?.do === action.do) return this.confirm();
    if (!action.ask || this.isComplete(action)) return this.submit(action);
    if (!action.fields) this.pane.enlarge(); // it asks for evidence
    fields.ask({ ...action });
  }

  isHasty() {
    const now = performance.now();
    return now - this.pressedAt < PAUSE_MS || now - this.shownAt < SEEN_MS;
  }

  // Whether all that the action would ask for is there already.
  isComplete(action) {
    if (!action.fields) return this.marks.own.marks.length > 0;
    return action.fields === "note" && !this.fields.missing(action);
  }

  confirm() {
    const missing = this.fields.missing(this.fields.question);
    missing ? missing.focus() : this.submit(this.fields.action);
  }

  submit(action) {
    const { fields, screen } = this;
    if (action.signed && !this.data.named && !fields.values.name.trim()) return fields.ask({ ...action }, { ask: say("askName"), fields: "name", needs: "name" });
    const ahead = !this.courier.busy && screen === this.data.screen && this.data.ahead[action.claim ?? this.data.leads[action.leads]];
    const picked = action.several ? [...this.story.picked] : [];
    const { token, typedAt } = screen;
    this.courier.post({ ...action, ...fields.values, ...this.marks.own, picked, token, typedAt, case: screen.case, holds: this.story.holds });
    if (action.decides) this.tell(say("saving"), "info");
    // Other questions stay open until their answer is saved.
    if (fields.question?.fields === "name" || (action.signed && !action.decides)) fields.close();
    if (ahead && !picked.length) this.draw(ahead);
  }

  onSilence(event) {
    this.draw(this.data.screen);
    if (event.do === "refresh") this.refreshIn(this.data.refreshMs);
    else this.tell(say("silence"), "error");
  }

  // While claims are being checked. A redraw would close a dialog, so it waits for that.
  refreshIn(ms) {
    clearTimeout(this.refreshTimer);
    if (!ms) return;
    this.refreshTimer = setTimeout(() => {
      if (!this.root.isConnected) return;
      if (document.querySelector('[data-testid="stDialog"]')) return this.refreshIn(ms);
      const atWork = Boolean(this.fields.action || this.fields.values.note);
      this.courier.post({ do: "refresh", atWork, token: this.screen.token, holds: this.story.holds });
    }, ms);
  }

  tell(message, kind) {
    const line = this.find(".message");
    line.textContent = message;
    line.className = `message xval-notice ${kind}`;
  }

  showPages(html) {
    this.find(".pages").innerHTML = html;
    this.find("dialog").showModal();
    this.find("dialog").scrollTop = 0;
  }

  // Only the desk is redrawn after a key press, so the counts in the navigation are kept up from here.
  updateNavigation(titles) {
    for (const [path, title] of Object.entries(titles)) {
      const link = document.querySelector(`header a[href*="/${path}"]`);
      const texts = link && document.createTreeWalker(link, NodeFilter.SHOW_TEXT);
      if (texts?.nextNode() && texts.currentNode.data !== title) texts.currentNode.data = title;
    }
  }

  fitToWindow() {
    const scrolled = this.root.closest('[data-testid="stMain"]')?.scrollTop ?? 0;
    this.setVariable("--top", `${Math.round(this.root.getBoundingClientRect().top + scrolled)}px`);
    const actions = document.querySelector(".st-key-version_actions button")?.getBoundingClientRect();
    if (actions) this.find(".name")?.style.setProperty("--actions", `${this.root.getBoundingClientRect().right - actions.left}px`);
  }

  // Setting one restyles the whole story.
  setVariable(name, value) {
    if (this.root.style.getPropertyValue(name) !== value) this.root.style.setProperty(name, value);
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".xval-desk");
  root.desk ??= new Desk(root, data[0].owner);
  root.desk.render(data[0], (event) => setTriggerValue("event", event));
}
