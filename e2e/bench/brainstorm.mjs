// What a tree costs in the log, in the session list and in memory, with handoffs of 1,000 characters.

import { readFileSync } from 'node:fs'
import { brainstormFold, brainstormSelect, initSync } from '../../server-plugin/generated/core.js'
import { Dsh } from '../support/dsh.mjs'
import { script, split, Tree } from '../support/tree.mjs'

const MARK = 'HANDOFF-BODY'
const handoff = () => `${MARK} `.padEnd(1000, 'lorem ipsum ')
const bytes = (value) => Buffer.byteLength(JSON.stringify(value))

/** Every event of every session. */
async function loggedBytes(dsh) {
  let total = 0
  for (const { sessionId } of await dsh.sessions()) {
    for (const event of await dsh.session(sessionId).events()) total += bytes(event) + 1
  }
  return total
}

async function measure(dsh, nodes) {
  const root = await dsh.newSession()
  const titles = Array.from({ length: nodes - 1 }, (_, index) => `Direction ${index + 1}`)
  await root.prompt(script(dsh, [split(titles, handoff), 'Done.']))
  const tree = new Tree(root)
  // An awake branch is the dearer case: its session is retitled too.
  await tree.tell(1, ['Awake.'])
  const size = (await tree.nodes()).length

  const cost = async (rename) => {
    const before = await loggedBytes(dsh)
    await rename()
    return (await loggedBytes(dsh)) - before
  }
  const inView = await cost(() => tree.act({ rename: { node: 1, title: 'Write-through cache' } }))
  const byCommand = await cost(() => tree.run('rename #1: Write-behind cache'))
  const list = await dsh.sessions()
  const bodies = JSON.stringify(list).split(MARK).length - 1
  const mark = bytes(list.find(({ sessionId }) => sessionId === root.id).projections.values.tillerBrainstorm)
  return [
    {
      measure: `Bytes logged by one rename, ${size} nodes`,
      target: 'under 1,000',
      result: `${inView} from the view, ${byCommand} by command`,
      met: Math.max(inView, byCommand) < 1000,
    },
    {
      measure: `Handoff bodies in session.list, ${size} nodes`,
      target: 'none',
      result: `${bodies}; the root's entry grows by ${mark} bytes`,
      met: bodies === 0,
    },
  ]
}

/** The web profile never unloads a session, so the core is driven directly, as the plugin drives it. */
function measureMemory() {
  const module = readFileSync(new URL('../../server-plugin/generated/core_bg.wasm', import.meta.url))
  const { memory } = initSync({ module })
  const children = Array.from({ length: 39 }, (_, n) => ({ node: n + 1, title: `D${n}`, handoff: handoff() }))
  let opened = 0
  const sizeAfter = (trees) => {
    for (; opened < trees; opened++) {
      const session = `session-${opened}`
      const changes = [{ start: { node: 0, session, title: 'Root' } }, { split: { parent: 0, children } }]
      brainstormSelect(session, 1)
      brainstormFold(JSON.stringify({ v: 1, changes }))
    }
    return memory.buffer.byteLength / 1024
  }
  const [none, few, many] = [0, 100, 2000].map(sizeAfter)
  return {
    measure: "The core's memory after reading 100 and 2,000 trees of 40 nodes",
    target: 'flat',
    result: `${few} and ${many} KiB, from ${none}`,
    met: few > none && many <= few * 1.1,
  }
}

export default async function bench() {
  const dsh = new Dsh()
  try {
    await dsh.setUp({ settings: { 'tiller-brainstorm': { maxBranches: 399 } } })
    return [...(await measure(dsh, 40)), ...(await measure(dsh, 400)), measureMemory()]
  } finally {
    await dsh.tearDown()
  }
}
