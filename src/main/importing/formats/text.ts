import { legacyHookDecode } from '@exodus/bytes/encoding.js'
import { EncodingDetector } from 'chardetng-wasm'
import { attempt } from 'es-toolkit'
import { UserError } from '@contract/errors'

/** The detector leans to the encodings of a country. Without this one, it takes the £ of Windows-1252 for the Ł of 1250. */
const COUNTRY = 'uk'

function encodingOf(bytes: Buffer): string {
  const detector = EncodingDetector.new()
  detector.feed(bytes, true)
  const name = detector.guess(COUNTRY, true)
  detector.free()
  return name.toLowerCase()
}

export function decode(path: string, bytes: Buffer, encoding?: string): string {
  const [, text] = attempt(() =>
    encoding ? new TextDecoder(encoding, { fatal: true }).decode(bytes) : legacyHookDecode(bytes, encodingOf(bytes))
  )
  // Any bytes decode to something, but text does not begin with a run of NULs.
  if (text !== null && !/\0.?\0/.test(text.slice(0, 1000))) return text
  const remedy = 'Save it as CSV in UTF-8 or as xlsx, or name its encoding, such as windows-1250, macintosh or utf-16.'
  throw new UserError('not-text', `${path} is not ${encoding ?? 'recognisable'} text. ${remedy}`, 'encoding')
}
