import { contextBridge, ipcRenderer, webUtils } from 'electron'
import type { Bridge } from '@contract/calls'

const bridge: Bridge = {
  call: (name, input) => ipcRenderer.invoke(name, input),
  drop(files) {
    // A file that the page made up has no path, and `call` cannot reach this channel.
    const paths = files.map((file) => webUtils.getPathForFile(file as File)).filter(Boolean)
    ipcRenderer.send('files.dropped', paths)
    return paths
  },
  subscribe(name, listener) {
    const relay = (_: unknown, event: Parameters<typeof listener>[0]) => listener(event)
    ipcRenderer.on(name, relay)
    return () => ipcRenderer.off(name, relay)
  }
}

contextBridge.exposeInMainWorld('causalstock', bridge)
