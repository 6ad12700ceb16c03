import Papa from 'papaparse'
import { HEAD_ROWS, type Line, type Sheet } from './sheet'

const DELIMITERS = [',', ';', '\t', '|']
/** Enough for the header rows of ten thousand stocks side by side. */
const HEAD_CHARACTERS = 2 ** 21

/** A cell that begins with a quotation and goes on after it, as in text with tabs or bars that never quotes cells. */
const QUOTED_WORDS = /(^|[\t|])"[^"\t\n]+"[^"\t|\n]/m

/** Rows are parsed anew on each pass, so a large file is held only as text. */
function scan(text: string, delimiter: string, visit: Parameters<Sheet['scan']>[0]): void {
  let number = 1
  Papa.parse<string[]>(text, {
    delimiter,
    newline: '\n',
    quoteChar: '\t|'.includes(delimiter) && QUOTED_WORDS.test(text) ? '\0' : '"',
    // The fast mode splits the whole text into lines before it gives the first.
    fastMode: false,
    step({ data: cells, errors, meta }, parser) {
      if (visit({ number: number++, cells, broken: errors.length > 0 }, meta.cursor / text.length)) parser.abort()
      for (const cell of cells) if (cell.includes('\n')) number += cell.split('\n').length - 1
    }
  })
}

/** The text as each delimiter would divide it. The header shows which is right, since titles mislead a count. */
export function* delimitedReadings(text: string): Generator<Sheet> {
  const start = text.slice(0, HEAD_CHARACTERS)
  for (const delimiter of DELIMITERS.filter((each) => start.includes(each))) {
    const head: Line[] = []
    scan(start, delimiter, (line) => head.push(line) === HEAD_ROWS)
    yield { delimiter, unit: 'line', head, scan: (visit) => scan(text, delimiter, visit) }
  }
}
