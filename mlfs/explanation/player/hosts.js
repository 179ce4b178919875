// The two places that a player lives in: a page of its own, and the app.

import { lessonView, tourView } from "./lesson.js";
import { Player, unpacked } from "./player.js";
import { stepperView } from "./stepper.js";

const LAST_STATE = "mlfs stepper";
const isFor = (state, request) =>
  Object.entries(request).every(([key, value]) => (state[key] ?? "") === value);

export async function playAlone(parent, packed) {
  const player = new Player(parent, stepperView, location.protocol === "about:" ? "" : "#");
  const doc = await unpacked(packed);
  if (!location.hash) player.address.write({ step: doc.opening || null }, "replace");
  player.show(doc);
}

/**
 * In the app, some keys of the address are a request that Python answers. Until the answer to
 * the address comes, the last one stays on screen with the state that belonged to it.
 */
class AppPlayer extends Player {
  get isWaiting() {
    return Boolean(this.app) && !this.asksFor(this.app.request);
  }

  get state() {
    if (!this.isWaiting) this.answeredState = this.address.state;
    return this.answeredState;
  }

  asksFor(request) {
    return isFor(this.address.state, request);
  }

  set(changes, continuing) {
    super.set(changes, continuing);
    if (this.app && Object.keys(changes).some((key) => key in this.app.request)) this.ask();
  }

  /** Streamlit runs the page for the address whenever the history moves. */
  ask() {
    if (this.address.timer) this.address.commit("replaceState");
    dispatchEvent(new PopStateEvent("popstate"));
  }

  async receive({ parts, app }) {
    const turn = (this.turn = Symbol());
    const known = this.parts ?? new Map();
    this.parts = new Map(parts.map((part) => [part, known.get(part) ?? unpacked(part)]));
    const doc = Object.assign({}, ...(await Promise.all(this.parts.values())));
    if (turn !== this.turn) return;
    if (app && !this.asksFor(app.request)) {
      if (!this.asksFor(app.asked)) return this.app ? undefined : this.ask();
      this.correctAddress(app, doc);
    }
    this.app = app;
    this.show(doc);
  }

  /** Python has completed the request, or has had to change it and says why. */
  correctAddress({ request, notices, arrival }, doc) {
    const cleared = Object.fromEntries(Object.keys(this.address.state).map((key) => [key, null]));
    const last = JSON.parse(sessionStorage.getItem(LAST_STATE));
    const bare = last && isFor(last, request) ? last : { step: doc.opening || null };
    this.address.write({ ...{ bare, elsewhere: cleared }[arrival], ...request }, "replace");
    this.passing.notices.push(...notices);
    this.ask();
  }

  stop() {
    if (this.app) sessionStorage.setItem(LAST_STATE, JSON.stringify(this.state));
    super.stop();
  }
}

const players = new WeakMap();

/** Streamlit calls this whenever the data or the theme changes. */
export function playInApp({ parentElement, data, setTriggerValue }) {
  const view = { stepper: stepperView, lesson: lessonView, tour: tourView }[data.view];
  if (!players.has(parentElement))
    players.set(parentElement, new AppPlayer(parentElement, view, "?"));
  const player = players.get(parentElement);
  player.finish = () => setTriggerValue("finished", true);
  player.receive(data);
  return () => {
    players.delete(parentElement);
    player.stop();
  };
}
