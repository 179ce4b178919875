// Pictures as files, on white whatever the theme.

const PNG_SCALE = 3;
const PAINTED = [
  "fill",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "opacity",
  "font-size",
  "font-weight",
];

function saveChart(chart, name, kind) {
  const copy = chart.cloneNode(true);
  chart.style.colorScheme = "light";
  const copies = copy.querySelectorAll("*");
  chart.querySelectorAll("*").forEach((node, at) => {
    const style = getComputedStyle(node);
    for (const property of PAINTED)
      copies[at].setAttribute(property, style.getPropertyValue(property));
  });
  chart.style.colorScheme = "";
  copy.setAttribute("style", "background: #fff; font-family: Helvetica, Arial, sans-serif");
  const text = new XMLSerializer().serializeToString(copy);
  if (kind === "svg") offer(new Blob([text], { type: "image/svg+xml" }), name, kind);
  else savePng(text, name);
}

/** The verdict and the board are HTML, which an image can hold along with the player's style. */
function savePicture({ root }, name) {
  const parts = [...root.querySelector(".stage").children].filter(
    (part) => !part.matches(".details"),
  );
  const height = parts.at(-1).getBoundingClientRect().bottom - parts[0].getBoundingClientRect().top;
  const scope = root.getRootNode();
  const rules = [...scope.styleSheets, ...scope.adoptedStyleSheets].flatMap((sheet) => [
    ...sheet.cssRules,
  ]);
  const copy = root.cloneNode();
  const style = copy.appendChild(document.createElement("style"));
  style.textContent = `${rules.map((rule) => rule.cssText).join("")} * { animation: none !important }`;
  const stage = copy.appendChild(root.querySelector(".stage").cloneNode());
  stage.append(...parts.map((part) => part.cloneNode(true)));
  copy.style.cssText =
    "color-scheme: light; padding: 16px; font-family: Helvetica, Arial, sans-serif";
  const size = `width="${root.clientWidth + 32}" height="${Math.ceil(height) + 48}"`;
  const content = new XMLSerializer().serializeToString(copy);
  savePng(
    `<svg xmlns="http://www.w3.org/2000/svg" ${size}><foreignObject ${size}>${content}</foreignObject></svg>`,
    name,
  );
}

async function savePng(svg, name) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { width: image.width * PNG_SCALE, height: image.height * PNG_SCALE });
  const pen = canvas.getContext("2d");
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => offer(blob, name, "png"));
}

function offer(blob, name, kind) {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(blob),
    download: `${name}.${kind}`,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
