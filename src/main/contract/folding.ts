import { memoize } from 'es-toolkit'

/** Letters and marks that Unicode does not take apart into a plain one and an accent. */
const PLAIN: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ı: 'i',
  ς: 'σ',
  '‘': "'",
  '’': "'"
}
const plainOf = memoize((letter: string) =>
  Array.from(
    letter
      .normalize('NFKD')
      .toLowerCase()
      .replace(/[\u0300-\u036f]/g, ''),
    (part) => PLAIN[part] ?? part
  ).join('')
)

/** Text without its case and accents, for comparing. */
export const folded = (text: string): string => text.replace(/\P{ASCII}/gu, plainOf).toLowerCase()
