// The stepper's whole page.

import { board } from "./board.js";
import { details } from "./details.js";
import { clamp, h } from "./dom.js";
import { Moment, stepOf, stepsOf } from "./moment.js";
import { departures, toolbar, walkWithFocus } from "./toolbar.js";
import { goTo, playOn, togglePlay, transport } from "./transport.js";
import { verdict } from "./verdict.js";
import { sideBySide } from "./versus.js";

// What the first screen holds besides the label rows, in pixels.
const AROUND_ROWS = 436;
const APP_HEADER = 62;
const WRAPPED_LINES = 50;
const LEAST_ROW = 27;

export const stepperView = {
  draw(player) {
    if (!player.app) document.documentElement.style.colorScheme = player.state.theme ?? "";
    const rowsHeight = clamp(
      innerHeight -
        AROUND_ROWS -
        (player.app ? APP_HEADER : 16) -
        (player.width < 1200 ? WRAPPED_LINES : 0),
      216,
      600,
    );
    const mostRows = player.width < 620 ? 8 : Math.min(Math.floor(rowsHeight / LEAST_ROW), 16);
    const moments = player.doc.walks.map((_, place) => new Moment(player, { place, mostRows }));
    const [moment] = moments;
    return [
      toolbar(moment),
      transport(player),
      departures(moment),
      h(
        "div.stage",
        { class: { waiting: player.isWaiting }, inert: player.isWaiting },
        moments.length > 1
          ? sideBySide(moments, rowsHeight)
          : [
              verdict(moment),
              board(moment, player.width, player.width < 620 ? 400 : rowsHeight),
              walkWithFocus(moment),
            ],
        details(moments),
      ),
    ];
  },

  keys: (player) => ({
    ArrowRight: (isHeld) => goTo(player, stepOf(player) + 1, isHeld),
    ArrowLeft: (isHeld) => goTo(player, stepOf(player) - 1, isHeld),
    Home: () => goTo(player, 0),
    End: () => goTo(player, stepsOf(player)),
    " ": () => togglePlay(player),
  }),

  tick: playOn,
};
