import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DesktopApp } from './testing/desktop-app';
import { expect, expectAccessible, screenshot, test } from './testing/fixtures';
import { recordNativeUi } from './testing/native-ui';

async function openNewest(app: DesktopApp) {
  const { page } = app;
  await app.clickMenu('history');
  await page.getByRole('list', { name: 'Executions' }).getByRole('button').first().click();
  await page.getByRole('button', { name: 'Full output' }).click();
  const view = page.getByRole('region', { name: 'Output lines' });
  return {
    view,
    rows: view.locator('[data-offset]'),
    marked: view.locator('[aria-current]'),
    line: (number: number) => view.locator(`[data-line="${number}"]`),
  };
}

/** The text of the current match, if it is in sight. */
function currentMatch(app: DesktopApp) {
  return app.page.evaluate(() => {
    const [range] = (CSS.highlights.get('found-current') ?? []) as Iterable<Range>;
    const { left, right, top, bottom } = range?.getBoundingClientRect() ?? new DOMRect(-1, -1);
    return left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight && String(range);
  });
}

test('64 MiB: go to line, scroll, find and save, with only a few rows drawn', async ({ app }) => {
  const { page } = app;
  const { ending, output_lines } = await (await app.agent()).bash('seq 20000000');
  expect(ending).toBe('output_limit');
  const { view, rows, marked, line } = await openNewest(app);
  await expect(line(1)).toBeInViewport();
  await expect(page.getByRole('dialog')).toContainText('output truncated');

  await page.keyboard.press('Control+g');
  await page.keyboard.type('5,000,000\n');
  await expect(marked).toHaveText('5000000');
  await expect(marked).toBeInViewport();
  await view.hover();
  await expect(async () => {
    await page.mouse.wheel(0, 1500);
    await expect(line(5_000_600)).toBeAttached({ timeout: 100 });
  }).toPass({ intervals: [0] });
  const drawn = (await rows.allTextContents()).map(Number);
  expect(drawn.length).toBeLessThan(400);
  expect(drawn).toEqual(drawn.map((_, index) => drawn[0] + index));

  await page.keyboard.press('Control+f');
  await page.keyboard.type('777777');
  await expect(page.getByLabel('Matches')).toHaveText('6 of 17');
  await expect(marked).toHaveText('5777777');
  await page.keyboard.press('Shift+Enter');
  await expect(marked).toHaveText('4777777');
  await expect.poll(() => currentMatch(app)).toBe('777777');
  await screenshot(page, 'full-output-large');

  // A common text is found here too, and not only in its first 10,000 places.
  await page.getByLabel('Find in output').fill('000');
  await expect(page.getByLabel('Matches')).toHaveText('10,000+ matches');
  await expect(marked).toHaveText('4778000');
  await page.keyboard.press('Shift+Enter');
  await expect(marked).toHaveText('4777000');
  await expect.poll(() => currentMatch(app)).toBe('000');

  await view.press('End');
  await expect(line(output_lines)).toBeInViewport();
  await page.getByRole('slider').fill('500');
  await expect(line(4_333_200)).toBeInViewport();

  const savePath = join(app.scratch.root, 'saved.log');
  await (await recordNativeUi(app.electron)).answerWith({ savePath });
  await page.getByRole('button', { name: 'Save…' }).click();
  await expect(page.getByText(`Saved ${savePath}`)).toBeVisible();
  expect(readFileSync(savePath).length).toBe(64 * 1024 * 1024);
});

test('one 10 MB line is drawn in pieces, and a match deep in it is shown', async ({ app }) => {
  const { page } = app;
  const half = String.raw`head -c 5000000 /dev/zero | tr '\0' x`;
  await (await app.agent()).bash(`${half}; printf NEEDLE; ${half}`);
  const { view, line } = await openNewest(app);
  await expect(line(1)).toBeInViewport();
  await page.getByLabel('Wrap').uncheck();
  await page.getByLabel('Find in output').fill('needle');
  await expect.poll(() => currentMatch(app)).toBe('NEEDLE');
  await page.getByLabel('Wrap').check();
  await page.getByRole('button', { name: 'Next match' }).click();
  await expect.poll(() => currentMatch(app)).toBe('NEEDLE');
  expect((await view.textContent()).length).toBeLessThan(400_000);
  await screenshot(page, 'full-output-long-line');

  await view.focus();
  await view.evaluate((element) => getSelection().selectAllChildren(element));
  await page.keyboard.press('Control+c');
  await expect
    .poll(() => app.electron.evaluate(({ clipboard }) => clipboard.readText()))
    .toMatch(/^x{9000,}NEEDLEx{9000,}$/);

  // One that changes colour at each letter is coloured bit by bit, and keeps its match.
  await page.keyboard.press('Escape');
  await page.getByRole('list', { name: 'Executions' }).getByRole('button').first().click();
  const letters = String.raw`yes $'\e[31mx\e[32my' | head -20000 | tr -d '\n'`;
  await (await app.agent()).bash(`${letters}; printf NEEDLE; ${letters}`);
  await expect(page.getByRole('list', { name: 'Executions' }).locator('> li')).toHaveCount(2);
  const { rows } = await openNewest(app);
  await page.getByLabel('Find in output').fill('needle');
  await expect.poll(() => currentMatch(app)).toBe('NEEDLE');
  await expect
    .poll(() => rows.evaluateAll((all) => all.every((row) => row.childElementCount > 100)))
    .toBe(true);
  expect(await currentMatch(app)).toBe('NEEDLE');
});

test('live output is followed until the operator scrolls up, in colour', async ({ app }) => {
  const { page } = app;
  const agent = await app.agent();
  const awaiting = (file: string) => `until [ -e ${file} ]; do sleep .05; done`;
  const first = await agent.background(
    String.raw`seq 500; ${awaiting('a')}; seq 501 1000; ${awaiting('b')}; printf '\e[31mred\nstill red\e[0m\nplain\n'`,
  );
  await agent.pollUntil(first, (seen) => seen.output_lines === 500);
  const { view, line } = await openNewest(app);
  await expect(line(500)).toBeInViewport();
  writeFileSync(join(app.workspace, 'a'), '');
  await expect(line(1000)).toBeInViewport();

  await view.hover();
  await page.mouse.wheel(0, -1200);
  await expect(page.getByLabel('Follow')).not.toBeChecked();
  writeFileSync(join(app.workspace, 'b'), '');
  await expect(page.getByRole('dialog')).toContainText('1,003 lines');
  await expect(line(1003)).not.toBeInViewport();
  await view.press('End');
  await expect(line(1003)).toBeInViewport();
  const colourOf = (number: number) =>
    line(number).evaluate((row) => getComputedStyle(row.lastElementChild).color);
  expect(await colourOf(1002)).toBe(await colourOf(1001));
  expect(await colourOf(1002)).not.toBe(await colourOf(1003));
  await screenshot(page, 'full-output');
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Copy', exact: true }).click();
  await expect
    .poll(() => app.electron.evaluate(({ clipboard }) => clipboard.readText()))
    .toMatch(/^1\n2\n.*\n1000\nred\nstill red\nplain\n$/s);
});
