//! `at call`: a JSON request on each line of stdin, and its reply on a line of stdout.

use std::io;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::request_lines::{self, RequestLine};
use super::service::{Call, Service};
use crate::error::{About, Code, Error, Result};

/// One line of input. The other names are those of tool calls in the model APIs.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CallRequest {
    #[serde(alias = "name")]
    tool: String,
    #[serde(default, alias = "arguments", alias = "input")]
    args: Value,
}

/// Serves requests until stdin ends or nobody reads the replies.
pub fn serve(service: &Service) -> Result<()> {
    let mut stdin = io::stdin().lock();
    let mut stdout = io::stdout().lock();
    while let Some(line) = request_lines::next(&mut stdin).about("stdin")? {
        // Nothing goes to stderr: the reply holds its notices too, and a host that never reads
        // stderr must not block us.
        let ending = match parse(line, service) {
            Ok(call) => service.answer(call, &mut stdout),
            Err(error) => service.refuse(error, &mut stdout),
        };
        if !ending.delivered {
            break;
        }
    }
    Ok(())
}

fn parse(line: RequestLine, service: &Service) -> Result<Call> {
    let RequestLine::Whole(line) = line else {
        return Err(Code::TooLarge.error(request_lines::TOO_LONG));
    };
    // Through a map, as serde would also take a list for the fields of a struct.
    let fields: Map<String, Value> = serde_json::from_slice(&line).map_err(malformed)?;
    let request: CallRequest = serde_json::from_value(fields.into()).map_err(malformed)?;
    let arguments = match request.args {
        Value::Null => Map::new(),
        Value::String(json) => serde_json::from_str(&json).map_err(malformed)?,
        object => serde_json::from_value(object).map_err(malformed)?,
    };
    service.parse(&request.tool, arguments)
}

fn malformed(cause: serde_json::Error) -> Error {
    Code::Usage
        .error(format!("this is not a request: {cause}"))
        .hint(r#"send one line such as {"tool":"read","args":{"paths":["a.rs"]}}"#)
}
