import type { Bridge, CallName, Input, Output } from '@contract/calls'
import { UserError } from '@contract/errors'

const bridge = (window as unknown as { causalstock: Bridge }).causalstock

export async function call<Name extends CallName>(
  name: Name,
  ...[input]: undefined extends Input<Name> ? [] : [Input<Name>]
): Promise<Output<Name>> {
  const reply = await bridge.call(name, input as Input<Name>)
  if ('failure' in reply) throw UserError.from(reply.failure)
  return reply.value
}

export const subscribe: Bridge['subscribe'] = (name, listener) => bridge.subscribe(name, listener)

export const dropped: Bridge['drop'] = (files) => bridge.drop(files)
