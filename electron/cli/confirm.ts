import { createInterface } from 'node:readline/promises';

/** Asks a yes-or-no question. Outside a terminal the answer is no. */
export async function isConfirmed(question: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) return false;
  const prompt = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await prompt.question(`${question} [y/N] `).catch(() => '');
  prompt.close();
  return /^y(es)?$/i.test(answer.trim());
}
