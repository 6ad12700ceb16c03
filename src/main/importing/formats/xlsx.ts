import { sumBy } from 'es-toolkit'
import readWorkbook from 'read-excel-file/node'
import { checkLimit, damaged } from '../limits'
import { openZip } from '../zip'
import { sheetOf, toCell, type Sheet } from './sheet'

export async function workbookSheets(path: string, bytes: Buffer): Promise<Sheet[]> {
  using zip = await openZip(path, bytes)
  const unpacked = sumBy(zip.entries, ({ size }) => size)
  checkLimit('fileBytes', unpacked, path)
  const tabs = await readWorkbook(bytes).catch(damaged(path, 'an xlsx workbook'))
  return tabs.map(({ sheet: name, data }) =>
    sheetOf(data.length, (index) => ({ number: index + 1, cells: data[index].map(toCell) }), { name, unit: 'row' })
  )
}
