import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SocketAgent, type SocketAgentOptions } from '../../testing/socket-agent';
import { DesktopApp } from './desktop-app';
import { expect, test } from './fixtures';

const FILL_BATCH = 20;

export const BYPASS = { sandbox_permissions: 'require_escalated', justification: 'SSH needs it.' };

/** A command that waits until `Stage.release` is called with the same name. */
export function gate(name: string) {
  return `until [ -e ${name} ]; do sleep 0.05; done`;
}

/** The app, with names for the parts of its window. */
export class Stage extends DesktopApp {
  get sidebar() {
    return this.page.getByRole('navigation', { name: 'Sessions' });
  }

  get transcript() {
    return this.page.getByRole('region', { name: 'Transcript' });
  }

  get inbox() {
    return this.page.getByRole('complementary', { name: 'Inbox' });
  }

  get cards() {
    return this.inbox.getByRole('article');
  }

  get statusZone() {
    return this.page.getByRole('contentinfo');
  }

  get dialog() {
    return this.page.getByRole('dialog');
  }

  button(name: string | RegExp) {
    return this.page.getByRole('button', { name, exact: true });
  }

  /** The initiating row of an execution. */
  row({ execution_id }: Record<string, any>) {
    return this.page.locator(`li:has(> [id="execution:${execution_id}"])`);
  }

  header({ execution_id }: Record<string, any>) {
    return this.page.locator(`[id="execution:${execution_id}"]`);
  }

  async select(name: string) {
    await this.button('Sessions').click();
    await this.sidebar.getByRole('listitem').getByText(name, { exact: true }).click();
    await expect(this.page.getByRole('heading', { level: 1 })).toContainText(name);
  }

  /** Starts an agent in a new session, and shows its transcript. */
  async watch(name: string, options?: SocketAgentOptions) {
    const agent = await SocketAgent.start(this, name, options);
    await this.select(name);
    return agent;
  }

  release(agent: SocketAgent, name: string) {
    writeFileSync(join(agent.session.workspace, name), '');
  }

  /** Many rows, quickly: a denied command is recorded like any other, and spawns nothing. */
  async fill(agent: SocketAgent, count: number) {
    const rule = { action: 'deny', pattern: 'filler *', session_id: agent.session.id } as const;
    await this.call('rules.add', rule);
    for (let first = 0; first < count; first += FILL_BATCH) {
      const length = Math.min(FILL_BATCH, count - first);
      await Promise.all(
        Array.from({ length }, (_, index) => agent.bash(`filler ${first + index}`)),
      );
    }
  }

  /** Pages in the whole transcript, and leaves the view where it was. */
  loadEveryRow() {
    return this.page.waitForFunction(() => {
      const older = document.querySelector<HTMLElement>('[aria-label=Transcript] > button');
      older?.click();
      return older === null;
    });
  }

  async palette(typed: string) {
    await this.page.keyboard.press('ControlOrMeta+k');
    await this.dialog.getByRole('combobox').fill(typed);
  }

  async sessionAction(name: string) {
    await this.button('Session actions').click();
    await this.page.getByRole('menuitem', { name }).click();
  }

  /** Turns folding off, if it is not off already. */
  async showEveryRow() {
    await this.button('Session actions').click();
    const item = this.page.getByRole('menuitem', { name: /every row|older rows/ });
    if ((await item.innerText()) === 'Show every row') await item.click();
    else await this.page.keyboard.press('Escape');
  }

  /** Lets the page draw whatever it has been told so far. */
  settle() {
    return this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
  }
}

/** One app for all the tests of a file. After each, what it left running is stopped. */
export function shareStage(): () => Stage {
  let stage: Stage;
  test.beforeAll(async () => {
    stage = new Stage();
    await stage.launch();
    await stage.resize(1440, 900);
  });
  test.afterEach(async () => {
    const info = test.info();
    if (info.errors.length > 0)
      await stage.page.screenshot({ path: info.outputPath('failure.png') });
    await stage.call('executions.stopAll', {});
    await stage.page.mouse.move(0, 0);
    expect(stage.pageErrors.splice(0)).toEqual([]);
  });
  test.afterAll(() => stage.dispose());
  return () => stage;
}
