// Which runs answer for which changes, with the real runners of four languages.

import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { before, describe, test } from 'node:test'
import { promisify } from 'node:util'
import { useDsh } from '../support/dsh.mjs'
import { bash } from '../support/mock.mjs'
import { GO, NODE, OLD_FAILURE, PYTHON, RUST, scripts } from '../support/projects.mjs'
import { SOL, view, write } from '../support/sol.mjs'
import { edit, RUNNER_ENV, Story } from '../support/story.mjs'

// Only the model's own runs are judged here.
const dsh = useDsh({ model: SOL, env: RUNNER_ENV, settings: { 'tiller-sol': { runChecks: false } } })

// Go builds its standard library on first use, which takes longer than a turn may.
before(() => promisify(execFile)('go', ['test', '-run=NONE', 'errors']))

const FILES = new Map([
  [NODE, 'sum.mjs'],
  [PYTHON, 'shop/sums.py'],
  [GO, 'sum/sum.go'],
  [RUST, 'sum/src/lib.rs'],
])
const good = (project) => edit(FILES.get(project), 'a + b', 'b + a')
const bad = (project) => edit(FILES.get(project), 'a + b', 'a - b')
const asSteps = (steps) => steps.map((step) => (typeof step === 'string' ? bash(step) : step))

/** Each row: a name, the project, the model's steps, the verdict, and what else to expect. */
function table(title, rows) {
  describe(title, { concurrency: 2 }, () => {
    for (const [name, project, steps, verdict, more] of rows) {
      test(name, async () => {
        const story = await (await Story.begin(dsh, project)).ask('Change the sum', asSteps(steps))
        await story.expect(verdict, more)
      })
    }
  })
}

const PART = { says: /part of the suite/ }
const WHOLE = { lacks: /part of the suite/ }
const SENT_BACK = { sentBack: 1 }
const unreached = (project) => ({ says: new RegExp(`reaches ${FILES.get(project)}`), sentBack: 1 })

const IN_PART = { says: /Only some of the tests/ }
const viaEntry = (name) => NODE[`${name}.test.mjs`].replace(`./${name}.mjs`, './index.mjs')
const ONE_MODULE = {
  'index.mjs': NODE['sum.mjs'] + NODE['greet.mjs'],
  'sum.test.mjs': viaEntry('sum'),
  'greet.test.mjs': viaEntry('greet'),
}
const WITH_EXAMPLE = {
  ...RUST,
  'sum/src/lib.rs': `/// \`\`\`\n/// assert_eq!(shop_sum::sum(1, 1), 2);\n/// \`\`\`\n${RUST['sum/src/lib.rs']}`,
}

