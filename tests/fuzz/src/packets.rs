//! Gives a stranger's packet to a host, to a guest, and to the screen that lists games.

use std::{cell::RefCell, io, rc::Rc};

use fanlight::{
    online::{OnlineScreen, Transport},
    prelude::*,
    testing::Headless,
};

thread_local! {
    /// Opening a machine hashes the program, which is too slow to do for each packet.
    static MACHINES: RefCell<[Option<(Headless, Inbox)>; 3]> = RefCell::default();
}

/// A transport that receives the packet that is put in it, and sends nothing.
#[derive(Clone, Default)]
struct Inbox(Rc<RefCell<Option<Vec<u8>>>>);

impl Transport for Inbox {
    fn host(&mut self, address: &str) -> io::Result<String> {
        Ok(address.into())
    }

    fn join(&mut self, address: &str) -> io::Result<String> {
        Ok(address.into())
    }

    fn browse(&mut self) -> Option<String> {
        Some(String::new())
    }

    fn send(&mut self, _: &str, packet: &[u8]) {
        assert!(packet.len() <= 256, "an answer to a stranger is longer than the shortest request");
    }

    fn receive(&mut self) -> Option<(String, Vec<u8>)> {
        Some(("stranger".into(), self.0.take()?))
    }

    fn close(&mut self) {}
}

fn open(role: usize) -> (Headless, Inbox) {
    let mut options = Options::default();
    options.online.host = (role == 0).then(String::new);
    options.online.join = (role == 1).then(String::new);
    options.online.code = Some("plum".into());

    let inbox = Inbox::default();
    let setup = move |game: &mut Game| {
        if role == 2 {
            game.push_state(OnlineScreen::new());
        }
        Ok(())
    };
    (Headless::open_online("Fuzz", &options, inbox.clone(), setup).unwrap(), inbox)
}

pub(crate) fn deliver(packet: &[u8]) {
    MACHINES.with_borrow_mut(|machines| {
        for (role, machine) in machines.iter_mut().enumerate() {
            let (test, inbox) = machine.get_or_insert_with(|| open(role));
            inbox.0.replace(Some(packet.into()));
            match test.run(1) {
                Ok(()) => {
                    assert!(!test.game().is_online() && !test.text().unwrap().contains("2 of 2 machines"))
                }
                Err(error) => {
                    assert!(error.to_string().contains("No host answers"), "{error}");
                    *machine = None;
                }
            }
        }
    });
}
