//! Computers that lack a GPU, sit behind a proxy, or have another kind of disk.

use std::io::Read;
use std::net::{TcpListener, TcpStream};

use crate::{Shell, invented};

#[cfg(not(feature = "cuda"))]
#[test]
fn bench_fails_without_the_gpu_that_it_was_asked_to_check() {
    Shell::new().fails("bench --pairs 0 --device cuda", "built without its `cuda` feature");
}

#[test]
fn a_download_goes_through_a_socks_proxy() {
    let shell = Shell::new();
    shell.write("in.jsonl", &invented(0..1));
    // It is the endpoint too, so that a request that ignores the proxy also ends here.
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = proxy.local_addr().unwrap();
    let first_byte = std::thread::spawn(move || {
        let mut byte = [0];
        proxy.accept().unwrap().0.read_exact(&mut byte).map(|()| byte[0]).ok()
    });
    let mut command = shell.command("predict in.jsonl --encoder someone/tiny");
    command.env("HF_HUB_CACHE", shell.0.path()).env("HF_ENDPOINT", format!("http://{address}"));
    command.env("ALL_PROXY", format!("socks5://{address}")).env("NO_PROXY", "");
    let output = command.env_remove("HF_HUB_OFFLINE").env_remove("HF_TOKEN").output().unwrap();
    if !first_byte.is_finished() {
        // Ends the wait, where nothing came.
        TcpStream::connect(address).ok();
    }
    assert_eq!(first_byte.join().unwrap(), Some(5), "SOCKS begins with its version: {output:?}");
}

/// As on FAT or SMB under macOS. strace makes the call fail.
#[cfg(target_os = "linux")]
#[test]
fn files_are_made_on_a_disk_that_cannot_rename_without_replacing() {
    let shell = Shell::new();
    for line in ["init new.clausa", "copy new.clausa copy.clausa"] {
        let output = std::process::Command::new("strace")
            .args(["-e", "trace=renameat2", "-e", "inject=renameat2:error=EOPNOTSUPP", "-f"])
            .arg(env!("CARGO_BIN_EXE_clausa"))
            .args(line.split(' '))
            .current_dir(&shell.0)
            .env("CLAUSA_HOME", shell.0.path().join("home"))
            .output()
            .expect("scripts/test installs strace");
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && said.contains("INJECTED"), "{line}: {said}");
    }
    assert!(shell.ok("doctor copy.clausa").0.contains("is sound"));
}
