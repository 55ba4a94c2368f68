// Numbers, times and names as people read them.

const MOMENT = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "long" });
const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium" });

/** In the reader's zone, which it names, as the cells beside it are in UTC. */
export const moment = (time) => MOMENT.format(new Date(time));

export const day = (time) => DAY.format(new Date(time));

/** Marks the thousands in a number's text, and keeps every digit. */
export function grouped(number) {
  return String(number).replace(/^-?\d+(?=\.\d+$|$)/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

export function count(number, noun) {
  return `${grouped(number)} ${noun}${String(number) === "1" ? "" : "s"}`;
}

export function duration(micros) {
  if (micros >= 1e6) {
    return `${(micros / 1e6).toFixed(1)} s`;
  }
  return `${(micros / 1e3).toFixed(micros < 1e4 ? 1 : 0)} ms`;
}

export function size(bytes) {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${(bytes / 1000 ** power).toFixed(power === 0 ? 0 : 1)} ${units[power]}`;
}

export const words = (name) => name.replaceAll("_", " ");

export const sentence = (name) => words(name).replace(/^./, (first) => first.toUpperCase());

/** A drafted metric has the unit "unknown", which beside its name reads as if its value were. */
export const knownUnit = (unit) => unit !== "unknown" && unit;

export const dotted = ({ namespace, name }) => [...namespace, name].join(".");
