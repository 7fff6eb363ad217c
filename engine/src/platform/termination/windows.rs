//! Ctrl-C, a closing console, logging off and shutting down.
//!
//! For all but Ctrl-C, Windows ends the process as soon as the handler returns. So the handlers run on other threads
//! than the game's, and wait there until the game has ended.
#![expect(unsafe_code, reason = "winit does not pass on the end of a session")]

use std::{io, mem, ptr, thread, time::Duration};

use windows_sys::{
    Win32::{
        Foundation::{HWND, LPARAM, LRESULT, WPARAM},
        System::{
            Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler},
            LibraryLoader::GetModuleHandleW,
        },
        UI::WindowsAndMessaging::{
            CreateWindowExW, DefWindowProcW, DispatchMessageW, GetMessageW, RegisterClassW, WM_ENDSESSION,
            WNDCLASSW,
        },
    },
    core::BOOL,
    w,
};

use super::STATE;

const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Installs the console handler, and starts the thread that waits for the end of the session.
pub(super) fn listen() -> io::Result<()> {
    // SAFETY: the handler is a plain function of the right signature.
    if unsafe { SetConsoleCtrlHandler(Some(on_console_event), 1) } == 0 {
        return Err(io::Error::last_os_error());
    }
    thread::Builder::new().name("fanlight-session".into()).spawn(run_hidden_window).map(drop)
}

/// Asks the running games to end, and blocks until they have.
fn end_games() {
    STATE.request();
    while STATE.has_games() {
        thread::sleep(POLL_INTERVAL);
    }
}

/// Handles a console event. Returning false passes the event to the default handler, which ends the process.
extern "system" fn on_console_event(event: u32) -> BOOL {
    if matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT) {
        return STATE.request().into();
    }
    end_games();
    false.into()
}

/// Runs the message loop of a hidden window. A program that has loaded user32 hears of a session's end only through a
/// top-level window.
fn run_hidden_window() {
    let name = w!("fanlight-session");

    // SAFETY: all zeros are a valid `WNDCLASSW` and `MSG`, `name` is static and terminated, and the other pointers may
    // be null.
    unsafe {
        let module = GetModuleHandleW(ptr::null());
        RegisterClassW(&WNDCLASSW {
            lpfnWndProc: Some(on_message),
            hInstance: module,
            lpszClassName: name,
            ..mem::zeroed()
        });
        CreateWindowExW(0, name, name, 0, 0, 0, 0, 0, ptr::null_mut(), ptr::null_mut(), module, ptr::null());

        let mut message = mem::zeroed();
        while GetMessageW(&mut message, ptr::null_mut(), 0, 0) > 0 {
            DispatchMessageW(&message);
        }
    }
}

unsafe extern "system" fn on_message(window: HWND, message: u32, word: WPARAM, long: LPARAM) -> LRESULT {
    // With a `word` of zero, another program has called the logoff off.
    if message == WM_ENDSESSION && word != 0 {
        end_games();
        return 0;
    }
    // SAFETY: the arguments are those that Windows has passed.
    unsafe { DefWindowProcW(window, message, word, long) }
}
