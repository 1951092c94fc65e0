/** Things to free, which are freed in the reverse of the order in which they were added. */
export class Scope {
  private readonly disposers: (() => unknown)[] = [];

  add(dispose: () => unknown): void {
    this.disposers.push(dispose);
  }

  /** Adds a part that has a `dispose` method, and gives it back. */
  own<Part extends { dispose(): unknown }>(part: Part): Part {
    this.add(() => part.dispose());
    return part;
  }

  async dispose(): Promise<void> {
    for (const dispose of this.disposers.splice(0).reverse()) await dispose();
  }
}
