import { promisify } from "node:util";
import { constants, crc32, deflateRaw, deflateRawSync } from "node:zlib";

const HEADER = Buffer.from([0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff]);
const WINDOW_BYTES = 32 * 1024;
const deflate = promisify(deflateRaw);

/** A gzip member (RFC 1952) that can be ended after any piece, and continued from before its end. */
export class GzipMember {
  #header = HEADER;
  #window = Buffer.alloc(0);
  #checksum = 0;
  #size = 0;

  async add(piece: Buffer): Promise<Buffer> {
    const options = { finishFlush: constants.Z_SYNC_FLUSH, dictionary: this.#window };
    const packed = Buffer.concat([this.#header, await deflate(piece, options)]);
    this.#header = Buffer.alloc(0);
    this.#window = Buffer.concat([this.#window, piece]).subarray(-WINDOW_BYTES);
    this.#checksum = extend(this.#checksum, piece);
    this.#size += piece.length;
    return packed;
  }

  end(lastPiece: Buffer): Buffer {
    const trailer = Buffer.alloc(8);
    trailer.writeUInt32LE(extend(this.#checksum, lastPiece), 0);
    trailer.writeUInt32LE((this.#size + lastPiece.length) % 2 ** 32, 4);
    return Buffer.concat([deflateRawSync(lastPiece), trailer]);
  }
}

/** zlib starts again from zero when it is given an empty buffer. */
function extend(checksum: number, piece: Buffer): number {
  return piece.length > 0 ? crc32(piece, checksum) : checksum;
}
