//! Serves staged folders on the loopback address.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use percent_encoding::percent_decode_str;

use crate::scenario::names::is_plain_path;

const MAX_REQUEST_BYTES: u64 = 32 << 10;

/// A server that stops when dropped.
#[derive(Debug)]
pub struct Server {
    pub address: SocketAddr,
    stopped: Arc<AtomicBool>,
}

impl Server {
    pub fn start(root: PathBuf) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let server = Self { address: listener.local_addr()?, stopped: Arc::default() };
        let stopped = Arc::clone(&server.stopped);
        std::thread::spawn(move || {
            for client in listener.incoming().flatten().take_while(|_| !stopped.load(Ordering::Relaxed)) {
                // A thread each, since a loader may leave one response unread and ask for the next.
                let root = root.clone();
                std::thread::spawn(move || answer(&client, &root));
            }
        });
        Ok(server)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::Relaxed);
        let _wakes_the_listener = TcpStream::connect(self.address);
    }
}

fn answer(mut client: &TcpStream, root: &Path) -> io::Result<()> {
    let mut reader = BufReader::new(client.take(MAX_REQUEST_BYTES));
    let mut head = Vec::new();
    while reader.read_until(b'\n', &mut head)? > 2 {}
    let mut headers = [httparse::EMPTY_HEADER; 32];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(&head).map_err(io::Error::other)?;
    let target = request.path.and_then(|target| target.split('?').next()?.strip_prefix('/')).unwrap_or_default();
    let path = percent_decode_str(target).decode_utf8_lossy();
    let inside = is_plain_path(&path) && !path.contains(['\\', ':']);
    let (status, body) = match inside.then(|| std::fs::read(root.join(&*path))) {
        Some(Ok(body)) => ("200 OK", body),
        _ => ("404 Not Found", Vec::new()),
    };
    let mut response =
        format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len()).into_bytes();
    if request.method != Some("HEAD") {
        response.extend(body);
    }
    client.write_all(&response)
}
