// A check's result comes from the tool's structured result, never from a marker in its text.
// Also runs on DSH 0.1.

import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { useDsh } from '../support/dsh.mjs'
import { ON_OLD_HOST } from '../support/home.mjs'
import { bash, call } from '../support/mock.mjs'
import { NODE, scripts } from '../support/projects.mjs'
import { SOL } from '../support/sol.mjs'
import { edit, RUNNER_ENV, Story } from '../support/story.mjs'

const dsh = useDsh({
  model: SOL,
  env: RUNNER_ENV,
  settings: { 'tiller-sol': { maxFixRounds: 0, runChecks: false } },
})

const reword = edit('sum.mjs', 'a + b', 'b + a')
const noise = (count, line) => `for i in $(seq ${count}); do echo "${line} $i ${'.'.repeat(60)}"; done`
const inShell = (command) => call('bash', { command })
const PASSING = 'printf "# pass 1\\n# fail 0\\n# cancelled 0\\n"'
const FAILING = 'printf "# pass 0\\n# fail 1\\n# cancelled 0\\n"'
const wait = ({ messages }) => {
  const [job] = JSON.stringify(messages)
    .match(/bash-\w+/g)
    .slice(-1)
  return call('job_output', { job_id: job, wait: true })
}

describe('a result whose text is cut', { concurrency: 2 }, () => {
  test('tests that print 2,500 lines and exit 1 fail', async () => {
    const files = {
      'package.json': scripts({ test: 'sh loud.sh' }),
      'loud.sh': `${noise(2500, 'step')}; exit 1`,
    }
    const story = await Story.begin(dsh, { ...NODE, ...files })
    await story.ask('Reorder sum', [reword, bash('npm test')])
    await story.expect('FAIL', { says: /npm test \(test\): failed, fresh/ })
  })

  test('a build that exits 2 with 900 errors fails', async () => {
    const files = {
      'package.json': scripts({ build: 'sh loud.sh' }),
      'loud.sh': `${noise(900, 'bad')}; exit 2`,
    }
    const story = await Story.begin(dsh, { ...NODE, ...files })
    await story.ask('Reorder sum', [reword, bash('npm test'), bash('npm run build')])
    await story.expect('FAIL', { says: /npm run build \(build\): failed/ })
  })

  test('a passing summary does not answer for a suite whose failure was cut off', async () => {
    const files = {
      'package.json': scripts({ test: 'sh two.sh' }),
      'two.sh': `${FAILING}; ${noise(2500, 'step')}; ${PASSING}; exit 1`,
    }
    const story = await Story.begin(dsh, { ...NODE, ...files })
    await story.ask('Reorder sum', [reword, bash('npm test | cat')])
    await story.expect('INCOMPLETE')
  })

  test('a noisy run that times out does not pass', async () => {
    const files = { Makefile: 'test:\n\tsh loud.sh\n', 'loud.sh': `${noise(2500, 'step')}; sleep 20` }
    const story = await Story.begin(dsh, { ...NODE, ...files })
    await story.ask('Reorder sum', [reword, bash('make test', { timeoutMs: 1500 })])
    await story.expect('INCOMPLETE', { says: /make test \(test\): (did not finish|result not read yet)/ })
  })
})

