// The parts of the DevTools protocol that we read. Playwright does not export its types for them.

/** The event `Fetch.requestPaused`. */
export interface PausedRequest {
  requestId: string;
  /** The same request's id in the events of `Network`. */
  networkId?: string;
  frameId: string;
  resourceType: string;
  request: {
    url: string;
    method: string;
    headers: Record<string, string>;
    postDataEntries?: { bytes?: string }[];
  };
}

/** What `Fetch.fulfillRequest` takes. The headers and the body are in base64. */
export interface Fulfilment {
  responseCode: number;
  responsePhrase: string;
  binaryResponseHeaders: string;
  body: string;
}

export interface BrowserCookie {
  name: string;
  value: string;
  /** It begins with a dot if subdomains get the cookie too. */
  domain: string;
  path: string;
  secure: boolean;
  httpOnly: boolean;
  /** In seconds since the epoch, or -1 for a session cookie. */
  expires: number;
}
