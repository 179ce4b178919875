// Arrow keys for a lecturer: every press counts, and a click elsewhere does not take them over.
if (!window.mlfsHasKeys) {
  window.mlfsHasKeys = true;
  const owners = "input, textarea, [role=slider], [role=tab], [role=radio], [role=combobox]";
  const buttonFor = (key) => document.querySelector(`.st-key-${key} button:enabled`);

  // Streamlit's own shortcuts drop presses that come within 300 ms of each other.
  window.addEventListener("keydown", (event) => {
    const isPlain = !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey);
    const button = event.key.startsWith("Arrow") && buttonFor(event.key);
    if (!button || !isPlain) return;
    if (event.target.closest(owners)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    button.click();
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
