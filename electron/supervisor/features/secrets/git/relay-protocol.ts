import { z } from 'zod';

/** Destinations of the command's proxy at which the supervisor itself answers. */
export const RELAY_DESTINATIONS = {
  ssh: 'ssh.watchdeck.invalid:1',
  sign: 'sign.watchdeck.invalid:1',
} as const;
export type RelayService = keyof typeof RELAY_DESTINATIONS;

/** One line of JSON. All that follows it is the program's stdin. */
export const relayRequestSchema = z.object({
  args: z.array(z.string()),
  /** The version of git's protocol that the command's git asks for. */
  protocol: z.string().optional(),
});
export type RelayRequest = z.infer<typeof relayRequestSchema>;

/** The answer is frames: a channel's byte, four bytes of length, and that many bytes. */
export const CHANNELS = { stdout: 1, stderr: 2, exit: 3 } as const;
export const FRAME_HEADER_BYTES = 5;

export function frame(channel: keyof typeof CHANNELS, bytes: Buffer): Buffer {
  const header = Buffer.alloc(FRAME_HEADER_BYTES, CHANNELS[channel]);
  header.writeUInt32BE(bytes.length, 1);
  return Buffer.concat([header, bytes]);
}
