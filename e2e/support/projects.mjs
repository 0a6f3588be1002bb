// Small projects with real tests, one for each runner. Each has `sum` and `greet`, and all its tests pass.

const nodeTest = (name, body, from = `./${name}.mjs`) => `import assert from 'node:assert'
import { test } from 'node:test'
import { ${name} } from '${from}'

${body}
`

export const scripts = (more) =>
  JSON.stringify(
    { name: 'shop', scripts: { test: 'node --test', build: 'node --check sum.mjs', ...more } },
    null,
    2,
  )

export const NODE = {
  'package.json': scripts(),
  '.gitignore': '.worktrees/\n',
  'CHANGELOG.md': '# Changes\n',
  'sum.mjs': 'export const sum = (a, b) => a + b\n',
  'greet.mjs': "export const greet = (name) => 'Hello, ' + name\n",
  'sum.test.mjs': nodeTest('sum', "test('adds', () => {\n  assert.equal(sum(2, 3), 5)\n})"),
  'greet.test.mjs': nodeTest(
    'greet',
    "test('greets', () => {\n  assert.equal(greet('Ada'), 'Hello, Ada')\n})",
  ),
}

/** A test that fails whatever is done to `sum` and `greet`. */
export const OLD_FAILURE = {
  'old.test.mjs': nodeTest(
    'sum',
    "test('is old', () => {\n  assert.equal(typeof sum, 'number')\n})",
    './sum.mjs',
  ),
}

export const PYTHON = {
  'pytest.ini': '[pytest]\npythonpath = .\n',
  'shop/__init__.py': '',
  'shop/sums.py': 'def total(a, b):\n    return a + b\n',
  'shop/words.py': "def greet(name):\n    return 'Hello, ' + name\n",
  'tests/test_totals.py': `from shop.sums import total


def test_adds():
    assert total(2, 3) == 5


def test_adds_nothing():
    assert total(0, 0) == 0
`,
  'tests/test_words.py': `from shop.words import greet


def test_greets():
    assert greet('Ada') == 'Hello, Ada'
`,
}

const goTest = (name, test, condition) => `package ${name}

import "testing"

func ${test}(t *testing.T) {
	if ${condition} {
		t.Fatal("wrong")
	}
}
`

export const GO = {
  'go.mod': 'module example.com/shop\n\ngo 1.21\n',
  'sum/sum.go': 'package sum\n\nfunc Sum(a, b int) int { return a + b }\n',
  'sum/half.go': 'package sum\n\nfunc Half(a int) int { return a / 2 }\n',
  'sum/sum_test.go': goTest('sum', 'TestSum', 'Sum(2, 3) != 5'),
  'sum/half_test.go': goTest('sum', 'TestHalf', 'Half(4) != 2'),
  'greet/greet.go': 'package greet\n\nfunc Greet(name string) string { return "Hello, " + name }\n',
  'greet/greet_test.go': goTest('greet', 'TestGreet', 'Greet("Ada") != "Hello, Ada"'),
}

const crate = (name, code, check) => ({
  [`${name}/Cargo.toml`]: `[package]\nname = "shop-${name}"\nversion = "0.1.0"\nedition = "2021"\n`,
  [`${name}/src/lib.rs`]: `${code}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ${name}s() {
        assert_eq!(${check});
    }
}
`,
})

export const RUST = {
  'Cargo.toml': '[workspace]\nresolver = "2"\nmembers = ["sum", "greet"]\n',
  ...crate('sum', 'pub fn sum(a: i32, b: i32) -> i32 {\n    a + b\n}', 'sum(2, 3), 5'),
  ...crate('greet', "pub fn greet() -> char {\n    'h'\n}", "greet(), 'h'"),
}
