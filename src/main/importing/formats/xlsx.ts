import { sumBy } from 'es-toolkit'
import { zipSync } from 'fflate'
import readWorkbook from 'read-excel-file/node'
import { fromIsoDate } from '../../market/days'
import { checkLimit, damaged } from '../limits'
import { openZip, type ZipEntry } from '../zip'
import { sheetOf, toCell, type Sheet } from './sheet'

const SETTINGS = 'xl/workbook.xml'
const FLAG_1904 = /(?<=<(?:\w+:)?workbookPr\s[^>]*)date1904\s*=\s*["']\s*(?:1|true|on)\s*["']/i
/** The one spelling of it that the library knows. */
const KNOWN_FLAG = 'date1904="1"'

async function withSettings(entries: ZipEntry[], settings: string): Promise<Buffer> {
  const files = new Map<string, Uint8Array>()
  for (const entry of entries)
    files.set(entry.name, entry.name === SETTINGS ? Buffer.from(settings) : await entry.read())
  return Buffer.from(zipSync(Object.fromEntries(files), { level: 0 }))
}

export async function workbookSheets(path: string, bytes: Buffer): Promise<Sheet[]> {
  using zip = await openZip(path, bytes)
  const unpacked = sumBy(zip.entries, ({ size }) => size)
  checkLimit('fileBytes', unpacked, path)
  const settings = (await zip.entries.find(({ name }) => name === SETTINGS)?.read())?.toString() ?? ''
  const respelled = settings.replace(FLAG_1904, KNOWN_FLAG)
  const workbook = respelled === settings ? bytes : await withSettings(zip.entries, respelled)
  const tabs = await readWorkbook(workbook).catch(damaged(path, 'an xlsx workbook'))
  const dayZero = FLAG_1904.test(settings) ? fromIsoDate('1904-01-01') : undefined
  return tabs.map(({ sheet: name, data }) =>
    sheetOf(data.length, (index) => ({ number: index + 1, cells: data[index].map(toCell) }), {
      name,
      unit: 'row',
      dayZero
    })
  )
}
