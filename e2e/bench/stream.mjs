// One reply of 100,000 chunks on a repaired route. It ends properly, so that stock completes it too.

import { interleave, ratioRows, timeTurn, withTrio } from './support/trio.mjs'

const CHUNKS = 100_000
const event = (choice) => `data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`

/** Its lines are numbered, or it would be stopped as a loop. */
function reply(chunks) {
  const words = Array.from({ length: chunks }, (_, n) =>
    event({ delta: { content: n % 12 ? 'word ' : `${n}.\n` } }),
  )
  return `${words.join('')}${event({ delta: {}, finish_reason: 'stop' })}data: [DONE]\n\n`
}

export default () =>
  withTrio({ model: 'muse-spark' }, async (trio) => {
    let body
    for (const { mock } of trio) {
      mock.intercept(
        ({ isTitle }, res) =>
          !isTitle && res.writeHead(200, { 'content-type': 'text/event-stream' }).end(body),
      )
    }
    const stream = async (dsh) => timeTurn(await dsh.newSession(), 'Write at length.')
    // Stock takes many seconds over a whole reply, so the warm-up is a short one, and the rounds are few.
    body = reply(CHUNKS / 10)
    await Promise.all(trio.map(stream))
    body = reply(CHUNKS)
    const samples = await interleave(trio, { warmUp: 0, rounds: 3 }, stream)
    return ratioRows('Streaming 100,000 chunks on a repaired route', 1.02, samples)
  })
