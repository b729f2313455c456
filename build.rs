//! Link options that shorten start-up, which is most of what a small call costs.

use std::env::var;
use std::path::Path;
use std::process::Command;

const FUNCTION_ORDER: &str = "link/start-up.ld";

fn main() {
    println!("cargo::rerun-if-changed={FUNCTION_ORDER}");
    if var("TARGET") != var("HOST")
        || !var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu"))
    {
        return;
    }
    // With the unwinder linked in, there is one shared library fewer to load.
    println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    // Packed relocations spare the loader a table of 1.4 MB. It understands them from glibc 2.36.
    link_if_possible("-Wl,-z,pack-relative-relocs");
    if let (Ok("release"), Ok(script)) = (
        var("PROFILE").as_deref(),
        std::path::absolute(FUNCTION_ORDER),
    ) {
        // Not every linker can insert a script into its own.
        link_if_possible(&format!("-T{}", script.display()));
    }
}

fn link_if_possible(argument: &str) {
    if runs_when_linked_with(argument) == Some(true) {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
}

/// Tries `argument` on an empty program, with the linker and the flags of this build.
#[expect(clippy::disallowed_methods, reason = "a build script has no workspace")]
fn runs_when_linked_with(argument: &str) -> Option<bool> {
    let program = Path::new(&var("OUT_DIR").ok()?).join("probe");
    let source = program.with_extension("rs");
    std::fs::write(&source, "fn main() {}").ok()?;
    let mut rustc = Command::new(var("RUSTC").ok()?);
    rustc.args(
        var("CARGO_ENCODED_RUSTFLAGS")
            .ok()?
            .split_terminator('\x1f'),
    );
    rustc.args(var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc
        .arg(format!("-Clink-arg={argument}"))
        .arg(source)
        .arg("-o")
        .arg(&program);
    Some(
        rustc.output().ok()?.status.success()
            && Command::new(program).output().ok()?.status.success(),
    )
}
