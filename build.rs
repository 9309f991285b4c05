//! Settings that a manifest cannot hold.

#[allow(clippy::disallowed_methods, reason = "Cargo describes the target in the environment")]
fn main() {
    // Labs and pages are compiled into the binary, so a new or changed one must rebuild it.
    println!("cargo::rerun-if-changed=content");
    // Relocating a position-independent binary costs a hundred page faults at each start.
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With the unwinder linked in, there is one shared library less to load.
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
}
