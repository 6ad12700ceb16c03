import iconv from 'iconv-lite'
import { chardet } from 'jschardet'
import { UserError } from '@contract/errors'

const DETECTION = {
  includeEncodings: ['utf-8', 'utf-16', 'utf-16-le', 'utf-16-be', 'cp1252', 'cp1251', 'gb18030', 'cp932', 'cp949'],
  compatNames: false,
  maxBytes: 2 ** 30
}

/** Lines of plain ASCII read the same in any of these, and rows of figures would drown one accented heading. */
const telling = (bytes: Buffer): Buffer =>
  Buffer.from(
    bytes
      .toString('latin1')
      .match(/^.*[\0\x80-\xff].*[\r\n]?/gm)
      ?.join('') ?? '',
    'latin1'
  )

export function decode(path: string, bytes: Buffer, encoding?: string): string {
  try {
    if (encoding) return new TextDecoder(encoding, { fatal: true }).decode(bytes)
    // Unlike TextDecoder and its own version 1, iconv-lite 0.7 reads UTF-16 in the order of its byte-order mark.
    return iconv.decode(bytes, chardet.detect(telling(bytes), DETECTION).encoding ?? '')
  } catch {
    const remedy = 'Save it as CSV in UTF-8 or as xlsx, or name its encoding, such as windows-1250, macintosh or big5.'
    throw new UserError('not-text', `${path} is not ${encoding ?? 'recognisable'} text. ${remedy}`, 'encoding')
  }
}
