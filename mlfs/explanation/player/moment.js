// What one walk shows at one step. Scores and winners are looked up, never worked out.

const stepsOf = (player) => player.doc.walks[0].picks.length;
const stepOf = (player) => Math.min(wholeNumber(player.state.step, 0), stepsOf(player));
const isGuessing = (player) => Boolean(player.state.guess) && player.doc.walks.length === 1;
const guessesOf = (player) => new Map(pairsIn(player.state.guesses));

/** Whether the weights of one place on the dial give a step another winner than equal ones. */
const isChangedAt = ({ standings }, dial) => standings[dial].winner !== standings[0].winner;

class Moment {
  /** `card` is a lesson's picture, which fixes the step and the features and hides some parts. */
  constructor(player, { place = 0, mostRows = 12, card = null } = {}) {
    const { state } = player;
    const doc = card?.doc ?? player.doc;
    const walk = doc.walks[place];
    Object.assign(this, { player, doc, walk, card, place });
    this.step = card ? card.step : stepOf(player);
    this.frame = walk.steps[this.step] ?? null;
    this.isGuessing = !card && isGuessing(player);
    this.hasDial = Boolean(walk.ratios) && !card && !this.isGuessing && doc.walks.length === 1;
    const turned = walk.dial.indexOf(Number(state.focus));
    this.dial = this.hasDial && this.frame && turned >= 0 ? turned : walk.own;
    this.isOwn = this.dial === walk.own;
    this.standing = this.frame?.standings[this.dial] ?? walk.last;
    this.words = { ...walk.wording, ...card?.wording };
    this.isWeighted = Boolean(walk.ratios) && this.shows("weights");
    this.pins = card ? [] : numbersIn(state.pin);
    this.candidates = [];
    if (this.frame) this.setUpContest();
    this.labels = this.rows(mostRows);
    this.otherLabels = doc.labels.length - this.labels.length;
  }

  setUpContest() {
    const { frame, standing, walk, step } = this;
    const taken = this.isOwn ? walk.picks[step] : standing.winner;
    const offers = this.isGuessing && frame.offers.length > 1 ? frame.offers : [];
    this.guess = offers.length ? guessesOf(this.player).get(step) : undefined;
    if (!frame.features.includes(this.guess)) this.guess = undefined;
    this.isHidden = offers.length > 0 && this.guess === undefined && !walk.forced[step];
    this.equalWinner = frame.standings[0].winner;
    this.isChanged = isChangedAt(frame, this.dial);

    const canOppose = (feature) => feature !== taken && frame.features.includes(feature);
    const bestOffers = frame.features.filter((feature) => offers.includes(feature));
    const usual = [standing.winner, this.equalWinner, ...bestOffers, standing.runnerUp];
    const rival = [...(this.isHidden ? [] : this.asked()), ...usual].find(canOppose);
    this.isRivalNamed = rival !== usual.find(canOppose);

    const pair = [taken, rival].filter((feature) => feature !== undefined);
    const features = this.card?.features.length
      ? this.card.features
      : [...new Set([...offers, ...this.sided(pair)])];
    this.candidates = features.map((feature) => this.candidate(feature));
    const among = (feature) => this.candidates.find((each) => each.feature === feature);
    [this.taken, this.rival] = [among(taken), among(rival)];
    const leads = ["score", "equalScore"].map((key) => this.taken[key] - this.rival?.[key]);
    this.decimals = decimalsFor(leads, 3, 6);
  }

  /** The rivals that were asked for, the first choice first. */
  asked() {
    const { card, doc, place, step, player } = this;
    if (card) return card.features;
    const named = wholeNumber(player.state.rival);
    return doc.walks.length > 1 ? [named, doc.walks[1 - place].picks[step]] : [named, this.guess];
  }

  /** A feature keeps its side when the dial turns, and under a second method. */
  sided(pair) {
    const first = this.doc.walks[0].picks[this.step];
    return pair[1] === first ? pair.toReversed() : pair;
  }

