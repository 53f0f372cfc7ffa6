const KEY = "gridwright.theme";
const THEMES = ["system", "light", "dark"];

export const theme = $state({ name: localStorage.getItem(KEY) ?? "system" });
document.documentElement.dataset.theme = theme.name;

export function nextTheme(): void {
  theme.name = THEMES[THEMES.indexOf(theme.name) + 1] ?? "system";
  document.documentElement.dataset.theme = theme.name;
  localStorage.setItem(KEY, theme.name);
}
