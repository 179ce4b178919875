// The whole state is in the page's address, as text. One action is one entry in the history.

// Browsers refuse a flood of changes to the address, which a drag or a held key would be. A change
// also keeps the browser busy, so a key's frame is drawn first.
const SETTLING_MS = 150;

/** `mark` is "?" or "#". With neither, as in a notebook's frame, the state is only in memory. */
class Address {
  constructor(mark) {
    this.mark = mark;
    this.path = location.pathname;
    this.read();
  }

  read() {
    this.pending = null;
    const text = { "?": location.search, "#": location.hash }[this.mark] ?? "";
    this.state = stateIn(text.slice(1));
  }

  get isOnPage() {
    return location.pathname === this.path;
  }

  /** `how` is "push" or "replace". What `canWait` reaches the browser a moment later. */
  write(changes, how, canWait = false) {
    const entries = Object.entries({ ...this.state, ...changes });
    const kept = entries.filter(
      ([, value]) => value !== null && value !== undefined && value !== "",
    );
    const state = Object.fromEntries(kept.map(([key, value]) => [key, String(value)]));
    if (queryOf(state) === queryOf(this.state)) return;
    if (how === "push") this.commit();
    this.state = state;
    if (canWait && !this.pending) this.timer = setTimeout(() => this.commit(), SETTLING_MS);
    this.pending ??= how;
    if (!canWait) this.commit();
  }

  commit() {
    const how = this.pending;
    clearTimeout(this.timer);
    this.pending = null;
    if (!how || !this.mark || !this.isOnPage) return;
    const url = new URL(location.href);
    url[this.mark === "?" ? "search" : "hash"] = queryOf(this.state);
    history[`${how}State`](history.state, "", url);
  }
}

const stateIn = (query) => Object.fromEntries(new URLSearchParams(query));

function queryOf(state) {
  return String(new URLSearchParams(state)).replaceAll("%3A", ":").replaceAll("%2C", ",");
}

function wholeNumber(text, otherwise) {
  return /^\d{1,9}$/.test(text ?? "") ? Number(text) : otherwise;
}

/** "1,4" as [1, 4]. */
function numbersIn(text) {
  return (text?.match(/\d+/g) ?? []).map(Number);
}

/** "1:2,3:4" as [[1, 2], [3, 4]]. */
function pairsIn(text) {
  return (text?.match(/\d+:\d+/g) ?? []).map(numbersIn);
}

function pairsText(pairs) {
  return [...pairs].map((pair) => pair.join(":")).join(",");
}

/** A list such as "1,4" or "1:2,3:4", with this item added or taken out. */
function toggled(text, item) {
  const items = text?.split(",") ?? [];
  const others = items.filter((other) => other !== String(item));
  return (others.length < items.length ? others : [...items, item]).join(",");
}
