// A Python in a worker. It takes one question at a time, and the newest of each asker.
// generator/widgets/messages.py describes the questions and the answers.

const SECONDS_PER_ANSWER = 10;
// Each takes about 100 MB. Beyond these, one that idles gives way, and starts again when asked.
const MOST_WORKERS = 3;
const NOBODY = { receive() {} };
const awake = new Set(); // the one that was asked longest ago comes first

export class Python {
  #worker;
  #ready = false;
  #failure;
  #waiting = new Map();
  #later = new Set(); // askers that need a part which is still downloading
  #partCame; // since the present question was asked
  #current;
  #timer;

  // A `spare` one is for a reader's edit.
  constructor(download, spare = false) {
    Object.assign(this, { download, spare });
    this.#start();
  }

  // Whether `asker` waits for Python itself or a part of it, and not for its own code.
  holdsUp(asker) {
    return this.#later.has(asker) || (!this.#ready && !this.#failure);
  }

  // `asker.question()` is called when its turn comes, and `asker.receive(answer)` after it.
  // The `urgent` go first, and then one that `isAwaited`.
  ask(asker, urgent) {
    if (this.#failure) return asker.receive(this.#failure);
    if (!this.#worker) this.#start();
    awake.delete(this);
    awake.add(this);
    this.#later.delete(asker);
    this.#waiting.set(asker, urgent || this.#waiting.get(asker));
    this.#next();
  }

  // It will get no answer to what it has asked.
  forget(asker) {
    this.#waiting.delete(asker);
    this.#later.delete(asker);
    if (this.#current === asker) this.#current = NOBODY;
  }

  // Only ending the worker interrupts Python.
  interrupt() {
    if (this.#current) this.#restart();
  }

  close() {
    clearTimeout(this.#timer);
    awake.delete(this);
    [this.#ready, this.#current] = [false, null];
    if (!this.#worker) return;
    // A worker may still speak while it dies.
    this.#worker.onmessage = null;
    this.#worker.onerror = (event) => event.preventDefault();
    this.#worker.terminate();
    this.#worker = null;
  }

  #start() {
    const idle = [...awake].filter((other) =>
      other.spare && !other.#current && !other.#waiting.size
    );
    if (awake.size >= MOST_WORKERS) idle[0]?.close();
    awake.add(this);
    try {
      this.#worker = this.download.startWorker(() => this.#askAgain());
    } catch { // WebKit refuses a forbidden worker at once, and the others with an event
      return this.#fail({});
    }
    this.#worker.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#worker.onerror = ({ message }) => this.#receive({ error: { message }, fatal: true });
  }

  #askAgain() {
    this.#partCame = true;
    for (const asker of this.#later) this.ask(asker, false);
  }

  #restart() {
    this.close();
    this.#start();
  }

  #fail({ message }) {
    this.#failure = { error: { reason: "no_python", message } };
    const askers = [...this.#waiting.keys()];
    this.#waiting.clear();
    for (const asker of askers) asker.receive(this.#failure);
  }

  #next() {
    if (!this.#ready || this.#current || !this.#waiting.size) return;
    const queue = [...this.#waiting.keys()];
    this.#current = queue.find((asker) => this.#waiting.get(asker)) ??
      queue.find((asker) => asker.isAwaited) ?? queue[0];
    this.#waiting.delete(this.#current);
    this.#partCame = false;
    this.#worker.postMessage({ question: JSON.stringify(this.#current.question()) });
    const giveUp = () => this.#receive({ error: { reason: "too_slow" }, fatal: true });
    this.#timer = setTimeout(giveUp, SECONDS_PER_ANSWER * 1000);
  }

  #receive(answer) {
    if (!this.#ready && answer.fatal) return this.#fail(answer.error);
    const asker = this.#current;
    clearTimeout(this.#timer);
    [this.#ready, this.#current] = [true, null];
    if (answer.fatal) this.#restart();
    const waits = answer.later && asker !== NOBODY;
    if (waits) this.#later.add(asker);
    asker?.receive(answer);
    if (waits && this.#partCame) this.ask(asker, false);
    this.#next();
  }
}
