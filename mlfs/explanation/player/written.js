// Numbers as they are written. Each is rounded by itself, so that it reads the same everywhere.

function fixed(value, decimals) {
  const text = Math.abs(value).toFixed(decimals);
  return value < 0 && Number(text) ? `−${text}` : text;
}

const total = (values) => values.reduce((sum, value) => sum + value, 0);
const rounded = (value, decimals) => Number(value.toFixed(decimals));
const WHOLE = new Intl.NumberFormat("en");
const counted = (n, noun) => `${WHOLE.format(n)} ${noun}${n === 1 ? "" : "s"}`;
const signed = (value, decimals) =>
  `${rounded(value, decimals) > 0 ? "+" : ""}${fixed(value, decimals)}`;

/** What the written `values` lack to add up to the written `sum`. */
function remainder(values, sum, decimals) {
  const written = values.map((value) => rounded(value, decimals));
  return rounded(rounded(sum, decimals) - total(written), decimals);
}

const equalsSign = (values, sum, decimals) => (remainder(values, sum, decimals) ? "≈" : "=");

/** Two factors, with as many digits as it takes to give the written product to its last digit. */
function factors(weight, relevance, decimals) {
  const forWeight = weight > 1 ? Math.floor(Math.log10(weight)) + 1 : 0;
  const tries = [0, 1, 2].map((more) => [decimals + more, decimals + forWeight + more]);
  const fits = ([w, r]) =>
    Math.abs(rounded(weight, w) * rounded(relevance, r) - rounded(weight * relevance, decimals)) <
    10 ** -decimals;
  const [w, r] = [[decimals, decimals], ...tries].find(fits) ?? tries.at(-1);
  return [fixed(weight, w), fixed(relevance, r)];
}

/** What stands before a term's size in a sum. */
function operator(value, place) {
  if (place === 0) return value < 0 ? "−" : "";
  return value < 0 ? " − " : " + ";
}

/** As few decimals as keep all these values that are not zero from being written as zero. */
function decimalsFor(values, fewest, most) {
  const smallest = Math.min(1, ...values.filter(Boolean).map(Math.abs));
  return clamp(Math.ceil(-Math.log10(smallest)), fewest, most);
}
