// Numbers as they are written. What is written adds up.

export function fixed(value, decimals) {
  const text = Math.abs(value).toFixed(decimals);
  return value < 0 && Number(text) ? `−${text}` : text;
}

export const total = (values) => values.reduce((sum, value) => sum + value, 0);
export const rounded = (value, decimals) => Number(value.toFixed(decimals));
export const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

/** `values` rounded so that they add up to `sum`: those nearest a half go the other way. */
export function apportioned(values, sum, decimals) {
  const scale = 10 ** decimals;
  const units = values.map((value) => Math.round(value * scale));
  const missing = Math.round(sum * scale) - total(units);
  const way = Math.sign(missing);
  const eagerness = (i) => (values[i] ? way * (values[i] * scale - units[i]) : -1);
  const order = values.map((_, i) => i).sort((a, b) => eagerness(b) - eagerness(a));
  for (const i of order.slice(0, Math.abs(missing))) units[i] += way;
  return units.map((unit) => unit / scale);
}

/** Two factors, with as many digits as it takes to give the written product to its last digit. */
export function factors(weight, relevance, product, decimals) {
  const forWeight = weight > 1 ? Math.floor(Math.log10(weight)) + 1 : 0;
  const tries = [0, 1, 2].map((more) => [decimals + more, decimals + forWeight + more]);
  const fits = ([w, r]) =>
    Math.abs(rounded(weight, w) * rounded(relevance, r) - product) < 10 ** -decimals;
  const [w, r] = tries.find(fits) ?? tries.at(-1);
  return [fixed(weight, w), fixed(relevance, r)];
}

/** What stands before a term's size in a sum. */
export function operator(value, place) {
  if (place === 0) return value < 0 ? "−" : "";
  return value < 0 ? " − " : " + ";
}

/** As few decimals as tell these values apart. */
export function decimalsApart(values, fewest, most) {
  const distinct = (decimals) => new Set(values.map((value) => value.toFixed(decimals))).size;
  let decimals = fewest;
  while (decimals < most && distinct(decimals) < distinct(most)) decimals += 1;
  return decimals;
}
