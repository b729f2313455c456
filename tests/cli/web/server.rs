//! A small HTTP server on loopback, which remembers what it was asked.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use rustls::{ServerConfig, ServerConnection, StreamOwned};
use url::Url;

/// A request as the server got it.
#[derive(Clone, Debug)]
pub struct Request {
    /// Such as `GET /path?query`.
    pub line: String,
    headers: Vec<(String, String)>,
}

impl Request {
    fn read(stream: &mut impl Read) -> io::Result<Self> {
        let mut lines = BufReader::new(stream).lines();
        let line = lines
            .next()
            .ok_or(io::ErrorKind::UnexpectedEof)??
            .replace(" HTTP/1.1", "");
        let pair = |line: String| {
            line.split_once(": ")
                .map(|(name, value)| (name.to_lowercase(), value.to_owned()))
        };
        Ok(Self {
            line,
            headers: lines.map_while(|line| pair(line.ok()?)).collect(),
        })
    }

    /// The path and query, or for a proxy the whole URL.
    pub fn target(&self) -> &str {
        self.line.split_once(' ').unwrap().1
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find(|(own, _)| own == name)
            .map(|(_, value)| &**value)
    }

    /// A value in the query.
    pub fn parameter(&self, name: &str) -> Option<String> {
        let url = Url::parse("http://localhost")
            .unwrap()
            .join(self.target())
            .unwrap();
        url.query_pairs()
            .find(|(own, _)| own == name)
            .map(|(_, value)| value.into_owned())
    }
}

/// What the server answers.
#[derive(Clone)]
pub struct Response {
    head: String,
    body: Vec<u8>,
    stalls: bool,
}

impl Response {
    pub fn status(status: u16) -> Self {
        Self {
            head: format!("HTTP/1.1 {status} Status\r\nConnection: close\r\n"),
            body: Vec::new(),
            stalls: false,
        }
    }

    pub fn of(content_type: &str, body: impl AsRef<[u8]>) -> Self {
        Self::status(200).body(content_type, body)
    }

    pub fn html(body: impl AsRef<[u8]>) -> Self {
        Self::of("text/html", body)
    }

    pub fn redirect(location: &str) -> Self {
        Self::status(302).header("Location", location)
    }

    pub fn body(self, content_type: &str, body: impl AsRef<[u8]>) -> Self {
        Self {
            body: body.as_ref().to_vec(),
            ..self.header("Content-Type", content_type)
        }
    }

    pub fn header(self, name: &str, value: &str) -> Self {
        Self {
            head: format!("{}{name}: {value}\r\n", self.head),
            ..self
        }
    }

    /// Keeps the connection open and silent after the body so far.
    pub fn stalling(self) -> Self {
        Self {
            stalls: true,
            ..self
        }
    }

    fn write(&self, stream: &mut (impl Read + Write)) -> io::Result<()> {
        let length = self.body.len() + usize::from(self.stalls);
        let head = format!("{}Content-Length: {length}\r\n\r\n", self.head);
        stream.write_all(&[head.as_bytes(), &self.body].concat())?;
        stream.flush()?;
        // Until the client hangs up.
        io::copy(stream, &mut io::sink()).map(drop)
    }
}

/// A server that runs until the tests end.
pub struct Server {
    pub address: SocketAddr,
    scheme: &'static str,
    seen: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    pub fn start(respond: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Self {
        Self::listen("http", move |mut stream, read_request| {
            respond(&read_request(&mut stream)?).write(&mut stream)
        })
    }

    pub fn always(response: Response) -> Self {
        Self::start(move |_| response.clone())
    }

    /// An HTTPS server, and the certificate that a client must trust.
    pub fn secure(response: Response) -> (Self, String) {
        let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let key = identity.signing_key.serialize_der().try_into().unwrap();
        let config = ServerConfig::builder_with_provider(
            rustls::crypto::aws_lc_rs::default_provider().into(),
        )
        .with_safe_default_protocol_versions()
        .and_then(|builder| {
            builder
                .with_no_client_auth()
                .with_single_cert(vec![identity.cert.der().clone()], key)
        });
        let config = Arc::new(config.unwrap());
        let server = Self::listen("https", move |stream, read_request| {
            let mut stream =
                StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), stream);
            read_request(&mut stream)?;
            response.write(&mut stream)
        });
        (server, identity.cert.pem())
    }

    /// A proxy that joins every `CONNECT` to `target`.
    pub fn tunnel_to(target: SocketAddr) -> Self {
        Self::listen("http", move |mut client, read_request| {
            read_request(&mut client)?;
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            let mut server = TcpStream::connect(target)?;
            let mut from_client = client.try_clone()?;
            let mut to_server = server.try_clone()?;
            thread::spawn(move || io::copy(&mut from_client, &mut to_server));
            io::copy(&mut server, &mut client).map(drop)
        })
    }

    fn listen(
        scheme: &'static str,
        serve: impl Fn(TcpStream, ReadRequest<'_>) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            address: listener.local_addr().unwrap(),
            scheme,
            seen: Arc::default(),
        };
        let seen = Arc::clone(&server.seen);
        let handle = Arc::new(move |stream| {
            let read_request = |mut stream: &mut dyn Read| {
                let request = Request::read(&mut stream)?;
                seen.lock().unwrap().push(request.clone());
                Ok(request)
            };
            serve(stream, &read_request)
        });
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let handle = Arc::clone(&handle);
                thread::spawn(move || handle(stream));
            }
        });
        server
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}://{}{path}", self.scheme, self.address)
    }

    pub fn requests(&self) -> Vec<Request> {
        self.seen.lock().unwrap().clone()
    }
}

/// Reads a request and remembers it.
type ReadRequest<'a> = &'a dyn Fn(&mut dyn Read) -> io::Result<Request>;
