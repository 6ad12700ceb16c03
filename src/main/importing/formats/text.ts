import { chardet } from 'jschardet'
import { UserError } from '@contract/errors'

/** The encodings to choose among: the detector's name for each, and the decoder's. */
const ENCODINGS: Record<string, string> = {
  'utf-8': 'utf-8',
  'utf-8-sig': 'utf-8',
  'utf-16-le': 'utf-16le',
  'utf-16-be': 'utf-16be',
  cp1252: 'windows-1252',
  cp1251: 'windows-1251',
  gb18030: 'gb18030',
  cp932: 'shift_jis',
  cp949: 'euc-kr'
}
const DETECTION = { includeEncodings: Object.keys(ENCODINGS), compatNames: false, maxBytes: 2 ** 30 }

export function decode(path: string, bytes: Buffer, encoding?: string): string {
  try {
    const label = encoding ?? ENCODINGS[chardet.detect(bytes, DETECTION).encoding ?? '']
    return new TextDecoder(label, { fatal: true }).decode(bytes)
  } catch {
    const remedy = 'Save it as CSV in UTF-8 or as xlsx, or name its encoding, such as windows-1250, macintosh or big5.'
    throw new UserError('not-text', `${path} is not ${encoding ?? 'recognisable'} text. ${remedy}`, 'encoding')
  }
}
