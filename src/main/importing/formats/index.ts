import type { Source } from '../source'
import { delimitedReadings } from './delimited'
import { isJson, jsonReadings } from './json'
import type { Sheet } from './sheet'
import { decode } from './text'

/** The ways in which a file may divide into sheets. The first that has a known header is the right one. */
export async function readingsOf(source: Source, encoding?: string): Promise<Iterable<Sheet[]>> {
  const { path } = source
  const bytes = await source.read()
  if (/\.xls[xm]$/i.test(path)) return [await (await import('./xlsx')).workbookSheets(path, bytes)]
  if (/\.(parquet|pq)$/i.test(path)) return [[await (await import('./parquet')).parquetSheet(path, bytes)]]
  const text = decode(path, bytes, encoding).replace(/\r\n?/g, '\n')
  return isJson(text) ? jsonReadings(path, text) : delimitedReadings(text).map((sheet) => [sheet])
}
