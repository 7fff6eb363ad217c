//! The samples, each machine a process, over UDP on the loopback interface.

use std::{
    fs::{self, File},
    io::Write,
    net::UdpSocket,
    path::Path,
    process::{Child, Stdio},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;
use tempfile::TempDir;

use crate::programs::{ARENA, LINESWEEPER, MINIMAL, assert_fails, command, succeed};

const POOR_LINK: &str = "--net-delay 60 --net-loss 5";

/// The seconds that anything may take.
const PATIENCE: u64 = 300;

/// A process, which is killed when the test ends.
struct Machine {
    child: Child,
    folder: TempDir,
}

impl Drop for Machine {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

pub(crate) fn free_address() -> String {
    UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string()
}

impl Machine {
    fn start(program: &str, flags: &str, prepare: impl Fn(&Path)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        prepare(folder.path());
        let mut command =
            command(program, folder.path(), &format!("--headless --size 320x180 --stats stats.json {flags}"));
        let [out, log] =
            ["out", "log"].map(|name| Stdio::from(File::create(folder.path().join(name)).unwrap()));
        Self { child: command.stdout(out).stderr(log).spawn().unwrap(), folder }
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap_or_default()
    }

    /// Waits for the process to end well, and returns its stats.
    #[track_caller]
    fn finish(&mut self) -> Value {
        wait_until(|| self.child.try_wait().unwrap().is_some());
        assert!(self.child.wait().unwrap().success(), "{}", self.read("log"));
        serde_json::from_str(&self.read("stats.json")).unwrap()
    }
}

#[track_caller]
fn wait_until(mut has_happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(PATIENCE);
    while !has_happened() {
        assert!(Instant::now() < deadline);
        thread::sleep(Duration::from_millis(20));
    }
}

/// Starts a match in which each machine has two bots. Only the host has options, for a short match of Arena.
fn start_match(program: &str, count: usize, flags: &str) -> Vec<Machine> {
    let address = free_address();
    let flags = format!("--bots 2 --code plum --record match.replay {POOR_LINK} {flags}");
    let shorten = |folder: &Path| {
        fs::create_dir(folder.join("arena")).unwrap();
        fs::write(folder.join("arena/options.ron"), "(version: 1, settings: (knockouts: 2, rounds: 1))")
            .unwrap();
    };
    let host =
        Machine::start(program, &format!("--host {address} --machines {count} --seed 3 {flags}"), shorten);
    let guests = (1..count).map(|_| Machine::start(program, &format!("--join {address} {flags}"), |_| {}));
    [host].into_iter().chain(guests).collect()
}

/// Plays these `ticks`, and checks that every machine and a replay end alike, and have printed the `verdict`.
fn assert_ends_alike(program: &str, count: usize, verdict: &str, ticks: u64) {
    let mut machines = start_match(program, count, &format!("--ticks {ticks}"));
    let stats = Vec::from_iter(machines.iter_mut().map(Machine::finish));
    for (machine, own) in machines.iter().zip(&stats) {
        assert_eq!((&own["checksum"], own["ticks"].as_u64()), (&stats[0]["checksum"], Some(ticks)));
        assert!(
            own["rollbacks"].as_u64().unwrap() > 50 && own["round_trip_ms"].as_f64().unwrap() >= 90.0,
            "{own}"
        );
        let printed = machine.read("out");
        assert!(printed.contains(verdict) && machines[0].read("out").ends_with(&printed), "{printed}");
        assert_eq!(machine.read("log"), "");
    }

    let guest = &machines[1];
    let printed = succeed(
        program,
        guest.folder.path(),
        "--headless --size 320x180 --replay match.replay --stats again.json",
    );
    let again: Value = serde_json::from_str(&guest.read("again.json")).unwrap();
    assert_eq!((&again["checksum"], printed), (&stats[0]["checksum"], guest.read("out")));
}

#[test]
fn two_machines_play_a_match_of_arena() {
    assert_ends_alike(ARENA, 2, "the champion", 2400);
}

#[test]
fn four_machines_play_a_match_of_arena() {
    assert_ends_alike(ARENA, 4, "the champion", 1800);
}

#[test]
fn two_machines_play_the_start_of_a_match_of_linesweeper() {
    assert_ends_alike(LINESWEEPER, 2, "points", 900);
}

#[test]
#[ignore = "tests/slow runs it"]
fn two_and_four_machines_play_a_match_of_linesweeper() {
    [2, 4].into_iter().for_each(|count| assert_ends_alike(LINESWEEPER, count, "the winner", 16_000));
}

#[test]
fn the_rest_play_on_alike_when_the_host_is_killed() {
    let mut machines = start_match(ARENA, 3, "--ticks 900");
    wait_until(|| {
        for machine in &mut machines {
            assert!(machine.child.try_wait().unwrap().is_none(), "{}", machine.read("log"));
        }
        machines[0].read("match.replay").lines().count() > 300
    });
    drop(machines.remove(0));

    let stats = Vec::from_iter(machines.iter_mut().map(Machine::finish));
    assert!(stats[0]["checksum"] == stats[1]["checksum"] && stats[0]["ticks"] == 900, "{stats:?}");
    assert!(machines.iter().all(|machine| machine.read("match.replay").contains("[0,\"Gone\"]")));
    assert!(machines.iter().any(|machine| machine.read("log").contains("machine 1 no longer answers")));
}

#[test]
fn a_host_prints_its_random_code_and_refuses_another_build() {
    let address = free_address();
    let host = Machine::start(LINESWEEPER, &format!("--host {address}"), |_| {});
    wait_until(|| host.read("out").ends_with('\n'));
    let printed = host.read("out");
    let code = printed.strip_prefix(&format!("Hosting at {address}, with the code ")).unwrap();

    // A program that is open for writing cannot be run, and another test's child could inherit it. So a shell copies it.
    let folder = host.folder.path();
    let mut shell = command("sh", folder, "-s").stdin(Stdio::piped()).spawn().unwrap();
    write!(shell.stdin.take().unwrap(), "cp '{LINESWEEPER}' other && echo >> other").unwrap();
    assert!(shell.wait().unwrap().success());
    let mut guest = command(
        folder.join("other").to_str().unwrap(),
        folder,
        &format!("--headless --join {address} --code {code}"),
    );
    assert_fails(&mut guest, 1, "different builds");
}

#[test]
fn bad_flags_and_addresses_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    for (program, flags, code, advice) in [
        (ARENA, "--join 127.0.0.1".into(), 2, "--code"),
        (ARENA, "--host 127.0.0.1 --machines 5".into(), 2, "2..=4"),
        (ARENA, "--host 127.0.0.1 --replay match.replay".into(), 2, "cannot be used with"),
        (ARENA, "--join 127.0.0.1:port --code plum".into(), 1, "\"127.0.0.1:port\" cannot be used"),
        (ARENA, format!("--host {}", taken.local_addr().unwrap()), 1, "cannot be used"),
        (MINIMAL, "--host 127.0.0.1".into(), 1, "no online play"),
    ] {
        assert_fails(&mut command(program, folder.path(), &format!("--headless {flags}")), code, advice);
    }
}

/// Broadcasts must not reach a real network, so this runs only in the namespace that `tests/slow` makes.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "tests/slow runs it"]
fn the_screen_lists_a_game_on_the_local_network() {
    use fanlight::{
        online::{OnlineScreen, Udp},
        prelude::*,
        testing::Headless,
    };

    let interfaces = fs::read_to_string("/proc/net/dev").unwrap();
    assert_eq!(interfaces.matches(':').count(), 1, "the network must have only the loopback interface");

    let _host = Machine::start(ARENA, "--host 0.0.0.0 --machines 3", |_| {});
    let [mut same, mut other] = [arena::TITLE, "Chess"].map(|title| {
        let setup = |game: &mut Game| {
            game.push_state(OnlineScreen::new());
            Ok(())
        };
        Headless::open_online(title, &Options::default(), Udp::default(), setup).unwrap()
    });
    wait_until(|| {
        [&mut other, &mut same].into_iter().for_each(|test| test.run(1).unwrap());
        same.text().unwrap().contains(":47810 (1 of 3)")
    });
    assert!(other.text().unwrap().contains("No games found"));
}