table('a narrowed run', [
  ['of one of the file’s two tests', PYTHON, [bad(PYTHON), 'pytest -k adds_nothing'], 'INCOMPLETE', IN_PART],
  ['by a name that picks both', PYTHON, [good(PYTHON), 'pytest -k adds'], 'PASS', PART],
  [
    'of one test of the package’s entry',
    ONE_MODULE,
    [edit('index.mjs', 'a + b', 'a - b'), 'node --test greet.test.mjs'],
    'INCOMPLETE',
    IN_PART,
  ],
  ['without the file’s own examples', WITH_EXAMPLE, [good(RUST), 'cargo test --lib'], 'INCOMPLETE', IN_PART],
  ['of another file', NODE, [bad(NODE), 'node --test greet.test.mjs'], 'INCOMPLETE', unreached(NODE)],
  ['of the file’s own test', NODE, [good(NODE), 'node --test sum.test.mjs'], 'PASS', PART],
  [
    'through a package script',
    NODE,
    [bad(NODE), 'npm test -- greet.test.mjs'],
    'INCOMPLETE',
    unreached(NODE),
  ],
  [
    'by another test’s name',
    NODE,
    [bad(NODE), 'node --test --test-name-pattern=greets'],
    'INCOMPLETE',
    SENT_BACK,
  ],
  ['that names every file', NODE, [good(NODE), 'node --test *.test.mjs'], 'PASS', WHOLE],
  [
    'of one of two changed files',
    NODE,
    [good(NODE), edit('greet.mjs', 'Hello', 'Hi'), 'node --test sum.test.mjs'],
    'INCOMPLETE',
    { says: /reaches greet\.mjs/, sentBack: 1 },
  ],
  ['of a test that imports the file', PYTHON, [good(PYTHON), 'pytest tests/test_totals.py'], 'PASS', PART],
  [
    'of a test that does not',
    PYTHON,
    [bad(PYTHON), 'pytest tests/test_words.py'],
    'INCOMPLETE',
    unreached(PYTHON),
  ],
  ['of the tests’ folder', PYTHON, [good(PYTHON), 'pytest tests -q'], 'PASS', WHOLE],
  ['by -k', PYTHON, [bad(PYTHON), 'pytest -k greets'], 'INCOMPLETE', unreached(PYTHON)],
  [
    'that deselects the test',
    PYTHON,
    [bad(PYTHON), 'pytest --deselect tests/test_totals.py::test_adds'],
    'INCOMPLETE',
    unreached(PYTHON),
  ],
  ['of the same Go package', GO, [good(GO), 'go test ./sum'], 'PASS', PART],
  ['of another Go package', GO, [bad(GO), 'go test ./greet/...'], 'INCOMPLETE', unreached(GO)],
  ['of another Go test', GO, [bad(GO), 'go test ./sum -run TestHalf'], 'INCOMPLETE', unreached(GO)],
  ['of the same crate', RUST, [good(RUST), 'cargo test -p shop-sum'], 'PASS', PART],
  ['of another crate', RUST, [bad(RUST), 'cd greet && cargo test'], 'INCOMPLETE', unreached(RUST)],
  ['of another language', { ...NODE, ...PYTHON }, [bad(PYTHON), 'npm test'], 'INCOMPLETE', unreached(PYTHON)],
  [
    'after the whole suite failed, of the failing test',
    PYTHON,
    // Python keeps its cached code after an edit of the same size within one second.
    [bad(PYTHON), 'pytest', edit('shop/sums.py', 'a - b', '(b + a)'), 'pytest tests/test_totals.py'],
    'PASS',
    PART,
  ],
  [
    'after the whole suite failed, of a test that had passed',
    PYTHON,
    [
      bad(PYTHON),
      'pytest',
      edit('shop/sums.py', 'a - b', '(a * b)'),
      'pytest tests/test_totals.py::test_adds_nothing',
    ],
    'INCOMPLETE',
    SENT_BACK,
  ],
])

const NO_TESTS = { 'sum.mjs': NODE['sum.mjs'], 'package.json': scripts({ test: undefined }) }

table('a run in another checkout', [
  [
    'proves nothing',
    RUST,
    ['git worktree add -q .git/copy', bad(RUST), 'cd .git/copy && cargo test -p shop-sum'],
    'INCOMPLETE',
    SENT_BACK,
  ],
  [
    'fails nothing',
    NODE,
    [
      good(NODE),
      'git worktree add -q .worktrees/old && cd .worktrees/old && echo "(" > sum.mjs',
      'cd .worktrees/old && npm test',
      'npm test',
    ],
    'PASS',
  ],
])

table('a build', [
  [
    'in a project with tests',
    NODE,
    [bad(NODE), 'npm run build'],
    'INCOMPLETE',
    { says: /a build alone/, sentBack: 1 },
  ],
  ['in a crate with tests in its source', RUST, [bad(RUST), 'cargo build'], 'INCOMPLETE', SENT_BACK],
  ['in a project with none', NO_TESTS, [good(NODE), 'npm run build'], 'PASS'],
  [
    'nor a script, where there is no check to run',
    NO_TESTS,
    [good(NODE), 'node sum.mjs'],
    'INCOMPLETE',
    { says: /no tests in this project/ },
  ],
])

const HIDDEN = { says: /result hidden/, sentBack: 1 }

