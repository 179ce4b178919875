// Streamlit writes one change of page as up to three entries in the browser's history, and has no
// setting against it, so Back would show addresses that nobody saw, such as the old page with the
// new one's parameters. Here only the first entry after an action is a new one.
// tests/ui/test_stepper_browser.py counts the entries.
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
