// Carries events to the server one at a time, since Streamlit keeps only the last of several.

const ANSWER_MS = 6000;

class Courier {
  constructor(onSilence) {
    this.onSilence = onSilence;
    this.sent = {}; // the last event, which may be answered late
  }

  post(event) {
    if (this.busy) {
      if (event.do !== "refresh") this.waiting = event;
      return;
    }
    this.sent = { ...event, id: `${Date.now()}-${Math.random()}` };
    this.busy = true;
    this.send(this.sent);
    this.timer = setTimeout(() => {
      const lost = this.waiting ?? this.sent;
      this.busy = this.waiting = null;
      this.onSilence(lost);
    }, ANSWER_MS);
  }

  // The event that `data` answers, the first time that it does.
  answeredBy(data) {
    if (data.answered !== this.sent.id || this.sent.answered) return null;
    clearTimeout(this.timer);
    this.busy = false;
    this.sent.answered = true;
    return this.sent;
  }

  // A decision that waited behind another is dropped unless its claim is still as the person saw it.
  sendWaiting(screen, holds) {
    const event = this.waiting;
    if (this.busy || !event) return;
    this.waiting = null;
    if (!event.decides) this.post({ ...event, token: screen.token, holds });
    else if (event.token === screen.token || this.sent.do === "refresh") this.post({ ...event, holds });
  }
}
