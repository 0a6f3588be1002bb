// Bytes added to the page, and to a request in which no feature is in use.

import { statSync } from 'node:fs'
import { join } from 'node:path'
import { withTrio } from './support/trio.mjs'

async function idleRequestBytes(dsh) {
  const session = await dsh.newSession()
  await session.prompt(dsh.mock.on('Hello', ['Hello.']))
  return Buffer.byteLength(JSON.stringify(dsh.mock.sent('Hello')[0].body))
}

export default () =>
  withTrio({}, async ([tiller, stock]) => {
    const kB =
      statSync(join(tiller.home.path, 'profiles/web/node_modules/dsh-tiller/dist/client.js')).size / 1000
    const added = (await idleRequestBytes(tiller)) - (await idleRequestBytes(stock))
    return [
      {
        measure: 'client.js as installed',
        target: 'at most 550 kB',
        result: `${kB.toFixed(0)} kB`,
        met: kB <= 550,
      },
      {
        measure: 'Added to a request when no feature is in use',
        target: 'at most 1,200 bytes',
        result: `${added} bytes`,
        met: added <= 1200,
      },
    ]
  })
