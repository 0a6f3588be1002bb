// One reply of 100,000 chunks on a repaired route. It ends properly, so that stock completes it too.

import { interleave, ratioRows, timeTurn, withTrio } from './support/trio.mjs'

const CHUNKS = 100_000
const event = (choice) => `data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`
const words = Array.from({ length: CHUNKS }, (_, n) =>
  event({ delta: { content: n % 12 ? 'word ' : 'end.\n' } }),
)
const REPLY = Buffer.from(`${words.join('')}${event({ delta: {}, finish_reason: 'stop' })}data: [DONE]\n\n`)

export default () =>
  withTrio({ model: 'muse-spark' }, async (trio) => {
    for (const { mock } of trio) {
      mock.intercept(
        ({ isTitle }, res) =>
          !isTitle && res.writeHead(200, { 'content-type': 'text/event-stream' }).end(REPLY),
      )
    }
    const samples = await interleave(trio, { rounds: 9 }, async (dsh) =>
      timeTurn(await dsh.newSession(), 'Write at length.'),
    )
    return ratioRows('Streaming 100,000 chunks on a repaired route', 1.02, samples)
  })
