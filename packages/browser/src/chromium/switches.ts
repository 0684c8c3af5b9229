/** Whatever is not intercepted finds no way out. */
const NO_NETWORK = [
  // This stops IP addresses too.
  "--host-resolver-rules=MAP * ~NOTFOUND",
  "--no-proxy-server",
  // WebRTC's UDP needs no resolver. The headless shell reads one switch, and the full browser the other.
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
];

/** Chromium reads only the last such list, so this repeats what we need of Playwright's. */
const FEATURES_OFF = [
  // They would send, or change what is sent.
  "AimEnabled",
  "HttpsUpgrades",
  "HttpsFirstBalancedModeAutoEnable",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PreconnectToSearch",
  "Prerender2",
  "WebRtcHideLocalIpsWithMdns",
  // The engine judges private addresses. To the browser, every answer comes from nowhere.
  "LocalNetworkAccessChecks",
  // Playwright counts on these being off.
  "AvoidCorsURLLoaderRestartOnRedirect",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "PaintHolding",
  // So that clearing an origin clears what it stored in a frame too.
  "ThirdPartyStoragePartitioning",
  // A new frame and compositor for each page, and a spare process, cost more than they save.
  "RenderDocument",
  "SpareRendererForSitePerProcess",
  // The full browser would start a process for each tab's address bar.
  "LensOverlay",
  "WebUIOmniboxAimPopup",
  "WebUIOmniboxPopup",
];

/**
 * A page is paused while its popup opens, and a frame that arrives just then never loads. The headless
 * shell reads one switch. The full browser has a popup blocker, which Playwright would turn off.
 */
const NO_POPUPS = "--block-new-web-contents";
export const NOT_PLAYWRIGHTS = ["--disable-popup-blocking"];

const MOST_HEAP_MB = 1024;

export const SWITCHES = [
  ...NO_NETWORK,
  NO_POPUPS,
  `--disable-features=${FEATURES_OFF.join(",")}`,
  // A tab is then one process, whose frames are all intercepted with it.
  "--disable-site-isolation-trials",
  "--disable-gpu",
  `--js-flags=--max-old-space-size=${MOST_HEAP_MB}`,
];
