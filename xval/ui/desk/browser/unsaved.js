// What was typed or selected and is not saved yet. It outlasts a reload, and ends with the tab or with another sign-in.

class Unsaved {
  constructor(name, owner) {
    Object.assign(this, { name, owner });
    const stored = JSON.parse(sessionStorage.getItem(name));
    this.all = stored?.owner === owner ? stored.all : {};
    this.store();
  }

  of(key) {
    return this.all[key] ?? {};
  }

  // A part that is set to nothing is dropped.
  set(key, parts) {
    const kept = Object.entries({ ...this.of(key), ...parts }).filter(([, part]) => part?.length);
    if (kept.length) this.all[key] = Object.fromEntries(kept);
    else delete this.all[key];
    this.store();
  }

  store() {
    sessionStorage.setItem(this.name, JSON.stringify({ owner: this.owner, all: this.all }));
  }
}
