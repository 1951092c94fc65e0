/** A square picture with four bytes a pixel: blue, green, red, alpha. */
export interface Bitmap {
  side: number;
  pixels: Buffer;
}

const AMBER = [0x4b, 0xb0, 0xf2, 0xff];
const INK = [0x18, 0x14, 0x11, 0xff];

/** The main process has no canvas, so the digits are drawn from a font of three by five cells. */
const GLYPHS = [
  '.#. ##. .#. .#. ###',
  '### ..# ### #.. ###',
  '### ..# ### ..# ###',
  '#.# #.# ### ..# ..#',
  '### #.. ### ..# ###',
  '### #.. ### #.# ###',
  '### ..# ..# ..# ..#',
  '### #.# ### #.# ###',
  '### #.# ### ..# ###',
].map((glyph) => glyph.split(' '));
const MANY = '... .#. ### .#. ...'.split(' ');
const DISC_CELLS = 8;

/** Draws a disc with a count from 1 in the lower right corner; above nine it shows a plus. */
export function drawCountBadge({ side, pixels }: Bitmap, count: number, diameter: number): void {
  const glyph = GLYPHS[count - 1] ?? MANY;
  const radius = diameter / 2;
  const centre = side - radius;
  const cell = diameter / DISC_CELLS;
  for (let y = 0; y < side; y += 1) {
    for (let x = 0; x < side; x += 1) {
      const across = x + 0.5 - centre;
      const down = y + 0.5 - centre;
      const distance = Math.hypot(across, down);
      if (distance > radius) continue;
      const mark = glyph[Math.floor(down / cell + 2.5)]?.[Math.floor(across / cell + 1.5)];
      const isRim = distance > radius - cell / 2;
      pixels.set(mark === '#' || isRim ? INK : AMBER, (y * side + x) * 4);
    }
  }
}
