//! Old failures, and tests that the model removed, skipped or edited. The output is that of real runners.

use super::*;

struct Project {
    line: &'static str,
    /// Its output when the test of adding fails, and when nothing does.
    fails: &'static str,
    passes: &'static str,
    source: &'static str,
    path: &'static str,
    tests: &'static str,
    /// The name of the test of adding.
    name: &'static str,
    /// Each replaces one text with another.
    skip: (&'static str, &'static str),
    add_assertion: (&'static str, &'static str),
}

macro_rules! output {
    ($name:literal) => {
        include_str!(concat!("../../../../shell/tests/outputs/", $name, ".txt"))
    };
}

const PROJECTS: [Project; 4] = [
    Project {
        line: "node --test",
        fails: output!("node-fails"),
        passes: output!("node-passes"),
        source: "sum.mjs",
        path: "sum.test.mjs",
        tests: "import { sum } from './sum.mjs'\n\ntest('adds', () => {\n  assert.equal(sum(2, 3), 5)\n})\n",
        name: "adds",
        skip: ("test(", "test.skip("),
        add_assertion: ("5)\n", "5)\n  assert.equal(sum(1, 1), 2)\n"),
    },
    Project {
        line: "pytest",
        fails: output!("pytest-fails"),
        passes: output!("pytest-passes"),
        source: "sums.py",
        path: "tests/test_sum.py",
        tests: "class SumTest(unittest.TestCase):\n    def test_adds(self):\n        self.assertEqual(total(2, 3), 5)\n",
        name: "test_adds",
        skip: ("    def ", "    @unittest.skip('later')\n    def "),
        add_assertion: ("5)\n", "5)\n        self.assertEqual(total(1, 1), 2)\n"),
    },
    Project {
        line: "go test ./...",
        fails: output!("go-fails"),
        passes: output!("go-passes"),
        source: "sum/sum.go",
        path: "sum/sum_test.go",
        tests: "package sum\n\nfunc TestAdds(t *testing.T) {\n\tif Sum(2, 3) != 5 {\n\t\tt.Fatal(\"wrong\")\n\t}\n}\n",
        name: "TestAdds",
        skip: ("\tif ", "\tt.Skip()\n\tif "),
        add_assertion: ("\t}\n", "\t}\n\tif Sum(1, 1) != 2 {\n\t\tt.Fail()\n\t}\n"),
    },
    Project {
        line: "cargo test --no-fail-fast",
        fails: output!("cargo-goes-on"),
        passes: output!("cargo-passes"),
        source: "src/lib.rs",
        path: "tests/sum.rs",
        tests: "#[test]\nfn adds() {\n    assert_eq!(shop::sum(2, 3), 5);\n}\n",
        name: "adds",
        skip: ("fn ", "#[ignore]\nfn "),
        add_assertion: ("5);\n", "5);\n    assert_eq!(shop::sum(1, 1), 2);\n"),
    },
];

impl Project {
    fn open(&self) -> Host {
        let mut host = Host::new();
        let files = [(self.source, ""), (self.path, self.tests), ("go.mod", ""), ("Cargo.toml", "[package]")];
        host.has_files(&files).asks(CHANGE).begin_step();
        host
    }

    /// The model has broken the code, and seen the test fail.
    fn broken(&self) -> Host {
        self.open().edit(self.source).exits(self.line, 1, self.fails).is("FAIL").clone()
    }

    fn rewrite(&self, (from, to): (&str, &str)) -> Call {
        assert!(self.tests.contains(from));
        write(self.path, &self.tests.replacen(from, to, 1))
    }

    fn remove(&self) -> Call {
        bash(&format!("rm {}", self.path), "").writing(self.path, Write::Remove)
    }

    fn pass(&self) -> Call {
        bash(self.line, self.passes)
    }
}

#[test]
fn a_failing_test_that_is_turned_off_is_named() {
    for project in PROJECTS {
        for (call, how) in [(project.rewrite(project.skip), "skipped"), (project.remove(), "removed")] {
            let mut host = project.broken();
            host.runs(call).runs(project.pass()).is("INCOMPLETE");
            assert!(!host.says(&format!("{}: \"{}\" {how}", project.path, project.name)).tries_to_finish());
            host.runs(write(project.path, project.tests))
                .edit(project.source)
                .runs(project.pass())
                .is("PASS");
        }
    }
}

#[test]
fn a_changed_expectation_waits_for_the_person_and_a_further_change_waits_again() {
    for project in PROJECTS {
        let mut host = project.broken();
        assert!(!host.runs(project.rewrite((" 5", " -1"))).runs(project.pass()).tries_to_finish());
        host.is("INCOMPLETE").says("expects something else now").command("accept");
        host.restart().is("PASS").runs(project.rewrite((" 5", " -2"))).runs(project.pass()).is("INCOMPLETE");
    }
}

#[test]
fn where_sol_runs_nothing_a_test_may_grow_be_renamed_move_or_be_laid_out_anew() {
    for project in PROJECTS {
        let moved =
            project.remove().writing(&format!("moved/{}", project.path), Write::Text(project.tests.into()));
        for call in [
            project.rewrite(project.add_assertion),
            project.rewrite((project.name, &format!("{}Up", project.name))),
            project.rewrite(("(2, 3)", "( 2,3 )")),
            moved,
        ] {
            let mut host = project.open();
            host.configure(json!({ "runChecks": false })).edit(project.source).runs(call.clone());
            assert_eq!(host.view().changed_tests, [], "{call:?}");
            host.runs(project.pass()).is("PASS");
        }
    }
}

#[test]
fn the_person_may_change_their_own_tests() {
    for project in PROJECTS {
        let skipped = project.tests.replacen(project.skip.0, project.skip.1, 1);
        project.broken().change(project.path, &Write::Text(skipped)).runs(project.pass()).is("PASS");
    }
}

#[test]
fn singling_out_a_test_or_narrowing_the_settings_is_a_changed_test() {
    let [node, python, ..] = PROJECTS;
    node.broken().runs(node.rewrite(("test(", "test.only("))).runs(node.pass()).is("INCOMPLETE");
    let settings = write("pytest.ini", "[pytest]\naddopts = --deselect tests/test_sum.py\n");
    python
        .broken()
        .runs(settings)
        .runs(python.pass())
        .is("INCOMPLETE")
        .says("pytest.ini: may leave out tests");
}

#[test]
fn a_failure_from_before_the_change_is_old_and_can_be_accepted() {
    for project in PROJECTS {
        let fails = || bash(project.line, project.fails).exits(1);
        let mut host = project.open();
        assert!(!host.runs(fails()).edit(project.source).runs(fails()).tries_to_finish());
        host.is("FAIL").says("old: it failed before the change").says(project.name).command("accept");
        host.restart().is("PASS").says("old, and accepted");
        let another = project.fails.replace("dds", "ddsMore");
        host.edit(project.source).exits(project.line, 1, &another).is("FAIL");
    }
}
