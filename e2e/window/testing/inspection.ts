import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { expect, type Page, test } from '@playwright/test';

export const THEMES = ['light', 'dark'] as const;

/** A theme changes colours and nothing else, so one pass of the other rules serves both. */
const COLOUR_RULES = ['color-contrast', 'link-in-text-block'];

/** Left to itself, the builder loads a copy of twice the size, twice for each check. */
async function loadAxe(page: Page) {
  if (await page.evaluate(() => 'axe' in window)) return;
  const paths = [require.resolve('@axe-core/playwright')];
  await page.evaluate(readFileSync(require.resolve('axe-core/axe.min.js', { paths }), 'utf8'));
}

async function findViolations(page: Page, onlyColours: boolean) {
  await loadAxe(page);
  // Describing what passed takes far longer than the checks.
  const axe = new AxeBuilder({ page, axeSource: 'undefined' }).options({
    resultTypes: ['violations'],
  });
  // What lies under a modal dialog is dimmed and inert.
  if ((await page.locator('[data-aria-hidden]').count()) > 0) axe.include('[role=dialog]');
  if (onlyColours) axe.withRules(COLOUR_RULES);
  // The default mode opens a second page, which Electron does not offer.
  return (await axe.setLegacyMode().analyze()).violations;
}

/** Fails on anything that axe calls serious or critical, in either theme. */
export async function expectAccessible(
  page: Page,
  inEachTheme?: (theme: string) => Promise<unknown>,
) {
  for (const theme of THEMES) {
    await useTheme(page, theme);
    await inEachTheme?.(theme);
    const violations = await findViolations(page, theme !== THEMES[0]);
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
    expect(serious, `axe in the ${theme} theme`).toEqual([]);
  }
}

/** Waits for the colours to settle, as a transition under way has neither theme's contrast. */
export async function useTheme(page: Page, theme: (typeof THEMES)[number]) {
  await page.emulateMedia({ colorScheme: theme });
  await page.waitForFunction(() =>
    document.getAnimations().every((animation) => !(animation instanceof CSSTransition)),
  );
}

/** Saves test-results/screenshots/NAME.png, and gives its path. */
export async function screenshot(page: Page, name: string) {
  const path = `${test.info().project.outputDir}/screenshots/${name}.png`;
  // Playwright's own screenshot takes twice as long, most of it to compress.
  const devtools = await page.context().newCDPSession(page);
  const { data } = await devtools.send('Page.captureScreenshot', { optimizeForSpeed: true });
  await devtools.detach();
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, data, 'base64');
  return path;
}
