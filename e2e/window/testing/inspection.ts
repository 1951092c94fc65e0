import AxeBuilder from '@axe-core/playwright';
import { expect, type Page, test } from '@playwright/test';

export const THEMES = ['light', 'dark'] as const;

/** A theme changes colours and nothing else, so one pass of the other rules serves both. */
const COLOUR_RULES = ['color-contrast', 'link-in-text-block'];

async function findViolations(page: Page, onlyColours: boolean) {
  // Loading axe and describing what passed take far longer than the checks.
  const axeSource = (await page.evaluate(() => 'axe' in window)) ? 'undefined' : undefined;
  const axe = new AxeBuilder({ page, axeSource }).options({ resultTypes: ['violations'] });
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
  await page.screenshot({ path, animations: 'disabled' });
  return path;
}
