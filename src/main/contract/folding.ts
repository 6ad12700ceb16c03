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
const FOLDED = new RegExp(`[\u0300-\u036f]|${Object.keys(PLAIN).join('|')}`, 'g')

/** Text without its case and accents, for comparing. */
export const folded = (text: string): string =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(FOLDED, (letter) => PLAIN[letter] ?? '')
