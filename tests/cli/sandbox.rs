//! A fresh workspace with a home of its own, and ways to call `at` there.
#![allow(dead_code, reason = "a toolbox for the tests beside it")]

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use serde_json::Value;

pub const AT: &str = env!("CARGO_BIN_EXE_at");

/// Compares a text with its file in `snapshots/`, which is named after the test.
macro_rules! snapshot {
    ($text:expr) => {
        insta::with_settings!({ snapshot_path => concat!(env!("CARGO_MANIFEST_DIR"), "/snapshots"), omit_expression => true }, {
            insta::assert_snapshot!($text);
        })
    };
}
pub(crate) use snapshot;

/// Settings for a property test: the same `cases` on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

pub struct Sandbox {
    _temporary: tempfile::TempDir,
    /// Holds the workspace, the home folder and the state.
    pub base: PathBuf,
    pub root: PathBuf,
    /// Where calls start.
    pub cwd: PathBuf,
    pub env: BTreeMap<&'static str, OsString>,
}

impl Sandbox {
    pub fn new() -> Self {
        let temporary = tempfile::tempdir().unwrap();
        let base = temporary.path().canonicalize().unwrap();
        let root = base.join("ws");
        fs::create_dir_all(root.join(".git")).unwrap();
        fs::create_dir(base.join("home")).unwrap();
        let env = BTreeMap::from([
            ("PATH", std::env::var_os("PATH").unwrap()),
            ("HOME", base.join("home").into()),
            ("AT_STATE_DIR", base.join("state").into()),
        ]);
        Self {
            _temporary: temporary,
            cwd: root.clone(),
            base,
            root,
            env,
        }
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::new();
        for (path, content) in files {
            sandbox.put(path, content);
        }
        sandbox
    }

    pub fn put(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn link(&self, path: impl AsRef<Path>, target: impl AsRef<Path>) {
        std::os::unix::fs::symlink(target, self.root.join(path)).unwrap();
    }

    pub fn bytes(&self, path: impl AsRef<Path>) -> Vec<u8> {
        fs::read(self.root.join(path)).unwrap()
    }

    pub fn get(&self, path: impl AsRef<Path>) -> String {
        String::from_utf8(self.bytes(path)).unwrap()
    }

    /// Every regular file in the workspace, with its content.
    pub fn tree(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let entries = ignore::WalkBuilder::new(&self.root)
            .standard_filters(false)
            .build()
            .flatten();
        let files = entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
        files
            .map(|file| {
                (
                    file.path().strip_prefix(&self.root).unwrap().into(),
                    self.bytes(file.path()),
                )
            })
            .collect()
    }

    /// Writes the user's configuration file.
    pub fn configure(&mut self, toml: &str) {
        fs::write(self.base.join("user.toml"), toml).unwrap();
        self.env
            .insert("AT_CONFIG", self.base.join("user.toml").into());
    }

    /// Any program, in the sandbox's folder and environment, with stdin closed.
    pub fn program(&self, program: impl AsRef<Path>, args: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .args(args)
            .current_dir(&self.cwd)
            .env_clear()
            .envs(&self.env)
            .stdin(Stdio::null());
        command
    }

    /// `at`, for a test that needs its own pipes or a running process.
    pub fn command(&self, args: &[&str]) -> Command {
        self.program(AT, args)
    }

    pub fn run(&self, args: &[&str]) -> Output {
        self.command(args).output().unwrap()
    }

    pub fn run_with(&self, args: &[&str], stdin: impl AsRef<[u8]>) -> Output {
        let mut command = assert_cmd::Command::from_std(self.command(args));
        command
            .write_stdin(stdin.as_ref())
            .timeout(Duration::from_secs(120))
            .output()
            .unwrap()
    }

    /// The `--json` reply, whatever its outcome.
    pub fn json(&self, args: &[&str]) -> Value {
        parse(&self.run(&[&["--json"], args].concat()))
    }

    pub fn json_with(&self, args: &[&str], stdin: impl AsRef<[u8]>) -> Value {
        parse(&self.run_with(&[&["--json"], args].concat(), stdin))
    }

    /// The `--json` reply of a call that must succeed.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> Value {
        succeeded(self.json(args))
    }

    #[track_caller]
    pub fn ok_with(&self, args: &[&str], stdin: impl AsRef<[u8]>) -> Value {
        succeeded(self.json_with(args, stdin))
    }

    /// The `field` of each of a file's `parts`, end to end, from following `next` until there is none.
    pub fn pages_joined(&self, args: &[&str], parts: &str, field: &str) -> String {
        let (mut joined, mut next) = (String::new(), serde_json::Map::new());
        loop {
            let flags: Vec<_> = next
                .iter()
                .map(|(name, value)| format!("--{name}={}", value.to_string().trim_matches('"')))
                .collect();
            let reply = self.ok(&args
                .iter()
                .copied()
                .chain(flags.iter().map(String::as_str))
                .collect::<Vec<_>>());
            joined.extend(
                reply["files"][0][parts]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|part| part[field].as_str().unwrap()),
            );
            let Some(changed) = reply["next"].as_object() else {
                return joined;
            };
            next.extend(changed.clone());
        }
    }

    /// The `error` of a call that must fail with `code` and leave the workspace as it was.
    #[track_caller]
    pub fn fails(&self, code: &str, args: &[&str]) -> Value {
        self.failed(code, || self.json(args))
    }

    #[track_caller]
    pub fn fails_with(&self, code: &str, args: &[&str], stdin: impl AsRef<[u8]>) -> Value {
        self.failed(code, || self.json_with(args, stdin))
    }

    #[track_caller]
    fn failed(&self, code: &str, call: impl FnOnce() -> Value) -> Value {
        let before = self.tree();
        let reply = call();
        assert_eq!(
            (&reply["ok"], &reply["error"]["code"]),
            (&false.into(), &code.into()),
            "{reply}"
        );
        assert!(self.tree() == before, "a failed call changed the workspace");
        reply["error"].clone()
    }

    /// The call, its stdout, its stderr and its status as one text, for a snapshot.
    pub fn transcript(&self, args: &[&str]) -> String {
        self.describe(args, &self.run(args))
    }

    pub fn transcript_with(&self, args: &[&str], stdin: impl AsRef<[u8]>) -> String {
        self.describe(args, &self.run_with(args, stdin))
    }

    /// The transcripts of several calls, each given as words separated by spaces.
    pub fn session(&self, calls: &[&str]) -> String {
        calls
            .iter()
            .map(|call| self.transcript(&call.split(' ').collect::<Vec<_>>()))
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn describe(&self, args: &[&str], output: &Output) -> String {
        let words: Vec<_> = args
            .iter()
            .map(|word| at::internals::shell_word(word))
            .collect();
        let mut text = format!(
            "$ at {}\n{}",
            words.join(" "),
            String::from_utf8_lossy(&output.stdout)
        );
        text.extend(
            String::from_utf8_lossy(&output.stderr)
                .lines()
                .map(|line| format!("stderr| {line}\n")),
        );
        if !output.status.success() {
            text += &format!("{}\n", output.status);
        }
        text.replace(self.base.to_str().unwrap(), "<base>")
    }
}

#[track_caller]
fn parse(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap_or_else(|error| panic!("{error} in {output:?}"))
}

#[track_caller]
fn succeeded(reply: Value) -> Value {
    assert_eq!(reply["ok"], true, "{reply}");
    reply
}
