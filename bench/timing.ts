export function timed<Result>(work: () => Result): { result: Result; seconds: number } {
  const began = performance.now()
  return { result: work(), seconds: (performance.now() - began) / 1000 }
}

export const rounded = (value: number, digits = 2): number => Number(value.toFixed(digits))
