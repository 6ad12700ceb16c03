import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { app, safeStorage } from 'electron'
import { UserError } from '@contract/errors'
import { digestOf } from '../scoring/scorer'

/** A key belongs to one server, and is sent to no other. */
const fileFor = (url: string): string => join(app.getPath('userData'), `key-${digestOf(new URL(url).origin)}`)

/** Encrypted by the system's keychain. An empty key forgets the saved one. */
export function saveKey(url: string, key: string): void {
  if (!key) return rmSync(fileFor(url), { force: true })
  // Without a keyring, Electron on Linux would "encrypt" with a password that is in its source.
  if (
    !safeStorage.isEncryptionAvailable() ||
    (process.platform === 'linux' && safeStorage.getSelectedStorageBackend() === 'basic_text')
  ) {
    throw new UserError(
      'no-keychain',
      'This system has no keychain to keep the key in. Set CAUSALSTOCK_API_KEY before starting the app.'
    )
  }
  writeFileSync(fileFor(url), safeStorage.encryptString(key), { mode: 0o600 })
}

export function savedKey(url: string): string | undefined {
  return existsSync(fileFor(url)) ? safeStorage.decryptString(readFileSync(fileFor(url))) : undefined
}
