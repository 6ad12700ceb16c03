import { Template } from '@huggingface/jinja'
import type { LlamaModel, Token } from 'node-llama-cpp'
import { UserError } from '@contract/errors'
import prompt from '@resources/prompt.json'
import type { Prompt } from './prompt'

const PLACEHOLDER = '\u{E000}'

function templateOf({ fileInfo: { metadata }, filename }: LlamaModel): string {
  if (metadata.tokenizer.chat_template) return metadata.tokenizer.chat_template
  // Llama 2's files are older than the field that holds a template.
  if (/llama[ _-]?v?2/i.test(`${metadata.general.name} ${filename}`)) return prompt.llama2Template
  throw new UserError('not-instruct', `${filename} has no chat template. Choose an instruct or chat model.`)
}

/** Returns a function that tokenises the whole conversation about an item, up to the given start of the model's reply. */
export function conversationTokenizer(model: LlamaModel, scoring: Prompt): (text: string, reply: string) => Token[] {
  const { bosString, eosString, bos, shouldPrependBosToken } = model.tokens
  const rendered = new Template(templateOf(model)).render({
    messages: scoring.messagesFor(PLACEHOLDER),
    add_generation_prompt: true,
    enable_thinking: false,
    // Some templates write in today's date, which would make tomorrow's scores differ from today's.
    date_string: '1 January',
    bos_token: bosString ?? '',
    eos_token: eosString ?? ''
  })
  const [before, after] = rendered.split(PLACEHOLDER)
  // A template such as Llama 2's leaves the space before a reply to the model.
  const gap = after.endsWith(']') ? ' ' : ''
  return (text, reply) => {
    const tokens = model.tokenize(before + text + after + gap + reply, true)
    return shouldPrependBosToken && bos !== null && tokens[0] !== bos ? [bos, ...tokens] : tokens
  }
}
