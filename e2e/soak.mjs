// `cargo xtask soak [--rounds <n>] [--seed <n>]`: kills DSH again and again, then removes Tiller.

import { parseArgs } from 'node:util'
import { Dsh } from './support/dsh.mjs'
import { SET_UP, Workload } from './support/workload.mjs'

const options = { rounds: { type: 'string', default: '50' }, seed: { type: 'string', default: '1' } }
const { values } = parseArgs({ options })
for (const [name, value] of Object.entries(values)) {
  if (/^[1-9]\d{0,8}$/.test(value)) continue
  console.error(`--${name} takes a whole number from 1, not "${value}"`)
  process.exit(2)
}

const dsh = new Dsh()
try {
  const workload = new Workload(await dsh.setUp(SET_UP), Number(values.seed), { long: true })
  for (let round = 1; round <= Number(values.rounds); round++) {
    const { actions, delayMs, facts, sessions } = await workload.round()
    console.log(
      `Round ${round}: killed ${delayMs} ms after action ${actions}; ${facts} facts hold, ${sessions} sessions open`,
    )
  }
  const { facts } = await workload.check({ everything: true })
  await dsh.stop()
  await dsh.home.uninstall()
  await dsh.start()
  const sessions = await workload.openSessions({ everything: true })
  console.table(workload.acknowledged)
  const unfinished = ['merge to plan', 'plan built'].filter((kind) => !workload.acknowledged[kind])
  if (unfinished.length > 0)
    throw new Error(`No "${unfinished.join('" or "')}" was completed. Run more rounds.`)
  console.log(`All ${facts} facts still hold, and all ${sessions} sessions open without Tiller.`)
} catch (error) {
  console.error(error, `\nSeed ${values.seed}. TILLER_KEEP=1 keeps DSH's home and prints its output.`)
  process.exitCode = 1
} finally {
  await dsh.tearDown()
}
// What each kill cut short is still waiting for its answer.
process.exit()
