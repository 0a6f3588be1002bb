//! The options of the runners that have more than the common ones.

use crate::checks::arguments::{NO_OPTIONS, Options};

pub const JEST: Options = Options {
    neutral: "-i -b -w= --logHeapUsage --no-file-parallelism --pool=",
    narrower: "--selectProjects= --dir=",
    runs_nothing: "-v",
    directory: "--root= --rootDir=",
    rewrites: "-u",
    ..NO_OPTIONS
};

pub const VITEST: Options = Options { neutral: "--no-file-parallelism --pool=", watches: "-w", ..JEST };

pub const MOCHA: Options = Options {
    neutral: "-R= -r= --require= -b -t= --recursive",
    narrower: "-f=",
    watches: "-w",
    ..NO_OPTIONS
};

pub const NODE: Options = Options {
    neutral: "--test-reporter= --test-concurrency= --test-timeout= --import= --require= -r= --loader= \
        --no-warnings --experimental-strip-types --experimental-test-coverage -A --allow-all",
    rewrites: "--test-update-snapshots -u",
    ..NO_OPTIONS
};

pub const PLAYWRIGHT: Options = Options { neutral: "--trace= --browser=", rewrites: "-u", ..NO_OPTIONS };

pub const TSC: Options = Options {
    neutral: "-b --build --incremental",
    different: "-p= --project=",
    runs_nothing: "-v --listFilesOnly --noCheck --clean --dry",
    watches: "-w",
    ..NO_OPTIONS
};

pub const BUNDLER: Options =
    Options { neutral: "--mode= --outDir= -c", runs_nothing: "-v", watches: "-w --serve", ..NO_OPTIONS };

pub const ESLINT: Options = Options { neutral: "--ext= -f=", ..NO_OPTIONS };

pub const SHORT_WRITE: Options = Options { neutral: "-c -l -d", rewrites: "-w -i", ..NO_OPTIONS };

pub const PYTEST: Options = Options {
    neutral: "-xvs -xv -xq -vs -sv -svv -xvv -vx -qx -l -r= -n= -p= -W= --tb= --maxfail= --durations= \
        --capture= --no-header --no-summary --disable-warnings --showlocals --cov-report= --no-cov \
        --junitxml= --junit-xml= --log-cli-level= --ff --failed-first --exitfirst --dist= --import-mode=",
    narrower: "-m= --deselect= --ignore-glob= -o=",
    wider: "--doctest-modules --runslow --run-slow --cov --cov-fail-under=",
    runs_nothing: "--co --collectonly --fixtures --markers --setup-only --setup-plan",
    watches: "-f --looponfail",
    ..NO_OPTIONS
};

pub const UNITTEST: Options = Options {
    neutral: "-b -f --buffer --keepdb --noinput --no-input",
    narrower: "-p= --pattern=",
    ..NO_OPTIONS
};

pub const CARGO: Options = Options {
    neutral: "--nocapture --no-capture --show-output --test-threads= --message-format= --color= --target-dir= \
        --release --exact --status-level= --allow-dirty --allow-staged --no-deps",
    narrower: "-p= --package= --test= --bin= --skip= -E= -A=",
    different: "--ignored --no-default-features --manifest-path= --example= --bench=",
    wider: "--workspace --all --all-features --all-targets --features= -F= --include-ignored --target= -D= -W=",
    runs_nothing: "--no-run",
    ..NO_OPTIONS
};

pub const GO: Options = Options {
    neutral: "-count= -timeout= -cover -coverprofile= -covermode= -coverpkg= -json -failfast -p= -parallel= \
        -shuffle= -o= -mod= -ldflags= -trimpath -benchmem",
    narrower: "-run= -skip=",
    different: "-bench= -fuzz=",
    wider: "-race -tags=",
    directory: "-C=",
    runs_nothing: "-list= -n -c",
    rewrites: "-update",
    ..NO_OPTIONS
};

pub const DOTNET: Options = Options {
    neutral: "--no-restore --nologo -v= --logger= -l= -c= --configuration= --collect=",
    runs_nothing: "-t",
    ..NO_OPTIONS
};

pub const RSPEC: Options =
    Options { neutral: "-f= -b --order=", narrower: "-e= --example= -n=", ..NO_OPTIONS };

pub const RUBOCOP: Options = Options { rewrites: "-a -A -x --auto-correct", ..NO_OPTIONS };

pub const PHPUNIT: Options = Options {
    neutral: "--testdox --stop-on-failure --coverage-text",
    narrower: "--testsuite= --group=",
    runs_nothing: "--list-suites --list-groups",
    ..NO_OPTIONS
};

pub const CTEST: Options = Options {
    neutral: "--output-on-failure -V -VV -C= --test-dir= --config=",
    narrower: "-R= -E= -L= --target=",
    runs_nothing: "-N --show-only",
    ..NO_OPTIONS
};

pub const NINJA: Options = Options { neutral: "-C= -k=", runs_nothing: "-n -t=", ..NO_OPTIONS };

pub const COMPILER: Options = Options {
    neutral: "-o= -O= -g -W= -I= -L= -l= -std= -d= -cp= -c",
    runs_nothing: "-E -M -MM -v --print= --explain= -dumpversion -dumpmachine",
    ..NO_OPTIONS
};

pub const BAZEL: Options =
    Options { neutral: "--test_output= --keep_going -k", runs_nothing: "--nobuild", ..NO_OPTIONS };
