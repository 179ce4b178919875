// The stepper's whole page.

// What the first screen holds besides the label rows, in pixels.
const AROUND_ROWS = 424;
const APP_HEADER = 66;
const WRAPPED_LINES = 30;
const LEAST_ROW = 29;

const stepperView = {
  draw(player) {
    const { width, app } = player;
    if (!app) document.documentElement.style.colorScheme = player.state.theme ?? "";
    const taken = AROUND_ROWS + (app ? APP_HEADER : 16) + (width < 1200 ? WRAPPED_LINES : 0);
    const rowsHeight = width < NARROW ? 200 : clamp(player.height - taken, 216, 600);
    const mostRows = width < NARROW ? 7 : Math.min(Math.floor(rowsHeight / LEAST_ROW), 12);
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
          : [verdict(moment), board(moment, width, rowsHeight)],
        details(moment),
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

  tick: (player) => playOn(player),
};