  candidate(feature) {
    const { frame, standing, walk } = this;
    const at = frame.features.indexOf(feature);
    const score = standing.scores[at];
    const relevance = frame.relevance?.[at] ?? walk.features[feature].relevance;
    const terms = walk.terms.map((name, i) => ({
      name,
      value: frame.terms[at][i],
      isSplit: name === walk.split,
    }));
    const split = terms.find((term) => term.isSplit);
    // The dial moves this one term.
    if (split) split.value += score - frame.standings[walk.own].scores[at];
    const isProduct = split && (this.shows("weights") || !this.step);
    const products = relevance.map(
      (bits, label) => bits * (isProduct ? standing.weights[label] : 1),
    );
    return {
      feature,
      rank: frame.places[at],
      score,
      equalScore: frame.standings[0].scores[at],
      terms,
      relevance,
      products,
      allLabels: isProduct ? split.value : total(products),
    };
  }

  /** All labels if they fit. Else the pinned ones and those that count most here, in one order. */
  rows(most) {
    const { walk, candidates } = this;
    const all = range(0, walk.labelIds.length);
    if (this.doc.labels.length <= most) return all;
    const pinned = all.filter((label) => this.pins.includes(walk.labelIds[label]));
    const sizes = all.map((label) =>
      this.frame ? total(candidates.map(({ relevance }) => relevance[label])) : walk.entropy[label],
    );
    all.sort((a, b) => sizes[b] - sizes[a]);
    // The same before and after a guess, so from the contest as it is with no rival named.
    const deciding = this.isChanged
      ? [this.decidingLabel(...[this.standing.winner, this.equalWinner].map(this.candidate, this))]
      : [];
    const wanted = [...new Set([...pinned, ...deciding, ...all])];
    return wanted.slice(0, Math.max(most - 1, pinned.length + 3)).sort((a, b) => a - b);
  }

  /** What a label's distance from the mean weight adds to one candidate's lead over another. */
  leadFrom(label, first = this.taken, second = this.rival) {
    const { weights, mean } = this.standing;
    return (weights[label] - mean) * (first.relevance[label] - second.relevance[label]);
  }

  /** The label whose weight does most for the first candidate; in a tie, the heavier label. */
  decidingLabel(first = this.taken, second = this.rival) {
    const { weights } = this.standing;
    const added = weights.map((_, label) => rounded(this.leadFrom(label, first, second), 6));
    const isBetter = (a, b) => (added[a] - added[b] || weights[a] - weights[b]) > 0;
    return range(0, added.length).reduce((best, label) => (isBetter(label, best) ? label : best));
  }

  /** Whether the feature that is taken beats its rival only by the weights. */
  get isOverturned() {
    const { taken, rival } = this;
    if (!rival || !this.isWeighted || this.isHidden || taken.feature !== this.standing.winner)
      return false;
    if (this.walk.features[rival.feature].isConstant) return false;
    return (taken.equalScore - rival.equalScore || rival.feature - taken.feature) < 0;
  }

  /** The difference of two written scores; `key` is "score" or "equalScore". */
  lead(key = "score") {
    return rounded(this.taken[key], this.decimals) - rounded(this.rival[key], this.decimals);
  }

  written(value) {
    return fixed(value, this.decimals);
  }

  isTaken(candidate) {
    return candidate === this.taken && !this.isHidden && this.shows("winner");
  }

  /** A label's weight above or below the mean, as a share of it. */
  offMean(label) {
    const { weights, mean } = this.standing;
    return mean && this.walk.entropy[label] ? weights[label] / mean - 1 : 0;
  }

  shows(part) {
    return !this.card?.hide.includes(part);
  }

  featureName(feature) {
    return nameView(this.doc.names[feature], this.doc.shortNames[feature]);
  }

  labelName(label) {
    const id = this.walk.labelIds[label];
    const [name, yes] = [this.doc.labels[id], this.doc.labelYes[id]];
    return nameView(yes ? `${name} (yes is “${yes}”)` : name, this.doc.shortLabels[id] ?? name);
  }

  /** The attributes that link everything about one label. */
  linked(label, flags = {}) {
    const lit = this.player.passing.lit === String(label);
    return { "data-label": label, class: { ...flags, lit } };
  }
}
