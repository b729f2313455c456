//! `at call`: a JSON request on each line of stdin, and its reply on a line of stdout.

use std::io::{self, Write};

use serde::Deserialize;
use serde_json::{Map, Value};

use super::lines::{self, Line};
use super::service::{Request, Service};
use crate::error::{About, Code, Error, Result};

/// The other names are those of tool calls in the model APIs.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Call {
    #[serde(alias = "name")]
    tool: String,
    #[serde(default, alias = "arguments", alias = "input")]
    args: Value,
}

/// Serves requests until stdin ends or nobody reads the replies.
pub fn serve(service: &Service) -> Result<()> {
    let (mut stdin, mut stdout) = (
        io::stdin().lock(),
        Replies {
            stdout: io::stdout().lock(),
            closed: false,
        },
    );
    while let Some(line) = lines::next(&mut stdin).about("stdin")? {
        // The reply holds its notices too, and a host that never reads stderr must not block us.
        let _ = match parse(line) {
            Ok(request) => service.call(request, &mut stdout),
            Err(error) => service.refuse(error, &mut stdout),
        };
        if stdout.closed {
            break;
        }
    }
    Ok(())
}

fn parse(line: Line) -> Result<Request> {
    let Line::Whole(line) = line else {
        return Err(Code::TooLarge.error(lines::TOO_LONG));
    };
    // Through a map, as serde would also take a list for the fields of a struct.
    let fields: Map<String, Value> = serde_json::from_slice(&line).map_err(malformed)?;
    let Call { tool, args } = serde_json::from_value(fields.into()).map_err(malformed)?;
    let arguments = match args {
        Value::Null => Ok(Map::new()),
        Value::String(json) => serde_json::from_str(&json),
        object => serde_json::from_value(object),
    };
    Ok(Request {
        tool,
        arguments: arguments.map_err(malformed)?,
        cancelled: Default::default(),
    })
}

fn malformed(cause: serde_json::Error) -> Error {
    Code::Usage
        .error(format!("this is not a request: {cause}"))
        .hint(r#"send one line such as {"tool":"read","args":{"paths":["a.rs"]}}"#)
}

/// Stdout, remembering whether its reader has gone.
struct Replies {
    stdout: io::StdoutLock<'static>,
    closed: bool,
}

impl Write for Replies {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stdout
            .write_all(bytes)
            .map(|()| bytes.len())
            .inspect_err(|_| self.closed = true)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush().inspect_err(|_| self.closed = true)
    }
}
