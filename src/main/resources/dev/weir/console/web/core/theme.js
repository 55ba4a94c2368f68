// Light or dark: as the system has it, until someone chooses.

const CHOICE = "weir-theme";
const system = matchMedia("(prefers-color-scheme: dark)");

const isDark = () => document.documentElement.dataset.theme === "dark";

export function applyTheme() {
  document.documentElement.dataset.theme =
    localStorage.getItem(CHOICE) ?? (system.matches ? "dark" : "light");
}

/** Choosing what the system has goes back to following it. */
export function switchTheme() {
  if (isDark() === system.matches) {
    localStorage.setItem(CHOICE, isDark() ? "light" : "dark");
  } else {
    localStorage.removeItem(CHOICE);
  }
  applyTheme();
}

system.addEventListener("change", applyTheme);
