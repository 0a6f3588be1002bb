// The demo's scripted model. The screenshots and the uninstall test play the same story.

import { bash, call, textOf } from '../support/mock.mjs'
import { ASKS, branchOf, report, split } from '../support/tree.mjs'
import { BRIEF, CACHED, DIRECTIONS, PLAN } from './project.mjs'

export const SAY = {
  brainstorm: 'Brainstorm ways to speed up price lookups',
  tidy: 'Tidy up the project',
  build: 'Add a cache to prices.js',
  repair: 'What is 5 + 7?',
  cut: 'Write the release notes',
}

export const THINGS_TO_TRY = `1. **Brainstorm.** Say "${SAY.brainstorm}", and open the Brainstorm tab. Explore all, compare two conclusions, merge them, choose Plan this, and approve the plan.
2. **Plan.** Pick Plan beside the permission control, and say "${SAY.tidy}". Reads run, changes are refused, and you are asked about the rest.
3. **Sol.** In Build, say "${SAY.build}". The model stops without testing, and Sol sends it back. Open the Sol chip, or run /sol verify.
4. **Stream repair.** Pick the model muse-spark, which never ends its replies properly. Say "${SAY.repair}", then "${SAY.cut}", whose first attempt is cut inside a tool call.`

const read = call('read', { file_path: 'prices.js' })
const addCache = call('write', { file_path: 'prices.js', content: CACHED })
const runTests = bash('node --test', { description: 'Run the tests' })
const directions = split(Object.keys(DIRECTIONS), (title) => DIRECTIONS[title].handoff)
const findings = (request) => DIRECTIONS[branchOf(request)] ?? DIRECTIONS['In-process cache']
const state = (request) => report('state', findings(request).state)
const conclude = (request) => report('return', findings(request).conclusion)

function handOff(request) {
  const title = JSON.parse([...request.text.matchAll(/exactly one direction, titled (".*?")\./g)].at(-1)[1])
  return split([title], () => `## Objective\nFind out whether "${title}" would speed up price lookups.`)
}

function releaseNotes() {
  const args = JSON.stringify({ file_path: 'NOTES.md', content: '# Notes\n\nPrices are cached for 30 s.\n' })
  let attempts = 0
  return () => call('write', attempts++ % 2 === 0 ? args.slice(0, -12) : args)
}

function scenes() {
  return [
    [ASKS.suggest, [directions, 'Those are the directions that I would explore.']],
    [ASKS.handoff, [handOff, 'The new branch has its handoff.']],
    [ASKS.refresh, [state, 'That is where this branch stands.']],
    [ASKS.conclude, [conclude]],
    [ASKS.explore, [read, conclude]],
    [ASKS.merge, [BRIEF]],
    [
      ASKS.plan,
      [
        read,
        call('exit_plan_mode', { plan: PLAN }),
        addCache,
        runTests,
        'The cache is in, and the tests pass.',
      ],
    ],
    [
      SAY.brainstorm,
      [directions, 'I made four directions, all asleep. Open the Brainstorm tab to explore them.'],
    ],
    [
      SAY.tidy,
      [
        bash('ls && grep -n database prices.js | head', { description: 'Look around' }),
        bash("sed -i 's/sku/id/g' prices.js", { description: 'Rename a variable' }),
        runTests,
        'In Plan, I could read, my edit was refused, and running the tests was your decision.',
      ],
    ],
    [SAY.build, [read, addCache, 'Done. The cache works.', runTests, 'Now it is checked: the tests pass.']],
    [SAY.repair, ['The sum is 12.']],
    [SAY.cut, [releaseNotes(), 'NOTES.md is written. The attempt that was cut short never ran.']],
  ]
}

const simplified = (text) => text.toLowerCase().replace(/[\s?.]/g, '')

function nextStep(script, request) {
  const { messages } = request.body
  for (let at = messages.length - 1; at >= 0; at--) {
    const text = messages[at].role === 'user' ? textOf(messages[at]) : ''
    // A branch's handoff quotes the words that started the brainstorm.
    const scene =
      !text.startsWith('[Brainstorm ') && script.find(([cue]) => simplified(text).includes(simplified(cue)))
    if (scene) return scene[1][messages.slice(at).filter(({ role }) => role === 'assistant').length]
  }
  return undefined
}

function offScript(request) {
  if (!branchOf(request)) return `I am a scripted model, so I know only these:\n\n${THINGS_TO_TRY}`
  return request.body.messages.at(-1).role === 'tool'
    ? 'I have reported where this branch stands.'
    : state(request)
}

export function playStory(mock) {
  const script = scenes()
  mock.title = ({ text }) => (/price/i.test(text) ? 'Faster price lookups' : 'Demo')
  mock.fallback = (request) => {
    const planned = nextStep(script, request) ?? offScript
    const step = typeof planned === 'function' ? planned(request) : planned
    const reply = typeof step === 'string' ? { text: step } : step
    if (request.body.model === 'muse-spark') return { ...reply, finish: null }
    return { ...reply, usage: { prompt_tokens: Math.round(request.text.length / 4), completion_tokens: 120 } }
  }
}
