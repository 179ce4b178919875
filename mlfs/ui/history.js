// Streamlit writes one change of page as up to three entries in the browser's history, so that Back
// would show addresses that nobody saw. Only the first entry after an action is a new one.
if (!Object.hasOwn(history, "pushState")) {
  const push = history.pushState.bind(history);
  let hasActed = false;
  for (const action of ["click", "keydown", "input", "drop"])
    addEventListener(action, () => (hasActed = true), true);
  history.pushState = (...entry) => {
    if (hasActed) push(...entry);
    else history.replaceState(...entry);
    hasActed = false;
  };
}
