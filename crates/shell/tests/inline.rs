//! One-liners for Python and Node. They are only parsed, never run.

use tiller_shell::{Effect, ShellDialect, analyze};

#[track_caller]
fn judged(start: &str, expected: Effect, programs: &[&str]) {
    let effect = |code: &str| {
        analyze(&format!("{start} '{}'", code.replace('\'', r"'\''")), ShellDialect::Bash, &[]).effect
    };
    let wrong: Vec<_> = programs.iter().filter(|code| effect(code) != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn python_that_only_prints_is_a_read() {
    let programs = [
        "import sys; print(sys.version_info, 2 ** 0.5)",
        "import json,sys; print(json.dumps(json.load(sys.stdin)['a'], indent=2))",
        "import tomllib; print(tomllib.load(open('pyproject.toml', 'rb'))['project'])",
        "from pathlib import Path; print(len(Path('a').read_text().splitlines()))",
        "\nimport json\nwith open('数据.json', encoding='utf-8') as f:\n  for k, v in json.load(f).items():\n    print(f'{k:>9} {v}')\n",
        "print('os.remove(a)')",
    ];
    judged("python3 -c", Effect::Read, &programs);
}

#[test]
fn any_other_python_is_unknown() {
    let programs = [
        "open('a', 'w')",
        "open('a', mode='a')",
        "open('a', 'r' '+')",
        "open('a', 'r' + '+')",
        "open(*['a', 'w'])",
        "o = open; o('a', 'w')",
        "import app",
        "if 1: import app",
        "from . import app",
        "from os import *",
        "from os import remove as print; print('a')",
        "import os; os.replace('a', 'b')",
        "import os; os . remove('a')",
        "import os; (os.\nremove('a'))",
        "import os; os.system('rm a')",
        "from os import system; system('rm a')",
        "from pathlib import Path; Path('a').open('w')",
        "__import__('os').remove('a')",
        "import os; getattr(os, 'remove')('a')",
        "exec('import app')",
        "ｅxec('import app')",
        "import os; print(f'{os.remove(\"a\")}')",
        "import os; print(f'{a:{os.remove(b)}}')",
        "import os # '\nos.remove(a) # '",
        "import os; '''a'b'''; os.remove(a); '''c'd'''",
    ];
    judged("python3 -c", Effect::Unknown, &programs);
    judged("python3 -i -c", Effect::Unknown, &["print(1)"]);
    assert_eq!(analyze("python3 -c \"print($x)\"", ShellDialect::Bash, &[]).effect, Effect::Unknown);
}

#[test]
fn javascript_that_only_prints_is_a_read() {
    let programs = [
        "process.versions.node",
        "require('./package.json').scripts['test:unit']",
        "const pkg = require('./package.json'); console.log(Object.keys(pkg.dependencies).join('\\n'))",
        "JSON.parse(require('fs').readFileSync('a.json', 'utf8')).items.map(x => x.name)[0]",
    ];
    judged("node -p", Effect::Read, &programs);
}

#[test]
fn any_other_javascript_is_unknown() {
    let programs = [
        "require('./build.js')",
        "require('fs').rmSync('a')",
        "require('fs')['rmSync']('a')",
        "require('fs').readFileSync('a', {flag: 'w'})",
        "const f = require('fs'); f.rmSync('a')",
        "fs.rmSync('a')",
        "[...fs.rmSync('a')]",
        "if (0) { const fs = 1 } fs.rmSync('a')",
        "process.kill(1)",
        "const p = process; p.kill(1)",
        "import('./build.js')",
        "fetch('http://localhost/reset')",
        "eval('run()')",
        "JSON.parse.constructor('run()')()",
        "JSON.parse['constr' + 'uctor']('run()')()",
        "const {'constructor': c} = JSON.parse; c('run()')()",
        "const constructor = 1; const {constructor: c} = JSON.parse; c('run()')()",
        "`${fs.rmSync('a')}`",
        "/'/; fs.rmSync(a); /'/",
    ];
    judged("node -e", Effect::Unknown, &programs);
    judged("node -r ./x -e", Effect::Unknown, &["1"]);
}
