import { mapValues, sumBy } from 'es-toolkit'
import { parquetMetadata, parquetReadObjects, type FileMetaData, type SchemaElement } from 'hyparquet'
import { compressors } from 'hyparquet-compressors'
import { DateTime } from 'luxon'
import { checkLimit, damaged } from '../limits'
import { recordSheet } from './json'
import type { Sheet } from './sheet'

type Zones = Map<string, string | undefined>

/** By column. The format keeps moments in UTC, and pandas notes the zone whose midnights they are. */
function zonesOf({ key_value_metadata: notes }: FileMetaData): Zones {
  const { columns = [] } = JSON.parse(notes?.find(({ key }) => key === 'pandas')?.value ?? '{}') as {
    columns?: { field_name: string; metadata: { timezone?: string } | null }[]
  }
  return new Map(
    columns.map(({ field_name: name, metadata }) => [name, metadata?.timezone?.replace(/^(?=[+-])/, 'UTC')])
  )
}

/** Spark's INT96 and the format's older types are moments in UTC, unless pandas notes that they had no zone. */
function isMoment({ name, type, logical_type: logical, converted_type: older }: SchemaElement, zones: Zones): boolean {
  if (logical) return logical.type === 'TIMESTAMP' && logical.isAdjustedToUTC
  const isWallClock = zones.has(name) && !zones.get(name)
  return !isWallClock && (type === 'INT96' || older === 'TIMESTAMP_MILLIS' || older === 'TIMESTAMP_MICROS')
}

async function read(path: string, file: ArrayBuffer): Promise<Sheet> {
  const metadata = parquetMetadata(file)
  const unpacked = sumBy(metadata.row_groups, (group) => Number(group.total_byte_size))
  checkLimit('fileBytes', unpacked, path)
  checkLimit('cells', Number(metadata.num_rows) * (metadata.schema.length - 1), path)
  const zones = zonesOf(metadata)
  const zoned = new Set(metadata.schema.filter((column) => isMoment(column, zones)).map(({ name }) => name))
  const singles = new Set(metadata.schema.flatMap(({ name, type }) => (type === 'FLOAT' ? name : [])))
  const rows: Record<string, unknown>[] = await parquetReadObjects({ file, metadata, compressors })
  const recordAt = (index: number) =>
    mapValues(rows[index], (value, name) => {
      if (value instanceof Date && zoned.has(name))
        return DateTime.fromJSDate(value, { zone: zones.get(name) ?? 'UTC' }).toISO()
      // A float32 41.2 widens to 41.20000076.
      return typeof value === 'number' && singles.has(name) && value % 1 ? Number(value.toPrecision(7)) : value
    })
  return recordSheet(rows.length, recordAt, { unit: 'row' })
}

export const parquetSheet = (path: string, bytes: Buffer): Promise<Sheet> =>
  read(path, new Uint8Array(bytes).buffer).catch(damaged(path, 'Parquet'))
