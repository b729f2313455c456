//! Changes on overlayfs, across bind mounts, and where case is ignored. The mounts are private to
//! each test, which is passed over where the system cannot make them.

use crate::sandbox::{AT, Sandbox};

/// Runs `mount` and then `script` in a mount namespace of their own, and gives what the script prints.
/// In the script, `at` is quiet and `list` prints each file with its content.
fn with_mounts(sandbox: &Sandbox, mount: &str, script: &str) -> Option<String> {
    const MOUNTED: &str = "mounted\n";
    let script = format!(
        "at() {{ \"$0\" \"$@\" >&2; }}; list() {{ grep -r '' . | sort | tr '\\n' ' '; echo; }}
         set -e; {mount}; printf '{MOUNTED}'; {script}"
    );
    let flags = if rustix::process::geteuid().is_root() {
        "-m"
    } else {
        "-rm"
    };
    let output = sandbox
        .program("unshare", &[flags, "sh", "-c", &script, AT])
        .output()
        .ok()?;
    let printed = String::from_utf8(output.stdout).unwrap();
    let printed = printed.strip_prefix(MOUNTED)?;
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Some(printed.to_owned())
}

const OVERLAY: &str = "mkdir upper work merged
    mount -t overlay overlay -o lowerdir=lower,upperdir=upper,workdir=work,redirect_dir=nofollow merged
    cd merged; export AGENT_WORKSPACE=$PWD";

fn image() -> Sandbox {
    Sandbox::with(&[
        ("lower/src/a", "a\n"),
        ("lower/src/sub/b", "b\n"),
        ("lower/old/c", "c\n"),
        ("lower/f", "f\n"),
    ])
}

#[test]
fn folders_of_a_lower_layer_move_and_go_and_come_back() {
    let script =
        "at mv src lib; at rm -r old; at edit f f F; at write lib/a --append --content +; list
        at undo; at undo; at undo; at undo; list";
    if let Some(printed) = with_mounts(&image(), OVERLAY, script) {
        let expected =
            "./f:F ./lib/a:+ ./lib/a:a ./lib/sub/b:b \n./f:f ./old/c:c ./src/a:a ./src/sub/b:b \n";
        assert_eq!(printed, expected);
    }
}

/// The shell does here what `WatchedCall` does elsewhere, since the call must run beside the mount.
#[cfg(debug_assertions)]
#[test]
fn a_folder_that_was_moving_piece_by_piece_is_made_whole() {
    for call in ["mv src lib", "rm -r src"] {
        for pause in 4..12 {
            let script = format!(
                "mkfifo ../go ../events
                 AT_FAULT=watch \"$0\" {call} <../go 2>../events >/dev/null & exec 3>../go 4<../events
                 seen=0; while read event <&4; do
                     [ \"$event\" != pause ] || seen=$((seen + 1))
                     if [ $seen = {pause} ]; then kill -9 $!; break; fi
                     case $event in pause|synced*) echo >&3;; esac
                 done; wait
                 at pwd; [ -d src ] || at undo; list; ls -A"
            );
            if let Some(printed) = with_mounts(&image(), OVERLAY, &script) {
                let expected = "./f:f ./old/c:c ./src/a:a ./src/sub/b:b \nf\nold\nsrc\n";
                assert_eq!(printed, expected, "{call}, killed at {pause}");
            }
        }
    }
}

const BIND: &str = "mount --bind ../host.conf app.conf; mount --bind ../volume data/volume";

fn container() -> Sandbox {
    let sandbox = Sandbox::with(&[("app.conf", ""), ("d/f", "f\n"), ("data/volume/hidden", "")]);
    sandbox.put("../host.conf", "one\n");
    sandbox.put("../volume/kept", "kept\n");
    sandbox
}

#[test]
fn a_mounted_file_is_written_in_place_and_a_move_gets_across() {
    let sandbox = container();
    let script = "at edit app.conf one two; cat ../host.conf
        at mv d data/volume; cat ../volume/d/f
        at mv -f data/volume/d/f app.conf; cat ../host.conf
        at undo; at undo; at undo; list";
    if let Some(printed) = with_mounts(&sandbox, BIND, script) {
        assert_eq!(
            printed,
            "two\nf\nf\n./app.conf:one ./d/f:f ./data/volume/kept:kept \n"
        );
    }
}

#[test]
fn a_removal_does_not_reach_into_a_mount() {
    let script =
        "if at rm -r data; then echo removed; fi; if at rm app.conf; then echo removed; fi; list";
    if let Some(printed) = with_mounts(&container(), BIND, script) {
        assert_eq!(printed, "./app.conf:one ./d/f:f ./data/volume/kept:kept \n");
    }
}

/// It takes root, and the packages exfatprogs and exfat-fuse.
const EXFAT: &str = "truncate -s 8M ../image; mkfs.exfat ../image >&2
    mkdir ../exfat; mount -t exfat-fuse -o loop ../image ../exfat >&2
    cd ../exfat; trap 'cd ..; umount exfat' EXIT; export AGENT_WORKSPACE=$PWD
    mkdir src; echo a >src/a; echo r >readme.md";

#[test]
fn where_case_is_ignored_only_mv_changes_a_spelling() {
    let script = "at edit README.MD r R; at rm -r SRC; at undo; list
        at mv readme.md README.md; at mv SRC/a Src/A; list
        if at mv -f src/A SRC/A; then echo moved; fi
        if at cp -r src SRC/inner; then echo copied; fi
        at undo; at undo; at undo; list";
    if let Some(printed) = with_mounts(&Sandbox::new(), EXFAT, script) {
        let expected =
            "./readme.md:R ./src/a:a \n./README.md:R ./src/A:a \n./readme.md:r ./src/a:a \n";
        assert_eq!(printed, expected);
    }
}
