import type { z } from 'zod'

// What the user is told about a value that a schema refuses, in place of the validator's own words for programmers.

const KINDS: Record<string, string> = {
  number: 'a number',
  int: 'a whole number',
  string: 'text',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list'
}

const FORMATS: Record<string, string> = {
  date: 'a date such as 2024-03-15',
  url: 'an address such as http://localhost:8080/v1'
}

function withinBound(origin: string, comparison: string, bound: number | bigint): string {
  if (origin === 'string') return `it must have ${comparison} ${bound} character${bound === 1 ? '' : 's'}`
  if (origin === 'array') return `it must have ${comparison} ${bound} ${bound === 1 ? 'entry' : 'entries'}`
  return `it must be ${comparison} ${bound}`
}

/** A schema's own message, where it has one, counts for more than these. */
export const plainMessage: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case 'invalid_type':
      if (issue.input === undefined || issue.input === null) return 'it is missing'
      return `it must be ${KINDS[issue.expected] ?? 'a set of names and values'}`
    case 'too_small':
      if (issue.minimum === 1 && ['string', 'array'].includes(issue.origin)) return 'it cannot be empty'
      return withinBound(issue.origin, issue.inclusive === false ? 'more than' : 'at least', issue.minimum)
    case 'too_big':
      return withinBound(issue.origin, issue.inclusive === false ? 'less than' : 'at most', issue.maximum)
    case 'invalid_value':
      return `it must be ${issue.values.length > 1 ? 'one of ' : ''}${issue.values.map(String).join(', ')}`
    case 'invalid_format':
      return `it must be ${FORMATS[issue.format] ?? 'written in another form'}`
    case 'unrecognized_keys':
      return `there is nothing named ${issue.keys.join(' or ')}`
    case 'invalid_union':
      return issue.errors.at(0)?.at(0)?.message ?? 'it is none of the known kinds'
    case 'invalid_key':
      return issue.issues[0].message
    default:
      return 'it is not a value that can be used here'
  }
}

export function describeIssue({ path, message }: z.core.$ZodIssue): string {
  const field = path.findLast((part) => typeof part === 'string')
  const subject = field ? `The value for ${field}` : 'That value'
  return `${subject} is not allowed: ${message[0].toLowerCase()}${message.slice(1).replace(/\.$/, '')}.`
}
