// Arrow keys for a lecturer: every press counts, and a click elsewhere does not take them over.
if (!window.mlfsHasKeys) {
  window.mlfsHasKeys = true;
  const owners = "input, textarea, [role=slider], [role=tab], [role=radio], [role=combobox]";
  const buttonFor = (key) => document.querySelector(`.st-key-${key} button:enabled`);

  // A click sent before the last one is answered would start from the old step, so presses wait.
  const presses = [];
  const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
  const isBusy = () => !document.querySelector("[data-test-script-state=notRunning]");
  async function clickInTurn() {
    while (presses.length) {
      buttonFor(presses[0])?.click();
      for (let tries = 50; tries && !isBusy(); tries--) await pause(10);
      while (isBusy()) await pause(10);
      await pause(30);
      presses.shift();
    }
  }

  window.addEventListener("keydown", (event) => {
    const isPlain = !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey);
    const button = event.key.startsWith("Arrow") && buttonFor(event.key);
    if (!button || !isPlain) return;
    if (event.target.closest(owners)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.repeat && presses.length) return;
    if (presses.push(event.key) === 1) clickInTurn();
  }, true);

  // A control that was clicked keeps the focus, and would take the arrows for itself.
  document.addEventListener("pointerup", (event) => {
    const isChoice = event.target.closest(
      "[data-testid=stRadio], [data-testid=stCheckbox], [data-testid=stButtonGroup], [role=tab], [role=option]",
    );
    if (!isChoice || !buttonFor("ArrowRight")) return;
    setTimeout(() => {
      if (!document.activeElement.closest("[data-testid=stMultiSelect]")) document.activeElement.blur();
    }, 100);
  }, true);
}
