//! `SIGINT`, `SIGTERM` and `SIGHUP`.
#![expect(
    unsafe_code,
    reason = "the standard library can neither read a signal's action nor redirect a stream"
)]

use std::{
    fs::File,
    io::{self, IsTerminal},
    mem::MaybeUninit,
    os::fd::{AsFd, AsRawFd, BorrowedFd},
    ptr, thread,
    time::Duration,
};

use signal_hook::{
    consts::{SIGHUP, SIGINT, SIGTERM},
    iterator::Signals,
    low_level::emulate_default_handler,
};

use super::STATE;

/// The time within which signals count as one request. `timeout`, systemd and a closing terminal each send two signals
/// together.
const BURST: Duration = Duration::from_millis(20);

/// Starts the thread that handles signals.
pub(super) fn listen() -> io::Result<()> {
    // `nohup` has the program ignore SIGHUP, so that it outlasts its terminal.
    let hangup = (!is_ignored(SIGHUP)).then_some(SIGHUP);
    let mut signals = Signals::new([SIGINT, SIGTERM].into_iter().chain(hangup))?;
    let were_terminals = [io::stdout().is_terminal(), io::stderr().is_terminal()];

    let listen = move || {
        while let Some(signal) = signals.forever().next() {
            thread::sleep(BURST);
            signals.pending().for_each(drop);

            for (stream, was_terminal) in
                [io::stdout().as_fd(), io::stderr().as_fd()].into_iter().zip(were_terminals)
            {
                // `println!` panics once its terminal or its pipe has closed, which would cut a state's `exit` short.
                if (was_terminal && !stream.is_terminal()) || is_broken_pipe(stream) {
                    discard(stream);
                }
            }

            // A second request, or one with no game running, ends the process as usual.
            if !STATE.request() {
                emulate_default_handler(signal).ok();
            }
        }
    };
    thread::Builder::new().name("fanlight-signals".into()).spawn(listen).map(drop)
}

/// Whether the process is set to ignore `signal`.
fn is_ignored(signal: libc::c_int) -> bool {
    let mut action = MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: with no new action, `sigaction` only writes the present one. All zeros are a valid `sigaction` too.
    unsafe {
        libc::sigaction(signal, ptr::null(), action.as_mut_ptr());
        action.assume_init().sa_sigaction == libc::SIG_IGN
    }
}

/// Whether the reader of `stream` has gone. Ctrl-C also ends the program that the output is piped to.
fn is_broken_pipe(stream: BorrowedFd) -> bool {
    let mut poll = libc::pollfd { fd: stream.as_raw_fd(), events: libc::POLLOUT, revents: 0 };
    // SAFETY: the pointer is to one `pollfd`.
    unsafe { libc::poll(&raw mut poll, 1, 0) };
    poll.revents & (libc::POLLERR | libc::POLLHUP) != 0
}

/// Redirects `stream` to `/dev/null`.
fn discard(stream: BorrowedFd) {
    if let Ok(sink) = File::options().write(true).open("/dev/null") {
        // SAFETY: both descriptors are open, and `dup2` leaves both open.
        unsafe { libc::dup2(sink.as_raw_fd(), stream.as_raw_fd()) };
    }
}
