// What a tree costs in the log and in the session list, with handoffs of 1,000 characters.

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

export default async function bench() {
  const dsh = new Dsh()
  try {
    await dsh.setUp({ settings: { 'tiller-brainstorm': { maxBranches: 399 } } })
    return [...(await measure(dsh, 40)), ...(await measure(dsh, 400))]
  } finally {
    await dsh.tearDown()
  }
}
