//! Work that waits for the disk, overlapped with work that does not.

/// Runs `other` on a second thread while `main` runs here; or after it, if no thread is to be had.
pub fn side_by_side<A, B: Send>(main: impl FnOnce() -> A, other: impl Fn() -> B + Sync) -> (A, B) {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, &other);
        let result = main();
        (
            result,
            thread.map_or_else(
                |_| other(),
                |thread| {
                    thread
                        .join()
                        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                },
            ),
        )
    })
}
