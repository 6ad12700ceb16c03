export const MISSING = /^(|[-–—.]+|null|none|na[nt]|n\.?a\.?|n\/[ad]|<na>|#n\/?[av].*)$/i
const POWERS: Record<string, number> = { k: 3, m: 6, b: 9, bn: 9, t: 12, tsd: 3, mio: 6, mrd: 9, 万: 4, 亿: 8, 億: 8 }
const POWER = new RegExp(`(?<=\\d)(${Object.keys(POWERS).join('|')})\\.?$`, 'i')
const CURRENCY = /\p{Sc}|^(US|HK|[CAR])(?=\$)|USD|EUR|GBP|CHF|JPY|CNY|HKD|CAD|AUD|INR|PLN|SEK|NOK|DKK|zł|kr\.?|[円元]/gu

/** Without currencies, or the spaces and apostrophes that group thousands. 1.25M becomes 1.25e6. */
export const bare = (text: string): string =>
  text
    .normalize('NFKC')
    .replace(CURRENCY, '')
    .replace(/[\s'’\p{Cf}]/gu, '')
    .replace('−', '-')
    .replace(POWER, (_, suffix: string) => `e${POWERS[suffix.toLowerCase()]}`)

export const isMissing = (text: string): boolean => MISSING.test(bare(text))
