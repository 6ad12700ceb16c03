import { contextBridge, ipcRenderer } from 'electron'
import type { Bridge } from '@contract/calls'

const bridge: Bridge = {
  call: (name, input) => ipcRenderer.invoke(name, input),
  subscribe(name, listener) {
    const relay = (_: unknown, event: Parameters<typeof listener>[0]) => listener(event)
    ipcRenderer.on(name, relay)
    return () => ipcRenderer.off(name, relay)
  }
}

contextBridge.exposeInMainWorld('causalstock', bridge)
