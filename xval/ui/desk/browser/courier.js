// Carries events to the server one at a time, since Streamlit keeps only the last of several.

const ANSWER_MS = 6000;
const AT_WORK = '[data-test-connection-state="CONNECTED"][data-test-script-state="running"]';

class Courier {
  constructor(onSilence, onDropped) {
    Object.assign(this, { onSilence, onDropped, waiting: [] });
    this.sent = {}; // the last event, which may be answered late
  }

  post(event) {
    if (this.busy) {
      // Only the last move counts, but no move takes the place of something that is to be saved.
      const stays = (other) => other.signed && !(other.decides && event.decides && other.token === event.token);
      if (event.do !== "refresh") this.waiting = [...this.waiting.filter(stays), event];
      return;
    }
    this.sent = { ...event, id: `${Date.now()}-${Math.random()}` };
    this.busy = true;
    this.send(this.sent);
    this.awaitAnswer();
  }

  // A server that is still at work on the event is slow, and not silent.
  awaitAnswer() {
    this.timer = setTimeout(() => {
      if (document.querySelector(AT_WORK)) return this.awaitAnswer();
      const lost = this.waiting[0] ?? this.sent;
      [this.busy, this.waiting] = [false, []];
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

  // A decision that waited behind another event is dropped unless its claim is still as the person saw it.
  sendWaiting(screen, holds) {
    while (!this.busy && this.waiting.length) {
      const event = this.waiting.shift();
      if (!event.decides) this.post({ ...event, token: screen.token, holds });
      else if (event.token === screen.token || ["refresh", "kind"].includes(this.sent.do)) this.post({ ...event, holds });
      else if (event.token !== this.sent.token) this.onDropped(); // otherwise it was a second press
    }
  }
}
