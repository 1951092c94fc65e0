import { afterEach, expect, test, vi } from 'vitest';
import { SYSTEM_PACKAGES, type SystemPackage } from './system-package-list';
import {
  ensureSystemPackages,
  installCommands,
  lineToPaste,
  missingPackages,
} from './system-packages';

const names = { apt: 'on-apt', dnf: 'on-dnf', pacman: 'on-pacman' };
const absent: SystemPackage[] = [
  { ...names, evidence: { program: 'no-such-program' } },
  { ...names, apt: 'libabsent1', evidence: { library: 'libabsent.so.1' } },
  { ...names, apt: 'checked', evidence: { succeeds: 'false' } },
];

afterEach(() => vi.restoreAllMocks());

test('only what is absent counts as missing', () => {
  expect(missingPackages([...SYSTEM_PACKAGES.run, ...SYSTEM_PACKAGES.build, ...absent])).toEqual(
    absent,
  );
});

test.each([
  [
    'apt',
    "sudo apt-get update && sudo apt-get satisfy -y --no-install-recommends 'on-apt, libabsent1t64 | libabsent1, checked'",
  ],
  ['dnf', 'sudo dnf install -y on-dnf'],
  ['pacman', 'sudo pacman -S --needed --noconfirm on-pacman'],
] as const)('%s gets one line to paste', (manager, line) => {
  expect(lineToPaste(installCommands(manager, absent))).toBe(line);
});

test('an ordinary user is given that line, and nothing is installed', async () => {
  vi.spyOn(process, 'getuid').mockReturnValue(1000);
  vi.spyOn(SYSTEM_PACKAGES, 'test', 'get').mockReturnValue(absent);
  await expect(ensureSystemPackages(['test'])).rejects.toThrow(/Run this.*\n\n {2}sudo .*on-/);
});
