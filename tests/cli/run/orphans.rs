//! Commands on a system that lets no process adopt orphans, as macOS does not.

use std::process::{Child, Stdio};

use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W};
use serde_json::{Value, json};

use super::Pulse;
use crate::sandbox::Sandbox;

/// Leaves a process in the command's group that ignores SIGTERM.
const LEFTOVER: &str = "exec 3>pulse; sh -c 'trap \"\" TERM; echo >&3; sleep 600' &";

/// Makes `prctl` fail in this thread and in the processes that it starts.
#[expect(unsafe_code)]
fn refuse_prctl() {
    let step = |code: u32, skip_unless_equal, k| libc::sock_filter {
        code: code as u16,
        jt: 0,
        jf: skip_unless_equal,
        k,
    };
    let mut steps = [
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        step(BPF_JMP | BPF_JEQ | BPF_K, 1, libc::SYS_prctl as u32),
        step(BPF_RET, 0, libc::SECCOMP_RET_ERRNO | libc::EINVAL as u32),
        step(BPF_RET, 0, libc::SECCOMP_RET_ALLOW),
    ];
    let filter = libc::sock_fprog {
        len: steps.len() as u16,
        filter: steps.as_mut_ptr(),
    };
    rustix::thread::set_no_new_privs(true).unwrap();
    let mode = libc::c_ulong::from(libc::SECCOMP_MODE_FILTER);
    // SAFETY: the filter and its steps outlive the call, which copies them.
    let status = unsafe { libc::prctl(libc::PR_SET_SECCOMP, mode, &filter) };
    assert_eq!(status, 0);
}

fn start(sandbox: &Sandbox, args: &[&str]) -> Child {
    let mut command = sandbox.command(args);
    let starter = std::thread::spawn(move || {
        refuse_prctl();
        command.stdout(Stdio::piped()).spawn().unwrap()
    });
    starter.join().unwrap()
}

#[test]
fn a_timeout_ends_the_whole_group() {
    let sandbox = Sandbox::new();
    let pulse = Pulse::new(&sandbox);
    let script = format!("{LEFTOVER} sleep 600");
    let mut at = start(&sandbox, &["--json", "run", &script, "--timeout", "2s"]);
    let pulse = pulse.begun();
    assert_eq!(at.wait().unwrap().code(), Some(124));
    Pulse::assert_stops(&pulse);
}

#[test]
fn what_a_command_leaves_behind_is_a_job() {
    let sandbox = Sandbox::new();
    let pulse = Pulse::new(&sandbox);
    let at = start(&sandbox, &["--json", "run", LEFTOVER]);
    let pulse = pulse.begun();
    let reply: Value = serde_json::from_slice(&at.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(reply["exit_code"], json!(0));
    sandbox.json(&["job", "kill", "1"]);
    Pulse::assert_stops(&pulse);
}
