import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { app, screen, type BrowserWindow, type Rectangle } from 'electron'
import { attempt, clamp } from 'es-toolkit'
import { z } from 'zod'

const remembered = z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int(), maximised: z.boolean() })
const file = (): string => join(app.getPath('userData'), 'bounds.json')

/** Where the window was last, moved and shrunk to fit the nearest display that there is now. */
export function lastBounds(): Rectangle & { maximised: boolean } {
  const [, last] = attempt(() => remembered.parse(JSON.parse(readFileSync(file(), 'utf8'))))
  const area = (last ? screen.getDisplayMatching(last) : screen.getPrimaryDisplay()).workArea
  const width = Math.min(last?.width ?? 1360, area.width)
  const height = Math.min(last?.height ?? 820, area.height)
  const placed = (start: number, room: number, at = start + (room >> 1)) => clamp(at, start, start + room)
  return {
    width,
    height,
    x: placed(area.x, area.width - width, last?.x),
    y: placed(area.y, area.height - height, last?.y),
    maximised: last?.maximised ?? false
  }
}

/** A full disk must not keep the window from closing. */
export function rememberBounds(window: BrowserWindow): void {
  attempt(() => writeFileSync(file(), JSON.stringify({ ...window.getNormalBounds(), maximised: window.isMaximized() })))
}
