import type * as Encodings from "@exodus/bytes/encoding.js";
import type * as Whatwg from "@exodus/bytes/whatwg.js";
import { loadLibrary } from "../load-library.js";

/** Node's own decoders are wrong for windows-1252 and several CJK encodings. UTF-8 never gets here. */
export function encodings(): typeof Encodings {
  return loadLibrary("@exodus/bytes/encoding.js") as typeof Encodings;
}

export function urlEncoders(): typeof Whatwg {
  encodings(); // Loading it registers the multi-byte encoders.
  return loadLibrary("@exodus/bytes/whatwg.js") as typeof Whatwg;
}
