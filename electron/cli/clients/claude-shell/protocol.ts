/** What the launch, the mod and the shell wrapper agree on. */

export const MOD_NAME = 'watchdeck';
/** The trial run asks for this command, which does nothing where a real shell gets it. */
export const PROOF_COMMAND = ': watchdeck-proof';
/** Only Watchdeck's wrapper answers that command with this. */
export const PROOF_ANSWER = 'routed through Watchdeck';
