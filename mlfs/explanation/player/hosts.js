// The two places that a player lives in: a page of its own, and the app.

const LAST_STATE = "mlfs stepper";
const isFor = (state, request) =>
  Object.entries(request).every(([key, value]) => (state[key] ?? "") === value);

async function playAlone(parent, { parts, opening }) {
  const player = new Player(parent, stepperView, location.protocol === "about:" ? "" : "#");
  const doc = Object.assign({}, ...(await Promise.all(parts.map(unpacked))));
  const state = opening === undefined ? { step: doc.opening || null } : stateIn(opening);
  if (!location.hash) player.address.write(state, "replace");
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

  goneBack() {
    if (!this.address.isOnPage) return;
    const { sheet } = this.address.state;
    super.goneBack();
    if (this.isWaiting || sheet !== this.address.state.sheet) this.ask();
  }

  /** Streamlit does not see the addresses that the player writes, so it is sent them. */
  ask() {
    this.tell("address", queryOf(this.address.state));
  }

  async receive({ parts, app }) {
    const turn = (this.turn = Symbol());
    const known = this.unpacking ?? new Map();
    this.unpacking = new Map(parts.map((part) => [part, known.get(part) ?? unpacked(part)]));
    const doc = Object.assign({}, ...(await Promise.all(this.unpacking.values())));
    if (turn !== this.turn || !this.address.isOnPage) return;
    if (app && !this.asksFor(app.request) && this.asksFor(app.asked)) this.correctAddress(app, doc);
    if (app && !this.asksFor(app.request)) return this.ask();
    Object.assign(this, { app, parts });
    this.show(doc);
  }

  /** Python has completed the request, or has had to change it and says why. */
  correctAddress({ request, notices, arrival }, doc) {
    const { data, bins, strategy } = request;
    const last = JSON.parse(sessionStorage.getItem(LAST_STATE));
    const cleared = Object.fromEntries(Object.keys(this.address.state).map((key) => [key, null]));
    const changes = {
      bare:
        last?.data === data
          ? { ...last, bins, strategy }
          : { ...request, step: doc.opening || null },
      elsewhere: { ...cleared, ...request },
    };
    this.address.write(changes[arrival] ?? request, "replace");
    this.passing.notices.push(...notices);
  }

  /** This walk as one file, which opens on what is on screen, but with no answers filled in. */
  async handOut() {
    const { app, parts, state, doc } = this;
    const isKept = ([key]) => !(key in app.request) && key !== "guesses" && key !== "answers";
    const opening = queryOf(Object.fromEntries(Object.entries(state).filter(isKept)));
    const page = (await unpacked(app.page)).join(JSON.stringify({ parts, opening }));
    offer(new Blob([page], { type: "text/html" }), app.fileName, "html");
    if (!doc.payoff?.curves) this.note({ notices: ["That page has no test scores yet."] });
  }

  stop() {
    if (this.app) sessionStorage.setItem(LAST_STATE, JSON.stringify(this.state));
    super.stop();
  }
}

const players = new WeakMap();

/** ui/components.js calls this whenever the data or the theme changes. */
function drawComponent({ parentElement, data, setStateValue, setTriggerValue }) {
  const view = { stepper: stepperView, lesson: lessonView, tour: tourView }[data.view];
  if (!players.has(parentElement))
    players.set(parentElement, new AppPlayer(parentElement, view, "?"));
  const player = players.get(parentElement);
  player.tell = setStateValue;
  player.finish = () => setTriggerValue("finished", true);
  player.receive(data);
  return () => {
    player.turn = null;
    player.stop();
  };
}
