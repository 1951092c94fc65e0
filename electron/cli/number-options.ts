import { InvalidArgumentError } from 'commander';

export function wholeNumber(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}

export function wholeNumberFrom(least: number): (text: string) => number {
  return (text) => {
    if (wholeNumber(text) >= least) return Number(text);
    throw new InvalidArgumentError(`It must be at least ${least}.`);
  };
}
