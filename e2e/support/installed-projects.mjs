// Projects whose tests reach `sum` through an install or a build, made offline with the real tools.
//
// Each has `files`, `install(folder, env?)` and the `command` that runs its tests. `source` is the file that
// holds `a + b`, and `test` the one that expects 5 of it.

import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { RUNNER_ENV } from './story.mjs'
import { write } from './workspace.mjs'

const running = (line) => (folder, env) =>
  promisify(execFile)('bash', ['-ec', line], { cwd: folder, env: { ...process.env, ...RUNNER_ENV, ...env } })

/** No build backend is sure to be on the machine, so the project has its own. Like hatchling's, it writes a .pth. */
const BACKEND = `import os, zipfile


def wheel(folder, files):
    info = "shop-1.0.dist-info/"
    files[info + "METADATA"] = "Metadata-Version: 2.1\\nName: shop\\nVersion: 1.0\\n"
    files[info + "WHEEL"] = "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n"
    files[info + "entry_points.txt"] = "[console_scripts]\\npytest = pytest:console_main\\n"
    files[info + "RECORD"] = "".join(name + ",,\\n" for name in [*files, info + "RECORD"])
    with zipfile.ZipFile(os.path.join(folder, "shop-1.0-py3-none-any.whl"), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return "shop-1.0-py3-none-any.whl"


def build_editable(folder, *_, **__):
    return wheel(folder, {"shop.pth": os.path.abspath("src") + "\\n"})


def build_wheel(folder, *_, **__):
    return wheel(folder, {"shop/" + name: open("src/shop/" + name).read() for name in ["__init__.py", "sums.py"]})
`

/** Installs the folder into a new environment, which borrows pytest and pip from the Python that runs pytest. */
export const pipInstall = (environment, flags = '-e') =>
  running(`python=$(head -n 2 "$(command -v pytest)" | grep -o '/[^ "]*python[0-9.]*' | head -n 1)
    "\${python:-python3}" -m venv --without-pip --system-site-packages '${environment}'
    '${environment}/bin/python' -B -m pip install --quiet --no-index --no-deps --no-build-isolation --no-cache-dir \\
      --disable-pip-version-check ${flags} .`)

export const PYTHON_EDITABLE = {
  files: {
    '.gitignore': '.venv/\n__pycache__/\n.pytest_cache/\n',
    'pyproject.toml': `[build-system]
requires = []
build-backend = "backend"
backend-path = ["tools"]

[project]
name = "shop"
version = "1.0"
`,
    'tools/backend.py': BACKEND,
    'src/shop/__init__.py': '',
    'src/shop/sums.py': 'def sum(a, b):\n    return a + b\n',
    'tests/test_sums.py': 'from shop.sums import sum\n\n\ndef test_adds():\n    assert sum(2, 3) == 5\n',
  },
  install: pipInstall('.venv'),
  command: 'source .venv/bin/activate && pytest',
  source: 'src/shop/sums.py',
  test: 'tests/test_sums.py',
}

const manifest = (fields) => `${JSON.stringify({ version: '1.0.0', type: 'module', ...fields }, null, 2)}\n`

export const PNPM_WORKSPACE = {
  files: {
    '.gitignore': 'node_modules/\n',
    'package.json': manifest({ name: 'shop', private: true, scripts: { test: 'node --test' } }),
    'pnpm-workspace.yaml': 'packages:\n  - packages/*\n',
    'packages/sum/package.json': manifest({ name: '@shop/sum', exports: './index.js' }),
    'packages/sum/index.js': 'export const sum = (a, b) => a + b\n',
    'packages/cart/package.json': manifest({
      name: '@shop/cart',
      dependencies: { '@shop/sum': 'workspace:*' },
    }),
    'packages/cart/cart.test.js': `import assert from 'node:assert'
import { test } from 'node:test'
import { sum } from '@shop/sum'

test('adds', () => {
  assert.equal(sum(2, 3), 5)
})
`,
  },
  install: running('pnpm install --offline --no-frozen-lockfile --silent'),
  command: 'pnpm test',
  source: 'packages/sum/index.js',
  test: 'packages/cart/cart.test.js',
}

const crate = (name) =>
  `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ntest = false\ndoctest = false\n`

export const CARGO_WORKSPACE = {
  files: {
    '.gitignore': 'target/\n',
    'Cargo.toml': '[workspace]\nresolver = "2"\nmembers = ["sum", "cart"]\n',
    'sum/Cargo.toml': crate('sum'),
    'sum/src/lib.rs': 'pub fn sum(a: i32, b: i32) -> i32 {\n    a + b\n}\n',
    'cart/Cargo.toml': `${crate('cart')}\n[dependencies]\nsum = { path = "../sum" }\n`,
    'cart/src/lib.rs': 'pub use sum::sum;\n',
    'cart/tests/cart.rs': '#[test]\nfn adds() {\n    assert_eq!(cart::sum(2, 3), 5);\n}\n',
  },
  install: running('cargo test --no-run --quiet'),
  command: 'cargo test',
  source: 'sum/src/lib.rs',
  test: 'cart/tests/cart.rs',
}

export const GO_MODULE = {
  files: {
    'go.mod': 'module example.com/shop\n\ngo 1.21\n',
    'sum/sum.go': 'package sum\n\nfunc Sum(a, b int) int { return a + b }\n',
    'cart/cart.go': 'package cart\n\nimport "example.com/shop/sum"\n\nvar Total = sum.Sum\n',
    'cart/cart_test.go': `package cart

import "testing"

func TestAdds(t *testing.T) {
	if Total(2, 3) != 5 {
		t.Fatal("wrong")
	}
}
`,
  },
  // Only to fill the build cache, so its tests need not pass.
  install: running('go test -run NONE ./...'),
  command: 'go test ./...',
  source: 'sum/sum.go',
  test: 'cart/cart_test.go',
}

export const INSTALLED = {
  Python: PYTHON_EDITABLE,
  pnpm: PNPM_WORKSPACE,
  Cargo: CARGO_WORKSPACE,
  Go: GO_MODULE,
}

/** Writes a project, with `files` laid over its own, installs it and commits it. */
export async function installProject(folder, project, { files, env } = {}) {
  write(folder, { ...project.files, ...files })
  await project.install(folder, env)
  await running('git init -q && git add -A && git commit -q -m Start')(folder, env)
}
