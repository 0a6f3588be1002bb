// Bytes added to the page, and to a request in which no feature is in use.

import { withTrio } from './support/trio.mjs'

async function idleRequestBytes(dsh) {
  const session = await dsh.newSession()
  await session.prompt(dsh.mock.on('Hello', ['Hello.']))
  return Buffer.byteLength(JSON.stringify(dsh.mock.sent('Hello')[0].body))
}

export default () =>
  withTrio({}, async ([tiller, stock]) => {
    const served = await fetch(`${tiller.url}/plugins/dsh-tiller/client.js`)
    const script = await served.text()
    if (!script.includes('dsh-tiller')) throw new Error(`client.js was not served: HTTP ${served.status}`)
    const kB = Buffer.byteLength(script) / 1000
    const added = (await idleRequestBytes(tiller)) - (await idleRequestBytes(stock))
    return [
      {
        measure: 'client.js as served',
        target: 'at most 450 kB',
        result: `${kB.toFixed(0)} kB`,
        met: kB <= 450,
      },
      {
        measure: 'Added to a request when no feature is in use',
        target: 'at most 1,200 bytes',
        result: `${added} bytes`,
        met: added <= 1200,
      },
    ]
  })
