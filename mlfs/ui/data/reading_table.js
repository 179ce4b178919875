// Shows the table that Python wrote, and reports what the visitor changes in it.
function drawComponent({ data, parentElement, setTriggerValue }) {
  const sheet = parentElement.querySelector(".sheet");
  const focused = parentElement.activeElement?.id;
  const left = sheet.scrollLeft;
  sheet.innerHTML = data.table;
  sheet.scrollLeft = left;
  const marked = sheet.querySelector("th.marked");
  if (marked && marked.textContent !== sheet.dataset.marked)
    sheet.scrollLeft = marked.offsetLeft - sheet.clientWidth / 3;
  sheet.dataset.marked = marked?.textContent ?? "";
  if (focused) parentElement.getElementById(focused)?.focus({ preventScroll: true });

  const report = ({ name, value, dataset }) =>
    setTriggerValue("edit", { what: name, value, column: dataset.column });
  sheet.onchange = ({ target }) => {
    report(target);
    // The menu shows only what Python has accepted.
    for (const option of target.options) option.selected = option.defaultSelected;
  };
  sheet.onclick = ({ target }) => target.matches("button") && report(target);
}
