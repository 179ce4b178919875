// What one walk shows at one step. Scores, terms and winners are looked up, never worked out.

import { numbersIn, pairsIn, wholeNumber } from "./address.js";
import { range } from "./dom.js";
import { apportioned, total } from "./written.js";

export const stepsOf = (player) => player.doc.walks[0].picks.length;
export const stepOf = (player) => Math.min(wholeNumber(player.state.step, 0), stepsOf(player));
export const isGuessing = (player) => Boolean(player.state.guess) && player.doc.walks.length === 1;

/** Where the dial stands among a walk's standings. */
export function dialOf(player, walk) {
  const place = walk.dial.indexOf(Number(player.state.focus));
  return place < 0 || player.doc.walks.length > 1 || isGuessing(player) ? walk.own : place;
}

export class Moment {
  /** `card` is a lesson's picture, which fixes the step and the features and hides some parts. */
  constructor(player, { place = 0, mostRows = 12, card = null } = {}) {
    const { doc, state } = player;
    const walk = doc.walks[place];
    Object.assign(this, { player, doc, walk, card, place });
    this.step = card ? card.step : stepOf(player);
    this.frame = walk.steps[this.step] ?? null;
    this.dial = card ? walk.own : dialOf(player, walk);
    this.standing = this.frame?.standings[this.dial] ?? walk.last;
    this.words = { ...walk.wording, ...card?.wording };
    this.isWeighted = Boolean(walk.ratios) && this.shows("weights");
    this.payoff = doc.payoffs?.[place] ?? null;
    this.pins = numbersIn(state.pin);

    const offers = !card && this.frame && isGuessing(player) ? this.frame.offers : [];
    const guess = new Map(pairsIn(state.guesses)).get(this.step);
    this.guess = offers.find((offer) => offer.feature === guess);
    this.isHidden = offers.length > 1 && !this.guess;
    this.features = this.isHidden ? offers.map((offer) => offer.feature) : this.sides();
    this.labels = this.rows(mostRows);
    this.otherLabels = doc.labelCount - this.labels.length;
    this.entrants = this.features.map((feature) => this.entrant(feature));
  }

  shows(part) {
    return !this.card?.hide.includes(part);
  }

  name(feature) {
    return this.doc.names[feature];
  }

  relevance(feature) {
    const { frame, walk } = this;
    return frame.relevance?.[frame.features.indexOf(feature)] ?? walk.features[feature].relevance;
  }

  /** The attributes that link everything about one label. */
  linked(label, flags = {}) {
    const lit = this.player.passing.lit === String(label);
    return { "data-label": label, class: { ...flags, lit } };
  }

  /** The features in the contest. One that the dial keeps in it keeps its side. */
  sides() {
    if (!this.frame) return [];
    if (this.card?.features.length) return this.card.features;
    const { pair } = this.standing;
    const asked = this.place
      ? undefined
      : wholeNumber(this.player.state.rival, this.guess?.feature);
    if (asked !== pair[0] && this.frame.features.includes(asked)) return [pair[0], asked];
    const own = this.frame.standings[this.walk.own].pair;
    return pair.length > 1 && (pair[0] === own[1] || pair[1] === own[0]) ? pair.toReversed() : pair;
  }

  /** All labels if they fit. Else the pinned ones and those that count most here, in one order. */
  rows(most) {
    const { walk } = this;
    const all = range(0, walk.labels.length);
    if (this.doc.labelCount <= most) return all;
    const offered = this.features.map((feature) => this.relevance(feature));
    const pinned = all.filter((label) => this.pins.includes(walk.labelIds[label]));
    const size = (label) => total(offered.map((relevance) => relevance[label]));
    all.sort((a, b) => size(b) - size(a) || walk.interest[a] - walk.interest[b]);
    const through = this.isHidden ? [] : [this.standing.through ?? []].flat();
    const wanted = [...new Set([...pinned, ...through, ...all])];
    return wanted.slice(0, Math.max(most - 2, pinned.length + 3)).sort((a, b) => a - b);
  }

  /** A candidate's figures as they are written: labels add up to a term, and terms to the score. */
  entrant(feature) {
    const { frame, standing, walk } = this;
    const at = frame.features.indexOf(feature);
    const [score, relevance] = [standing.scores[at], this.relevance(feature)];
    const values = apportioned(standing.terms[at], score, frame.decimals);
    const terms = walk.terms.map((name, i) => ({
      name,
      value: values[i],
      isSplit: name === walk.split,
    }));
    const split = this.shows("weights") || !this.step ? terms.find((term) => term.isSplit) : null;
    let products = relevance;
    if (split) {
      products = relevance.map((bits, label) => bits * standing.weights[label]);
      const uncarried = standing.terms[at][terms.indexOf(split)] - total(products);
      const rest = walk.labels.length < this.doc.labelCount ? [uncarried] : [];
      products = apportioned([...products, ...rest], split.value, frame.decimals);
    }
    const shown = total(this.labels.map((label) => products[label]));
    return {
      feature,
      name: this.name(feature),
      rank: frame.places[at],
      isTaken: feature === standing.pair[0] && !this.isHidden && this.shows("winner"),
      score,
      equalScore: walk.ratios ? frame.standings[0].scores[at] : score,
      terms,
      relevance,
      products,
      rest: (split ? split.value : total(products)) - shown,
    };
  }
}
