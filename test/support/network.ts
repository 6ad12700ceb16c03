import { chmodSync, readFileSync, writeFileSync } from 'node:fs'
import { spawnSync } from 'node:child_process'

export const canWatch = spawnSync('strace', ['true']).status === 0
export const WITHOUT_WATCH = 'this machine cannot trace with strace'

/** A stand-in for a program that logs every connection and datagram of its whole process tree. */
export function watched(program, sandbox) {
  const executable = sandbox.path('watched')
  const log = sandbox.path('network.log')
  writeFileSync(
    executable,
    `#!/bin/sh\nexec strace -f -qq --seccomp-bpf -A -o '${log}' -e trace=connect,sendto,sendmsg,sendmmsg,execve -s 0 '${program}' "$@"\n`
  )
  chmodSync(executable, 0o755)
  const lines = () => readFileSync(log, 'utf8').split('\n')
  return {
    executable,
    connections: () => lines().filter((line) => /sa_family=AF_INET/.test(line)),
    programs: () => lines().filter((line) => line.includes('execve(')).length
  }
}
