/** What a stage needs of vitest's context, for a benchmark or a Playwright test, which have none. */
export class OwnContext {
  private readonly endings: (() => unknown)[] = [];
  readonly onTestFinished = (ending: () => unknown) => this.endings.push(ending);
  readonly onTestFailed = () => {};

  async finish(): Promise<void> {
    for (const ending of this.endings.splice(0)) await ending();
  }
}
