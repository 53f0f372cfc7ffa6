/** Stroked paths on a 24 px grid. */
export const icons = {
  window: "M5 4h14a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2zM3 9h18",
  grid: "M4 4h6.5v6.5H4zM13.5 4H20v6.5h-6.5zM4 13.5h6.5V20H4zM13.5 13.5H20V20h-6.5z",
  sliders: "M4 7h9M17 7h3M4 17h3M11 17h9M15 4.5v5M9 14.5v5",
  key: "M11.5 15.5a4 4 0 1 1-8 0 4 4 0 0 1 8 0zM10.5 12.5 20 3M16.5 6.5l3 3",
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
  search: "M17 10.5a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0zM15.5 15.5 20 20",
  left: "m14.5 6-6 6 6 6",
  right: "m9.5 6 6 6-6 6",
  close: "M6 6l12 12M18 6 6 18",
  check: "m5 12.5 4.5 4.5L19 7.5",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  power: "M12 3v9M7 6.3a8 8 0 1 0 10 0",
  alert: "M12 4 2.5 20h19zM12 10v4.5M12 17.3v.2",
  help: "M4 5h16v11h-9l-4 4v-4H4zM12 8v3M12 13.3v.2",
  pointer: "m5 4 15 6.5-6.5 2.5L11 20z",
  blind: "M3 5h18v11H3zM9 20h6M4 2.5l16 16",
  file: "M6 3h8l5 5v13H6zM14 3v5h5",
  film: "M3 6h13v12H3zM16 10.5 21 8v8l-5-2.5",
  download: "M12 4v11M7 10.5l5 5 5-5M5 20h14",
  keep: "M6 4h12v17l-6-4.5L6 21z",
  pulse: "M3 12h4l3-7 4 14 3-7h4",
  contrast: "M20.5 12a8.5 8.5 0 1 1-17 0 8.5 8.5 0 0 1 17 0zM12 3.5v17M12 9l5-3M12 14l8-4.5M12 19l8-4.5",
  leave: "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
} as const;

export type IconName = keyof typeof icons;
