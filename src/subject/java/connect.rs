//! Waits for the driver to connect, and tells it from anything else that finds the port.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::time::Duration;

const TOKEN_BYTES: usize = 16;
/// Callers that say nothing must not use up the suite's descriptors.
const MAX_CALLERS: usize = 32;

/// A loopback port, and the secret that the driver must send first.
pub struct Port {
    listener: TcpListener,
    pub number: u16,
    pub token: String,
}

impl Port {
    pub fn open() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let mut secret = [0; TOKEN_BYTES];
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self { number: listener.local_addr()?.port(), listener, token: hex::encode(secret) })
    }

    /// The first caller to send the token, or `None` once `give_up` says so. No caller holds up another.
    pub fn accept(&self, mut give_up: impl FnMut() -> bool) -> io::Result<Option<TcpStream>> {
        let mut callers = VecDeque::new();
        loop {
            match self.listener.accept() {
                Ok((socket, _)) => {
                    socket.set_nonblocking(true)?;
                    callers.push_front(socket);
                    callers.truncate(MAX_CALLERS);
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => std::thread::sleep(Duration::from_millis(2)),
                Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
                Err(error) => return Err(error),
            }
            let mut offered = [0; TOKEN_BYTES * 2];
            let has_token = |socket: &TcpStream| {
                socket.peek(&mut offered).is_ok_and(|length| offered[..length] == *self.token.as_bytes())
            };
            if let Some(mut socket) = callers.iter().position(has_token).and_then(|index| callers.remove(index)) {
                socket.set_nonblocking(false)?;
                socket.read_exact(&mut offered)?;
                return Ok(Some(socket));
            }
            if give_up() {
                return Ok(None);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::time::Instant;

    use super::*;

    #[test]
    fn idle_and_wrong_callers_do_not_hold_up_the_driver() {
        let port = Port::open().unwrap();
        let call = |text: &str| {
            let mut socket = TcpStream::connect((Ipv4Addr::LOCALHOST, port.number)).unwrap();
            socket.write_all(text.as_bytes()).unwrap();
            socket
        };
        let other = Port::open().unwrap().token;
        let _callers = [call(""), call(&port.token[..5]), call(&other), call(&format!("{}hello", port.token))];
        let start = Instant::now();
        let mut driver = port.accept(|| start.elapsed().as_secs() > 30).unwrap().unwrap();
        let mut rest = [0; 5];
        driver.read_exact(&mut rest).unwrap();
        assert_eq!(&rest, b"hello");
    }
}
