// Writes a model reply as the bytes of each protocol DSH speaks, whole or ending badly.
//
// A reply is a list of parts: { text }, { reasoning } or { name, arguments, id? }. Text and arguments are a string,
// or a list of the fragments to send.

import { ON_OLD_HOST } from './home.mjs'

export const PROTOCOLS = ['openai-completions', 'deepseek', 'openai-responses', 'anthropic-messages']
/** What DSH's own DeepSeek adapter speaks. */
export const DEEPSEEK_SPEAKS = ON_OLD_HOST ? 'openai-completions' : 'anthropic-messages'

/**
 * @param {'finished' | 'unterminated' | 'cut'} ending `unterminated` closes every part and omits the terminator;
 *   `cut` also leaves the last part open, where the protocol can show that.
 */
export function encodeReply(protocol, parts, ending = 'finished') {
  const encoders = {
    'openai-completions': completions,
    'openai-responses': responses,
    'anthropic-messages': anthropic,
  }
  const encode = encoders[protocol === 'deepseek' ? DEEPSEEK_SPEAKS : protocol]
  const numbered = parts.map((part, index) => ({
    id: `call_${index}`,
    ...part,
    index,
    fragments: [part.text ?? part.reasoning ?? part.arguments].flat(),
    closed: ending !== 'cut' || index < parts.length - 1,
  }))
  return [...encode(numbered, ending === 'finished')].join('')
}

/** One chat-completions event, for replies that `encodeReply` cannot describe. */
export const completionsDelta = (delta, reason = null) =>
  data({ id: 'r1', choices: [{ index: 0, delta, finish_reason: reason }] })

const data = (payload) => `data: ${JSON.stringify(payload)}\n\n`
const event = (type, fields) => `event: ${type}\n${data({ type, ...fields })}`
const isCall = (part) => part.name !== undefined

function* completions(parts, finished) {
  for (const part of parts) {
    const call = (fields) => ({ tool_calls: [{ index: part.index, ...fields }] })
    if (isCall(part)) {
      yield completionsDelta(
        call({ id: part.id, type: 'function', function: { name: part.name, arguments: '' } }),
      )
    }
    for (const fragment of part.fragments) {
      if (isCall(part)) yield completionsDelta(call({ function: { arguments: fragment } }))
      else yield completionsDelta({ [part.text === undefined ? 'reasoning_content' : 'content']: fragment })
    }
  }
  if (!finished) return
  yield completionsDelta({}, parts.some(isCall) ? 'tool_calls' : 'stop')
  yield data({ id: 'r1', choices: [], usage: { prompt_tokens: 40, completion_tokens: 9, total_tokens: 49 } })
  yield 'data: [DONE]\n\n'
}

function* responses(parts, finished) {
  yield event('response.created', { response: { id: 'resp_1', status: 'in_progress' } })
  for (const part of parts) {
    const [stream, item] = responsesItem(part)
    const at = { output_index: part.index }
    yield event('response.output_item.added', { ...at, item: item('') })
    for (const delta of part.fragments) yield event(`response.${stream}.delta`, { ...at, delta })
    if (part.closed) yield event('response.output_item.done', { ...at, item: item(part.fragments.join('')) })
  }
  if (!finished) return
  const usage = { input_tokens: 40, output_tokens: 9, total_tokens: 49 }
  yield event('response.completed', { response: { id: 'resp_1', status: 'completed', usage } })
}

function responsesItem(part) {
  const { index, id, name } = part
  if (isCall(part)) {
    const call = { type: 'function_call', id: `fc_${id}`, call_id: id, name }
    return ['function_call_arguments', (raw) => ({ ...call, arguments: raw })]
  }
  if (part.text === undefined) {
    const reasoning = { type: 'reasoning', id: `rs_${index}` }
    return ['reasoning_summary_text', (text) => ({ ...reasoning, summary: [{ type: 'summary_text', text }] })]
  }
  const message = { type: 'message', id: `msg_${index}`, role: 'assistant' }
  return ['output_text', (text) => ({ ...message, content: [{ type: 'output_text', text }] })]
}

function* anthropic(parts, finished) {
  const message = {
    id: 'msg_1',
    role: 'assistant',
    content: [],
    usage: { input_tokens: 40, output_tokens: 1 },
  }
  yield event('message_start', { message })
  for (const part of parts) {
    const { index } = part
    const [block, type, field] = anthropicBlock(part)
    yield event('content_block_start', { index, content_block: block })
    for (const fragment of part.fragments) {
      yield event('content_block_delta', { index, delta: { type, [field]: fragment } })
    }
    if (part.closed) yield event('content_block_stop', { index })
  }
  if (!finished) return
  const delta = { stop_reason: parts.some(isCall) ? 'tool_use' : 'end_turn' }
  yield event('message_delta', { delta, usage: { output_tokens: 9 } })
  yield event('message_stop')
}

function anthropicBlock(part) {
  const { id, name } = part
  if (isCall(part)) return [{ type: 'tool_use', id, name, input: {} }, 'input_json_delta', 'partial_json']
  if (part.text === undefined) return [{ type: 'thinking', thinking: '' }, 'thinking_delta', 'thinking']
  return [{ type: 'text', text: '' }, 'text_delta', 'text']
}