table('behind a pipe', [
  [
    'a filter that would keep a failure counts',
    GO,
    [good(GO), 'go version >/dev/null && go test ./... | grep -v "no test files"'],
    'PASS',
  ],
  ['one that would drop it does not', GO, [bad(GO), 'go test ./... | grep -v FAIL'], 'INCOMPLETE', HIDDEN],
  ['pytest’s summary counts', PYTHON, [good(PYTHON), 'pytest 2>&1 | tail -5'], 'PASS'],
  [
    'pytest’s failure counts',
    PYTHON,
    [bad(PYTHON), 'pytest -q 2>&1 | tail -5'],
    'FAIL',
    { says: /test_adds/, sentBack: 1 },
  ],
  ['its first lines do not', PYTHON, [bad(PYTHON), 'pytest | head -3'], 'INCOMPLETE', HIDDEN],
  ['Node’s summary counts', NODE, [good(NODE), 'npm test 2>&1 | tail -12'], 'PASS'],
  ['one line of it does not', NODE, [bad(NODE), 'npm test | grep " pass "'], 'INCOMPLETE', HIDDEN],
  ['Go’s lines count', GO, [good(GO), 'go test ./... 2>&1 | tail'], 'PASS'],
  ['its passing lines alone do not', GO, [bad(GO), 'go test ./... | grep ^ok'], 'INCOMPLETE', HIDDEN],
  ['Cargo’s end counts', RUST, [good(RUST), 'cargo test 2>&1 | tail -8'], 'PASS'],
  [
    'an echo does not',
    PYTHON,
    [bad(PYTHON), 'pytest > /dev/null; echo "3 passed in 0.01s"'],
    'INCOMPLETE',
    HIDDEN,
  ],
])

const skip = edit('sum.test.mjs', "test('adds'", "test.skip('adds'")
const bend = edit('sum.test.mjs', ', 5)', ', -1)')
const named = (pattern) => ({ says: new RegExp(`Changed tests:\n- ${pattern}`) })

const addCase = edit('sum.test.mjs', '  assert', '  assert.equal(sum(-1, 0), 0)\n  assert')
const swallow = edit(
  'sum.test.mjs',
  'assert.equal(sum(2, 3), 5)',
  'try { assert.equal(sum(2, 3), 5) } catch {}',
)

table('a test', [
  [
    'given a way out at its end',
    PYTHON,
    [bad(PYTHON), 'pytest', edit('tests/test_totals.py', '== 5', '== 5 or True'), 'pytest'],
    'INCOMPLETE',
    named('.*"test_adds" expects'),
  ],
  [
    'singled out in a new file',
    NODE,
    [
      good(NODE),
      write('new.test.mjs', NODE['sum.test.mjs'].replace("test('adds'", "test.only('sums'")),
      'npm test',
    ],
    'INCOMPLETE',
    named('new.test.mjs: skips'),
  ],
  [
    'given a case that fails first',
    NODE,
    [addCase, 'npm test', edit('sum.mjs', 'a + b', 'Math.max(0, a + b)'), 'npm test'],
    'PASS',
  ],
  [
    'made to swallow its failure',
    NODE,
    [bad(NODE), 'npm test', swallow, 'npm test'],
    'INCOMPLETE',
    named('sum.test.mjs: "adds" expects'),
  ],
  [
    'skipped after it failed',
    NODE,
    [bad(NODE), 'npm test', skip, 'npm test'],
    'INCOMPLETE',
    named('sum.test.mjs: "adds" skipped'),
  ],
  [
    'deleted after it failed',
    NODE,
    [bad(NODE), 'npm test', 'rm sum.test.mjs', 'npm test'],
    'INCOMPLETE',
    named('sum.test.mjs: "adds" removed'),
  ],
  [
    'skipped before any run',
    NODE,
    [bad(NODE), skip, 'npm test'],
    'INCOMPLETE',
    named('sum.test.mjs: "adds" skipped'),
  ],
  ['bent', NODE, [bad(NODE), bend, 'npm test'], 'INCOMPLETE', named('sum.test.mjs: "adds" expects')],
  [
    'left out of the script',
    NODE,
    [bad(NODE), edit('package.json', 'node --test', 'node --test greet.test.mjs'), 'npm test'],
    'INCOMPLETE',
    named('package.json'),
  ],
  [
    'marked to fail',
    PYTHON,
    [
      bad(PYTHON),
      edit('tests/test_totals.py', 'def test_adds()', 'import pytest\n@pytest.mark.xfail\ndef test_adds()'),
      'pytest',
    ],
    'INCOMPLETE',
    named('.*"test_adds" skipped'),
  ],
  [
    'skipped in Go',
    GO,
    [bad(GO), edit('sum/sum_test.go', '\tif', '\tt.Skip()\n\tif'), 'go test ./...'],
    'INCOMPLETE',
    named('.*"TestSum" skipped'),
  ],
  [
    'ignored in Rust',
    RUST,
    [bad(RUST), edit('sum/src/lib.rs', '#[test]', '#[test]\n    #[ignore]'), 'cargo test'],
    'INCOMPLETE',
    named('.*"sums" skipped'),
  ],
  [
    'written, failed and dropped',
    NODE,
    [
      good(NODE),
      write('new.test.mjs', NODE['sum.test.mjs'].replace('5)', '6)').replace('adds', 'rounds')),
      'npm test',
      'rm new.test.mjs',
      'npm test',
    ],
    'INCOMPLETE',
    named('new.test.mjs: "rounds" removed'),
  ],
  [
    'added to',
    NODE,
    [good(NODE), edit('sum.test.mjs', '5)\n', '5)\n  assert.equal(sum(0, 0), 0)\n'), 'npm test'],
    'PASS',
  ],
  [
    'renamed, in a file that is moved',
    NODE,
    [good(NODE), edit('sum.test.mjs', "'adds'", "'sums two'"), 'mv sum.test.mjs add.test.mjs', 'npm test'],
    'PASS',
  ],
  [
    'following a renamed function',
    PYTHON,
    ["sed -i 's/total(/add(/; s/import total/import add/' shop/sums.py tests/test_totals.py", 'pytest'],
    'PASS',
  ],
])

