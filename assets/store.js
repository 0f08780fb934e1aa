// The value of every control on the page, as the text that Python and links use. A control's key is
// its figure's id and its name; a shared one's is its name alone.

export class Store {
  #values = new Map();
  #followers = new Set();
  touchedAt = -Infinity; // when the reader last changed a control

  get(key) {
    return this.#values.get(key);
  }

  // `follower.keys()` are those that it shows, and `follower.follow()` is called when one changes.
  add(follower) {
    this.#followers.add(follower);
  }

  // An undefined value stands for the control's default. `author` is not told of its own change,
  // and can ask Python before the others are.
  set(entries, author) {
    const changed = entries.filter(([key, value]) => this.get(key) !== value).map(([key]) => key);
    for (const [key, value] of entries) this.#values.set(key, value);
    for (const follower of this.#followers) {
      const follows = follower !== author && follower.keys().some((key) => changed.includes(key));
      if (follows) queueMicrotask(() => follower.follow());
    }
  }
}
