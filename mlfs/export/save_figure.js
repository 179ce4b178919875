// Saves a Plotly chart as SVG or PNG, on white whatever the page's theme. A button with
// data-save="svg" or "png" saves the chart in the nearest element around it that has one.
window.mlfsSavesFigures ??= document.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-save]");
  if (!button) return;
  let around = button;
  while (around && !around.querySelector(".js-plotly-plot")) around = around.parentElement;
  if (!around) return;
  const chart = around.querySelector(".js-plotly-plot");
  const grid = { gridcolor: "#e6e8ef", linecolor: "#c5c9d6", title: { font: { size: 14 } } };
  const layout = {
    ...chart.layout,
    template: { layout: { xaxis: grid, yaxis: grid } },
    paper_bgcolor: "#ffffff",
    plot_bgcolor: "#ffffff",
    font: { family: "Helvetica, Arial, sans-serif", size: 13, color: "#1c2033" },
  };
  window.Plotly.downloadImage(
    { data: chart.data, layout },
    {
      format: button.dataset.save,
      filename: button.dataset.name,
      width: chart.offsetWidth,
      height: chart.offsetHeight,
      scale: button.dataset.save === "png" ? 3 : 1,
    },
  );
}) ?? true;
