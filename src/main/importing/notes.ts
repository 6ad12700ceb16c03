import { grouped } from '@contract/wording'

const EXAMPLES = 3

/** What an import skipped or assumed: one line for each kind, with a count and the first few places. */
export class Notes {
  private readonly kinds = new Map<string, { count: number; examples: Set<string>; advice: string }>()

  add(kind: string, example: string, advice = ''): void {
    const note = this.kinds.get(kind) ?? { count: 0, examples: new Set(), advice }
    this.kinds.set(kind, note)
    note.count++
    if (note.examples.size < EXAMPLES) note.examples.add(example)
  }

  get lines(): string[] {
    return [...this.kinds].map(([kind, { count, examples, advice }]) =>
      `${kind}: ${grouped(count)} (${[...examples].join('; ')}${count > EXAMPLES ? '; …' : ''}). ${advice}`.trim()
    )
  }
}
