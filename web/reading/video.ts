export interface Video {
  site: "YouTube" | "Vimeo";
  player: string;
}

function youtubeId(host: string, { pathname, searchParams }: URL) {
  if (host === "youtu.be") return pathname.slice(1);
  if (host !== "youtube.com" && host !== "youtube-nocookie.com") return;
  return /^\/(?:embed|shorts|live|v)\/([\w-]+)/.exec(pathname)?.[1] ?? searchParams.get("v");
}

/** The player for a video's page or embed address. Other sites get none. */
export function videoAt(address: string | null): Video | undefined {
  if (!address || !URL.canParse(address)) return;
  const url = new URL(address);
  const host = url.hostname.replace(/^(www|m|player)\./, "");
  const youtube = youtubeId(host, url);
  if (youtube && /^[\w-]{11}$/.test(youtube) && youtube !== "videoseries") {
    const start = /^(\d+)s?$/.exec(url.searchParams.get("start") ?? url.searchParams.get("t") ?? "")?.[1];
    return {
      site: "YouTube",
      player: `https://www.youtube-nocookie.com/embed/${youtube}?autoplay=1${start ? `&start=${start}` : ""}`,
    };
  }
  const [, vimeo, inPath] = (host === "vimeo.com" && /^(?:\/video)?\/(\d+)(?:\/(\w+))?\/?$/.exec(url.pathname)) || [];
  if (!vimeo) return;
  // An unlisted video plays only with its key.
  const key = inPath ?? url.searchParams.get("h");
  return {
    site: "Vimeo",
    player: `https://player.vimeo.com/video/${vimeo}?autoplay=1&dnt=1${key ? `&h=${encodeURIComponent(key)}` : ""}`,
  };
}

/** A button that becomes the player. Until it is pressed, the video's site hears nothing. */
export function playButton({ site, player }: Video, poster?: Element) {
  const button = Object.assign(document.createElement("button"), {
    className: "embed",
    textContent: `Play video from ${site}`,
  });
  if (poster) button.append(poster);
  button.onclick = (event) => {
    event.preventDefault();
    const frame = Object.assign(document.createElement("iframe"), {
      title: `Video from ${site}`,
      allow: "autoplay; fullscreen; picture-in-picture; encrypted-media",
      // YouTube refuses to play without the origin.
      referrerPolicy: "strict-origin",
      src: player,
    });
    frame.sandbox.add("allow-scripts", "allow-same-origin", "allow-popups", "allow-popups-to-escape-sandbox");
    button.replaceWith(frame);
  };
  return button;
}
