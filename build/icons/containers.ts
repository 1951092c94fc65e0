/** A PNG of an icon, by its width in pixels. */
export type Renditions = ReadonlyMap<number, Buffer>;

const ICO_HEADER_BYTES = 6;
const ICO_ENTRY_BYTES = 16;
const ICO_MAX_SIZE = 256;
const ICNS_TYPES: Record<number, string> = {
  32: 'ic11',
  64: 'ic12',
  128: 'ic07',
  256: 'ic08',
  512: 'ic09',
  1024: 'ic10',
};

/** A Windows icon: a directory of entries, and then the PNGs that they point to. */
export function toIco(renditions: Renditions): Buffer {
  const images = [...renditions].filter(([size]) => size <= ICO_MAX_SIZE);
  const directory = Buffer.alloc(ICO_HEADER_BYTES + ICO_ENTRY_BYTES * images.length);
  directory.writeUInt16LE(1, 2);
  directory.writeUInt16LE(images.length, 4);
  let offset = directory.length;
  images.forEach(([size, png], index) => {
    const entry = directory.subarray(ICO_HEADER_BYTES + ICO_ENTRY_BYTES * index);
    // Width and height have one byte each, in which 0 stands for 256.
    entry.fill(size % ICO_MAX_SIZE, 0, 2);
    entry.writeUInt16LE(1, 4);
    entry.writeUInt16LE(32, 6);
    entry.writeUInt32LE(png.length, 8);
    entry.writeUInt32LE(offset, 12);
    offset += png.length;
  });
  return Buffer.concat([directory, ...images.map(([, png]) => png)]);
}

function icnsChunk(type: string, body: Buffer): Buffer {
  const header = Buffer.alloc(8, type);
  header.writeUInt32BE(header.length + body.length, 4);
  return Buffer.concat([header, body]);
}

/** A macOS icon: one chunk that holds a chunk for each PNG. */
export function toIcns(renditions: Renditions): Buffer {
  const chunks = [...renditions].flatMap(([size, png]) => {
    const type = ICNS_TYPES[size];
    return type ? [icnsChunk(type, png)] : [];
  });
  return icnsChunk('icns', Buffer.concat(chunks));
}
