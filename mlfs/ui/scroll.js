// Results start below the form, so starting a run brings its progress to the top of the screen.
window.mlfsScrollsToRuns ??= document.addEventListener("click", (event) => {
  const panel = event.target.closest(".st-key-start-run button")?.closest(".st-key-run-panel");
  if (panel) {
    setTimeout(() => panel.scrollIntoView({ behavior: "smooth" }), 1000);
  }
}) ?? true;
