const ring = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z";

const paths = {
  add: "M12 5v14M5 12h14",
  alert: "M12 4 2.8 20h18.4zM12 10v4.5M12 17.2v.1",
  all: "M4 6h16M4 12h16M4 18h10",
  article: "M6 3h8l5 5v13H6zM14 3v5h5M9.5 13h6M9.5 17h6",
  back: "m14.5 5-7 7 7 7",
  cards: "M4 4h7v7H4zM13 4h7v7h-7zM4 13h7v7H4zM13 13h7v7h-7z",
  check: `${ring}M8 12.3l2.8 2.8L16 9.5`,
  close: "M6 6l12 12M18 6 6 18",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  down: "m5 9 7 7 7-7",
  feeds: "M5 11a8 8 0 0 1 8 8M5 5a14 14 0 0 1 14 14M5.5 17.5a1 1 0 1 0 0 2 1 1 0 0 0 0-2z",
  filter: "M4 7h16M7 12h10M10 17h4",
  forward: "m9 5 7 7-7 7",
  info: `${ring}M12 11v5.5M12 7.7v.1`,
  offline: "M3 3l18 18M17 18H7a4.5 4.5 0 0 1-.5-9M10 5.5a6 6 0 0 1 8 5 3.8 3.8 0 0 1 3 5.3",
  open: "M14 4h6v6M20 4l-9 9M18 14v6H4V6h6",
  pause: "M9 6v12M15 6v12",
  play: "M7 4.5v15l12-7.5z",
  read: ring,
  refresh: "M20 12a8 8 0 1 1-2.6-5.9L20 8.5M20 4v4.5h-4.5",
  saved: "M7 4h10v16l-5-4-5 4z",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5 20 20",
  send: "M21 3 3 10.5l7 3.5 3.5 7zM21 3 10 14",
  settings:
    "M4 7h9M19 7h1M4 17h1M11 17h9M16 4.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM8 14.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  share: "M12 15V3M8 7l4-4 4 4M5 12v8h14v-8",
  star: "m12 3.3 2.7 5.6 6.1.8-4.5 4.3 1.1 6.1-5.4-2.9-5.4 2.9L7.7 14 3.2 9.7l6.1-.8z",
  sweep: "m2.5 13 4.5 4.5L16.5 7M12.5 17l.5.5L22 7.5",
  tag: "M3.5 3.5h8l9 9-8 8-9-9zM8 8v.1",
  unread: `${ring}M12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM12 10.7a1.3 1.3 0 1 0 0 2.6 1.3 1.3 0 0 0 0-2.6z`,
  up: "m5 15 7-7 7 7",
};

export type IconName = keyof typeof paths;

export function Icon({ name, class: extra = "" }: { name: IconName; class?: string }) {
  return (
    <svg class={`icon ${extra}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}