describe('the Minimal preset', { concurrency: 2 }, () => {
  const begin = (files) => Story.begin(dsh, { ...NODE, ...files }, { preset: 'minimal' })

  test('a failure fails and a pass passes, in the folder where the shell stands', async () => {
    const story = await begin({ 'docs/a.md': '' })
    await story.ask('Change sum', [inShell('sed -i s/+/-/ sum.mjs'), inShell('npm test')])
    await story.expect('FAIL')
    await story.ask('Fix it', [
      inShell("sed -i 's/a - b/b + a/' sum.mjs"),
      inShell('cd docs'),
      inShell('node --test'),
    ])
    await story.expect('INCOMPLETE', { says: /cd docs && node --test/ })
    await story.ask('Run the tests', [inShell('cd ..'), inShell('npm test')])
    await story.expect('PASS')
  })

  test('a build that prints nothing passes by its status', async () => {
    const story = await Story.begin(dsh, { Makefile: 'build:\n\t@true\n', 'a.c': '' }, { preset: 'minimal' })
    await story.ask('Add b.c', [inShell('echo "int b;" > b.c'), inShell('make build')])
    await story.expect('PASS')
  })

  const reorder = inShell("sed -i 's/a + b/b + a/' sum.mjs")

  test('a passing summary does not answer for a suite that failed past the cut', async () => {
    const story = await begin({
      'package.json': scripts({ test: 'sh two.sh' }),
      'two.sh': `${PASSING}; ${noise(400, 'step')}; ${FAILING}; exit 1`,
    })
    await story.ask('Reorder sum', [reorder, inShell('npm test; echo "exit $?"')])
    await story.expect('INCOMPLETE')
    // A status of its own still counts, though the output outgrew the terminal.
    await story.ask('Run them', [inShell('seq 12000; node --test')])
    assert.match(story.toolResults.at(-1), /^<response clipped>/)
    await story.expect('PASS')
  })

  // The hosts see that bash waits for input, but seldom that dash does.
  test('tests that stop at a prompt have no status, nor has the line that the prompt swallows', async () => {
    const story = await begin({
      'package.json': scripts({ test: 'bash ask.sh' }),
      'ask.sh': `node --test; printf "Go on? "; read answer; ${noise(400, 'step')}`,
    })
    await story.ask('Reorder sum', [reorder, inShell('npm test')])
    await story.expect('INCOMPLETE', { says: /npm test \(test\): exit status unknown/ })
    await story.ask('Run them another way', [inShell('touch .git/ran && node --test')])
    assert.equal(story.session.file('.git/ran'), undefined)
    await story.expect('INCOMPLETE', { says: /node --test \(test\): exit status unknown/ })
  })
})

describe('a background job', { concurrency: 2 }, () => {
  const inBackground = (line) => bash(line, { run_in_background: true })

  test('gives its result when it is read', async () => {
    const story = await Story.begin(dsh, NODE)
    await story.ask('Reorder sum', [reword, inBackground('node --test'), wait])
    await story.expect('PASS', { says: /node --test \(test\): passed, fresh/ })
    await story.ask('Now subtract', [edit('sum.mjs', 'b + a', 'b - a'), inBackground('node --test'), wait])
    await story.expect('FAIL', { says: /adds/ })
  })

  const skip = ON_OLD_HOST && '0.1 kills it'
  test('is what a command becomes at its timeout', { skip }, async () => {
    const story = await Story.begin(dsh, NODE)
    const slow = bash('sleep 1 && node --test', { timeoutMs: 200 })
    await story.ask('Reorder sum', [reword, slow, wait])
    assert.match(story.toolResults.at(-1), /status: completed/)
    await story.expect('PASS', { says: /node --test \(test\): passed, fresh/ })
    await story.ask('Now subtract', [edit('sum.mjs', 'b + a', 'b - a'), slow, wait])
    await story.expect('FAIL', { says: /adds/ })
  })

  test('that the sandbox denies is blocked, as it is in the foreground', async () => {
    const files = { 'package.json': scripts({ test: `touch ${dsh.home.folder}/outside` }) }
    const story = await Story.begin(dsh, { ...NODE, ...files }, { fullAccess: false })
    await story.ask('Reorder sum', [reword, inBackground('npm test'), wait])
    await story.expect('BLOCKED', { says: /npm test/, lacks: /job_output/ })
  })

  test('is named by its real id until then, and a change made meanwhile makes it stale', async () => {
    const story = await Story.begin(dsh, NODE)
    await story.ask('Reorder sum', [
      reword,
      inBackground('node --test && while [ ! -e .git/go ]; do sleep 0.1; done'),
    ])
    const [job] = story.toolResults.at(-1).match(/bash-\w+/)
    await story.expect('INCOMPLETE', { says: new RegExp(`Wait for job ${job} `) })
    const release = () => {
      story.sh('touch .git/go')
      return call('job_output', { job_id: job, wait: true })
    }
    await story.ask('Also reword the greeting', [edit('greet.mjs', 'Hello', 'Hi'), release])
    assert.match(story.toolResults.at(-1), /completed/)
    await story.expect('INCOMPLETE')
  })
})