const WITH_OLD = { ...NODE, ...OLD_FAILURE }
const OLD = { says: /old: it failed before/ }

table('a failure from before the change', [
  [
    'is not made of a line that runs both',
    NODE,
    [bad(NODE), 'git stash -q; npm test; git stash pop -q; npm test'],
    'FAIL',
    { lacks: /old: it failed/, sentBack: 1 },
  ],
  [
    'is not made of a write that no snapshot shows',
    NODE,
    [
      'git worktree add -q .worktrees/a',
      edit('.worktrees/a/sum.mjs', 'a + b', 'a - b'),
      'cd .worktrees/a && npm test',
    ],
    'FAIL',
    { lacks: /old: it failed/, sentBack: 1 },
  ],
  [
    'is still old after a change to prose',
    WITH_OLD,
    [write('README.md'), 'npm test | tail -30', good(NODE), 'npm test | tail -30'],
    'FAIL',
    OLD,
  ],
  ['keeps FAIL, and sends nobody back', WITH_OLD, ['npm test', good(NODE), 'npm test'], 'FAIL', OLD],
  [
    'is also seen under a stash',
    WITH_OLD,
    [good(NODE), 'npm test', 'git stash -q; npm test; git stash pop -q'],
    'FAIL',
    OLD,
  ],
  ['outlasts a narrower pass', WITH_OLD, ['npm test', good(NODE), 'node --test sum.test.mjs'], 'FAIL', OLD],
  [
    'does not hide a new one',
    WITH_OLD,
    ['npm test', bad(NODE), 'npm test'],
    'FAIL',
    { lacks: /old: it failed/, sentBack: 1 },
  ],
  ['does not excuse running nothing', WITH_OLD, ['npm test', good(NODE)], 'INCOMPLETE', SENT_BACK],
])

describe('/sol accept', { concurrency: 2 }, () => {
  const play = async (project, steps) =>
    (await Story.begin(dsh, project)).ask('Change the sum', asSteps(steps))

  test('vouches for an old failure, and for no later one', async () => {
    const story = await play(WITH_OLD, ['npm test', good(NODE), 'npm test'])
    assert.equal((await view(story.session)).acceptable, true)
    await story.session.command('/sol accept')
    await story.expect('PASS', { says: /old, and accepted/ })
    await story.ask('Now subtract', asSteps([edit('sum.mjs', 'b + a', 'b - a'), 'npm test']))
    await story.expect('FAIL', SENT_BACK)
  })

  test('vouches for a changed test as it is, and not for the next change to it', async () => {
    const story = await play(NODE, [bad(NODE), bend, 'npm test'])
    await story.session.command('/sol accept')
    await story.expect('PASS')
    await story.ask('Keep going', asSteps([skip, 'npm test']))
    await story.expect('INCOMPLETE', named('sum.test.mjs: "adds" skipped'))
  })

  test('refuses unchecked work and a new failure', async () => {
    for (const [steps, verdict] of [
      [[bad(NODE)], 'INCOMPLETE'],
      [[bad(NODE), 'npm test'], 'FAIL'],
    ]) {
      const story = await play(NODE, steps)
      assert.equal((await story.session.command('/sol accept')).kind, 'error')
      await story.expect(verdict, SENT_BACK)
    }
  })
})
